from datetime import date

from deskwork.audit.figures import figures_in
from deskwork.grading.setting import Setting
from deskwork.language.locales import LANGUAGES


def test_the_digits_of_a_doi_are_spoilt_but_never_respelt():
    text = "It covered 1250 people (DOI 10.5555/erg.2024.915016)."
    people, *in_doi = figures_in(text, Setting(LANGUAGES["en"], date(2026, 6, 10)))
    assert people.respelt
    assert in_doi and all(figure.wrong and not figure.respelt for figure in in_doi)
