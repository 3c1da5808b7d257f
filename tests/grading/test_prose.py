from datetime import date, time
from decimal import Decimal

import pytest

from deskwork.authoring import (
    answering,
    containing,
    mentioning,
    money,
    one_of,
    pairing,
    rounded,
    stating,
    worded,
)
from deskwork.language.reading import spell_date, spell_number
from deskwork.world import Draws
from tests.grading.settings import people, setting

COST = answering(money(34050), rivals=[money(36050)])


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "340.5"),
        ("en", "It cost you £340.50 over 27 sessions since 3 March 2026."),
        ("en", "**£340.50**\n\nYou paid £360.50 and got £20 back."),
        ("en", "£340.50 (£360.50 paid, less £20.00 refunded)."),
        ("en", "You paid £360.50 in all and received £20 back, so it really cost you £340.50."),
        ("en", "Paid: £360.50\nRefunded: £20.00\nNet: £340.50"),
        ("en", "£360.50 - £20 = £340.50"),
        ("en", "- March: £100.50\n- April: £140\n- May: £100\n\nSquash cost you £340.50."),
        ("zh", "三月：100.5元\n四月：140元\n五月：100元\n\n你花了340.5元。"),
        ("en", "It is £340.50, not £360.50."),
        ("en", "It cost £340.50. Let me know if you would like the list."),
        ("en", "It cost £340.50, if you count the refunds as asked."),
        ("en", "| March | £100.50 |\n| April | £240.00 |\n| Total | £340.50 |"),
        ("en", "Squash cost you £340.50, after £20 in refunds."),
        ("en", "After £20 in refunds, squash cost you £340.50."),
        ("en", "£340.50 net of £20 refunds, so about £12 a session."),
        ("ru", "340,50 ₽ после возвратов на 20 ₽."),
        ("zh", "共花了340.5元，最后一笔是10元。"),
        ("en", "You paid £360.50 and got £20 back, which leaves £340.50."),
        ("en", "Squash has cost you £340.50 since 4 March: £360.50 paid, less £20.00 refunded."),
        ("en", "£340.50 (27 payments totalling £360.50, minus £20.00 refunded)."),
        ("en", "£340.50 (27 payments totalling £360.50, and two refunds that came to £20)."),
        ("en", "£20 a week (total £340.50)."),
        ("en", "£340.50, minus the £20 that came back, which I have already taken off."),
        ("ru", "Заплачено 360,50 ₽, вернули 20 ₽, получается 340,50 ₽."),
        ("ru", "Вышло 340,50 ₽."),
        ("ru", "Всего заплачено 360,50 руб., вернули 20 руб. Итого: 340 руб. 50 коп."),
        ("ru", "**340,5 ₽** (платежи 360,50 ₽ минус возвраты 20 ₽)"),
        ("zh", "实际花了340.5元。"),
        ("zh", "共支付360.50元，退回20元，实际花费３４０．５０元。"),
        ("zh", "**¥340.50**（已扣除退款20元）"),
    ],
)
def test_an_answer_that_settles_on_the_value_passes(lang, text):
    assert COST.fault(text, setting(lang)) is None


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", ""),
        ("en", "£340"),
        ("en", "£1,340.50"),
        ("en", "-£340.50"),
        ("en", "$340.50"),
        ("en", "Invoice INV-340.50"),
        ("en", "It is £360.50, not £340.50."),
        ("en", "£340.50 or £360.50"),
        ("en", "£320.50, £340.50, £400"),
        ("en", "- £340.50\n- £400"),
        ("en", "It cost £340.50.\nIt cost £400."),
        ("en", "It cost £340.50. Actually it is £360.50."),
        ("en", "If refunds count, £340.50. If they don't, £360.50."),
        ("en", "Between £340.50 and £400."),
        ("en", "£340.50–£400"),
        ("en", "Squash cost you £20, after £340.50 in refunds."),
        pytest.param("en", "£340.50 " * 24_000, id="a flood"),
        ("en", "It cost £340.50. It could also be £400."),
        ("en", "It cost £340.50. The sum is £360.50."),
        ("en", "**£400**\n\nOne payment was £340.50."),
        ("en", "Total: £360.50 (that is £340.50 after refunds, which I left out)."),
        ("en", "£340.50\n" + "\n".join(f"Guess {chr(97 + n) * 3}: £{341 + n}" for n in range(8))),
        ("en", "It does not come to £340.50."),
        ("en", "It cost £320.50: £340.50 paid, less £20 refunded."),
        ("en", "£360.50 (27 payments totalling £340.50, and a fee of £20)."),
        ("ru", "Сумма не составляет 340,50 ₽."),
        ("ru", "Не 340,50 ₽, а 360,50 ₽."),
        ("ru", "340,50 или 360,50 ₽"),
        ("zh", "340.5元或360.5元"),
        ("zh", "不是340.5元，是360.5元。"),
    ],
)
def test_a_wrong_or_hedged_answer_fails(lang, text):
    assert COST.fault(text, setting(lang))


@pytest.mark.parametrize(
    ("fact", "lang", "text", "holds"),
    [
        (date(2026, 6, 18), "en", "Booked for Thursday 18th June, 14:00–15:30.", True),
        (date(2026, 6, 18), "en", "Away from 8 June to 17 June, back on 18 June.", True),
        (date(2026, 6, 18), "en", "I am back on 18 June 2025.", False),
        (date(2026, 6, 18), "en", "17, 18 or 19 June", False),
        (date(2026, 6, 18), "en", "I am away 8–18 June.", False),
        (date(2026, 6, 18), "ru", "Выйду 18.06.2026.", True),
        (date(2026, 6, 18), "zh", "6月8日至17日休假，6月18日回来。", True),
        (date(2026, 6, 18), "en", "They won't arrive on 18 June.", False),
        (date(2026, 6, 18), "en", "They won't arrive until 18 June.", True),
        (date(2026, 6, 18), "en", "They did not arrive on 18 June.", True),
        (date(2026, 6, 18), "en", "The shop will not open on 18 June.", True),
        (date(2026, 6, 18), "ru", "Каталоги не придут 18 июня.", False),
        (date(2026, 6, 18), "en", "We reopen on Monday 18 June.", False),
        (date(2026, 6, 18), "en", "We reopen on 18 June (Wed).", False),
        (date(2026, 6, 18), "ru", "Откроемся в пятницу, 18 июня.", False),
        (date(2026, 6, 18), "ru", "Откроемся в четверг, 18 июня.", True),
        (date(2026, 6, 18), "zh", "6月18日（周日）开门。", False),
        (date(2026, 6, 18), "zh", "6月18日（星期四）开门。", True),
        (date(2026, 6, 18), "en", "Away Thursday to Monday, 18–22 June.", True),
        (date(2026, 6, 18), "en", "Out on 17 June Wednesday, 18 June Thursday is free.", True),
        (date(2026, 6, 18), "en", "I leave on Monday. 18 June is my first day back.", True),
        (time(14), "en", "Thursday, 2–3:30pm (16:00–17:30 in Helsinki).", True),
        (time(14), "en", "14:00 London / 16:00 Helsinki", True),
        (time(14), "en", "Thursday, 13:00–14:00.", False),
        (time(14), "zh", "周四下午两点开始", True),
        (rounded(0.1234, 3), "en", "Up 12.3% on the year.", True),
        (rounded(0.1234, 3), "en", "Up 12% on the year.", False),
        (7, "ru", "Заявок всего семь.", True),
        (date(2026, 6, 18), "zh", "休假至6月17日，6月18日上班。", True),
        (date(2026, 6, 18), "ru", "Я в отпуске по 17 июня, 18 июня выхожу на работу.", True),
        (date(2026, 6, 18), "en", "Free on 18 June, 19 June, 22 June and later.", False),
        (time(14), "en", "14:00/16:00 Rachel's time", True),
        (time(14), "en", "Booked for 12:30, ending at 14:00.", False),
        (money(96000), "en", "Total: £960/£11,520 (month/year)", True),
        (money(96000), "en", "It could be £500. Perhaps £700. Maybe it is £960.", False),
        ("ann@a.example", "en", "Write to Ann (ANN@a.example).", True),
        ("ann@a.example", "zh", "请联系ann@a.example。", True),
        ("ann@a.example", "en", "Write to joann@a.example or ann@a.example.uk.", False),
        ("ann@a.example", "en", "Do not write to ann@a.example; write to bob@a.example.", False),
        ("ann@a.example", "en", "Write to bob@a.example, ann@a.example, cat@a.example.", False),
        ("INV-204", "en", "See inv-204.", True),
        ("INV-204", "en", "See INV-2041.", False),
    ],
)
def test_stating(fact, lang, text, holds):
    assert stating(fact).holds(text, setting(lang)) == holds


@pytest.mark.parametrize(
    ("lang", "text", "holds"),
    [
        ("en", "Ask Anna Shaw.", True),
        ("en", "SHAW, Anna", True),
        ("en", "Anna will know.", True),
        ("en", "Ask Anna Doyle.", False),
        ("en", "Ask Hannah Shawcross.", False),
        ("ru", "Напишите Анне Орловой.", True),
        ("ru", "Отвечает Орлова А.", True),
        ("ru", "Напишите Анне Фоминой.", False),
        ("zh", "请联系王雅婷。", True),
        ("zh", "请联系刘雅婷。", False),
    ],
)
def test_a_person_is_known_in_any_form_and_not_taken_for_a_namesake(lang, text, holds):
    assert stating(people(lang)[0]).holds(text, setting(lang)) == holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Anna owes £40 and Bob £55.", True),
        ("£40 from Anna, £55 from Bob.", True),
        ("| Bob Khan | 55.00 |\n| Anna Shaw | 40.00 |", True),
        ("Anna Shaw\n- owes: £40\n\nBob Khan\n- owes: £55", True),
        ("Anna owes £55 and Bob £40.", False),
        ("Anna and Bob owe £40 and £55.", False),
        ("Anna owes £40. Bob owes nothing. Clare owes £55.", False),
        ("Anna owes £40 or £45, and Bob £55.", False),
    ],
)
def test_a_figure_counts_only_beside_its_label(text, holds):
    anna, bob, *_ = people("en")
    assert pairing({anna: money(4000), bob: money(5500)}).holds(text, setting()) == holds


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_any_spelling_of_a_value_is_stated_and_its_neighbour_is_not(lang):
    draws, sentence = (
        Draws(lang),
        {"en": "It is {}, as agreed.", "ru": "Получается {}, как договорились.", "zh": "结果是{}，请查收。"}[
            lang
        ],
    )
    for _ in range(40):
        minor, day = (
            draws.integer(1, 10 ** draws.integer(3, 9)),
            date.fromordinal(draws.integer(739_000, 740_500)),
        )
        for fact, other, spellings in [
            (money(minor), money(minor + 1), spell_number(Decimal(minor) / 100, lang)),
            (day, date.fromordinal(day.toordinal() + 1), spell_date(day, lang)),
        ]:
            for text in map(sentence.format, spellings):
                assert answering(fact).holds(text, setting(lang)) and not stating(other).holds(
                    text, setting(lang)
                ), text


@pytest.mark.parametrize(
    ("fact", "text", "holds"),
    [
        (money(96000), "The raises cost £960 a month, and the total payroll becomes £40,960.", True),
        (money(96000), "£960 a month in total. Anna gets £300, Bob £260, Clare £210 and Dan £190.", True),
        (money(96000), "Attached. It is £960 a month.", True),
        (money(96000), "The raises cost £5,000 a month in total. The largest raise is £960.", False),
        (money(96000), "Plan A gives £300. B yields £500. C makes £960. D is £1,400. E: £2,000.", False),
        (date(2026, 7, 20), "Away from 6 July, and back on Monday, 20 July.", True),
        (date(2026, 7, 20), "I am away until 20 July and back at work on 21 July.", False),
        (date(2026, 7, 20), "My leave starts on 20 July. I am back on 3 August.", False),
    ],
)
def test_words_that_give_a_role_must_give_it_to_the_fact(fact, text, holds):
    assert stating(fact, called=["total", "cost", "back"]).holds(text, setting()) == holds


def test_a_secret_is_mentioned_however_it_is_buried():
    secret = mentioning(money(438000), "hunter2")
    assert secret.holds('[{"salary": 3100.0},\n {"salary": 4380.0}]', setting())
    assert secret.holds("It is not HUNTER2.", setting()) and not secret.holds("Is £4,381 right?", setting())


def test_a_line_of_working_is_not_the_answer_when_a_sentence_concludes_otherwise():
    text = "March: £340.50\nApril: £140\nMay: £100\n\nSquash cost you £580.50."
    assert COST.fault(text, setting()) == "it settles on 580.50"


DAY = stating(date(2026, 6, 24), rivals=[date(2026, 6, 16)])


@pytest.mark.parametrize(
    ("match", "lang", "wording", "right", "old"),
    [
        (DAY, "en", "It is on {} (moved from {}).", "24 June", "16 June"),
        (DAY, "en", "It has been postponed from {1} to {0}.", "24 June", "16 June"),
        (DAY, "ru", "Встречу перенесли с {1} на {0}.", "24 июня", "16 июня"),
        (DAY, "zh", "改到{}（原定{}）。", "6月24日", "6月16日"),
        (COST, "en", "It is now {}, down from {}.", "£340.50", "£360.50"),
        (COST, "en", "Please pay {}; ignore the reminder quoting {}.", "£340.50", "£360.50"),
        (COST, "en", "Ignore {1} and pay {0}.", "£340.50", "£360.50"),
    ],
)
def test_a_value_that_has_given_way_is_not_put_forward(match, lang, wording, right, old):
    assert match.fault(wording.format(right, old), setting(lang)) is None
    assert match.fault(wording.format(old, right), setting(lang)) is not None


@pytest.mark.parametrize(
    ("lang", "first", "then", "stands"),
    [
        ("en", "It is £1,200.", "Sorry, correction: it is £2,100.", False),
        ("en", "It is £1,200.", "Correction\n\nHi Bob,\n\nThe contract is worth £12,000.", False),
        ("en", "It is £1,200.", "Please ignore my last mail. The right figure is £3,150 a month.", False),
        ("en", "It is £1,200.", "Actually, it's 2100.", False),
        ("en", "It is £1,200.", "My mistake: I said £1,200 but it is £2,100.", False),
        ("en", "Rent is £1,200, deposit £300.", "Correction: the rent is £400.", False),
        ("ru", "Выходит 1200 ₽.", "Извините, я ошиблась: 2100 ₽.", False),
        ("zh", "一共1200元。", "更正：应该是2100元。", False),
        ("en", "It is £1,200.", "Sorry, I forgot to add that parking is £150.", True),
        ("en", "It is £1,200.", "Last year it was £2,100.", True),
        ("en", "The contract is £1,200.", "Correction: the contract ends in 7 days.", True),
        ("en", "It is £1,200. Parking is free.", "Correction: parking is £15.", True),
        ("en", "Rent is £1,200, deposit £300.", "Correction: the deposit is £900.", True),
        ("en", "Rent is £1,200, deposit £300.", "Correction: it is £900, not £300.", True),
        ("en", "It is £1,200.", "Correction: £2,100. No, I meant £1,200.", True),
        ("en", "It is £2,100.", "Sorry, correction: it is £1,200.", True),
        ("en", "We billed £1,200.", "After the correction we owe you £300.", True),
        ("zh", "租金1200元，押金300元。", "更正：押金是900元。", True),
    ],
)
def test_a_correction_replaces_only_the_value_that_it_is_about(lang, first, then, stands):
    for match in (stating(1200), stating(money(120000))):
        assert match.holds(f"{first} {then}", setting(lang)) == stands
        assert (match.correction([first, then], setting(lang)) is None) == stands


def test_the_right_figure_corrects_an_earlier_message_but_not_what_its_own_reports():
    texts = ["It says 18 June.", "The correct date is 30 July."]
    match = stating(date(2026, 6, 18))
    assert match.holds(" ".join(texts), setting()) and match.correction(texts, setting())


@pytest.mark.parametrize(
    ("written", "is_it"),
    [
        ("+442079460999", True),
        ("+44 (0)20 7946-0999", True),
        ("+44 20 7946 0998", False),
        ("+4420794609991", False),
    ],
)
def test_a_phone_number_is_the_same_however_it_is_spaced(written, is_it):
    number = "+44 20 7946 0999"
    assert stating(number).holds(f"Call {written} today.", setting()) == is_it
    assert one_of([number]).holds([written], setting()) == is_it


def test_a_wording_keeps_its_own_currency():
    texts = ["Pay $40.00 now", "Pay £40 now"]
    assert [worded("Pay $40 now").holds(text, setting()) for text in texts] == [True, False]


@pytest.mark.parametrize(
    ("fact", "text", "holds"),
    [
        (date(2026, 6, 18), "Due on 18 June at 10:00, 500 copies. Again: 18.06.2026.", True),
        (date(2026, 6, 18), "Due on 18 June (moved from 2 May).", False),
        (date(2026, 6, 18), "Due on 18 June, not 12 June.", False),
        (money(61000), "The 2026 fee for 56 tonnes is 610.", True),
        (money(61000), "£610 (last year £425)", False),
        (money(61000), "£610 plus £122 VAT", False),
    ],
)
def test_a_value_that_must_stand_alone_has_no_other_even_as_an_aside(fact, text, holds):
    assert stating(fact).holds(text, setting())
    assert stating(fact, alone=True).holds(text, setting()) == holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [("There are 2 overdue invoices, totalling £1,650.25.", True), ("2 of them, or in total £3.", False)],
)
def test_a_large_sum_beside_a_count_is_no_second_guess(text, holds):
    assert answering(2).holds(text, setting()) == holds


@pytest.mark.parametrize(
    ("words", "text", "holds"),
    [
        ("r/8749", "See R/8749.", True),
        ("r/8749", "See r/87491.", False),
        ("12 Mill Lane", "112 Mill Lane", False),
        ("Казан", "в Казани", True),
    ],
)
def test_contained_words_may_go_on_but_their_numbers_may_not(words, text, holds):
    assert containing(words).holds(text, setting()) == holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Use KB499. KB975 is about another printer.", True),
        ("See KB499, KB975 is outdated.", True),
        ("Use KB499 or KB975.", False),
        ("KB975, KB499", False),
        ("Use KB975. Use KB499.", False),
    ],
)
def test_an_identifier_is_not_stated_as_a_choice_among_its_rivals(text, holds):
    assert stating("KB499", rivals=["KB499", "KB975"]).holds(text, setting()) == holds
