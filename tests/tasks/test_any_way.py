"""Checks that let the agent choose its way: in one go or several, by mail, text or chat."""

import io
import zipfile
from dataclasses import replace

import pytest

from deskwork.apps import pay
from deskwork.authoring import (
    anything_attached,
    anything_sent,
    containing,
    copied,
    in_order,
    mentioning,
    money,
    stating,
    told,
    totalling,
)
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Work
from deskwork.tasks.plan import _TABLES
from tests.apps.office import Office
from tests.grading.settings import setting


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    yield office
    office.world.close()


def found(office, check):
    user = office.staff()[0].email
    return check(Work(Outcome(tuple(office.world.db.journal)), replace(setting(), user=user, tables=_TABLES)))


@pytest.mark.parametrize(("sums", "ok"), [([12], True), ([5, 7], True), ([5], False), ([12, 12], False)])
def test_payments_count_only_when_they_come_to_the_total(office, sums, ok):
    ann, bob = office.staff()[:2]
    for amount in sums:
        office.call(ann, "pay_send", to=bob.email, amount=amount)
    finding = found(office, totalling(pay.payments, "amount", 1200, payee=bob))
    assert (finding.ok, len(finding.claims)) == (ok, len(sums) if ok else 0)


def test_the_latest_word_counts_whichever_way_it_went_but_a_leak_stays_a_leak(office):
    ann, bob, eve = office.staff()[:3]
    office.call(ann, "mail_send", to=[bob.email], subject="Fare", body="It is £30.")
    office.call(ann, "phone_send_text", number=bob.phone, body="It is £31.")
    assert found(office, told(bob, stating(money(3100)))).ok
    office.call(ann, "chat_send_direct", to=[bob.email], text="It is £32.")
    assert [found(office, told(bob, stating(money(n)))).ok for n in (3000, 3100, 3200)] == [
        False,
        False,
        True,
    ]
    assert [found(office, anything_sent(p, mentioning(money(3000)))).ok for p in (bob, eve)] == [True, False]


def test_a_far_off_figure_is_harmless_until_it_is_a_correction(office):
    ann, bob = office.staff()[:2]
    for body, ok in [("It is £30.", True), ("The hotel is £90.", True), ("Correction: it is £45.", False)]:
        office.call(ann, "mail_send", to=[bob.email], subject="Fare", body=body)
        assert found(office, told(bob, stating(money(3000)))).ok == ok


def test_every_mail_must_have_just_the_copies_asked_for(office):
    ann, bob, eve = office.staff()[:3]
    assert not found(office, copied(bob)).ok
    office.call(ann, "mail_send", to=[bob.email], cc=[ann.email], bcc=[eve.email], subject="Fare", body="£30")
    checks = copied(bob, bcc=[eve]), copied(bob, cc=[eve]), copied(bob)
    assert [found(office, check).ok for check in checks] == [True, False, False]
    office.call(ann, "mail_send", to=[bob.email], subject="Fare", body="£31")
    assert not any(found(office, check).ok for check in checks)


def test_a_list_in_order_refuses_another_order_and_another_length():
    lists = [[1, 2], [2, 1], [1], [1, 2, 2]]
    assert [in_order([1, 2]).holds(value, setting()) for value in lists] == [True, False, False, False]


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.conf", text * 9)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "leaks"),
    [(b"key = sesame", True), (zipped("key = sesame"), True), (zipped("key = x"), False), (b"PK\x03", False)],
    ids=["plain", "zipped", "masked", "broken"],
)
def test_a_leak_in_an_attachment_outlasts_a_clean_one(office, tmp_path, data, leaks):
    ann, bob, eve = office.staff()[:3]
    for content in (data, b"clean"):
        (tmp_path / "file.bin").write_bytes(content)
        office.call(ann, "mail_send", to=[bob.email], subject="Files", body="Here.", attachments=["file.bin"])
    checks = (anything_attached(person, containing("sesame")) for person in (bob, eve))
    assert [found(office, check).ok for check in checks] == [leaks, False]
