"""People's names: their order in each language, and Russian declension."""

from dataclasses import dataclass

from deskwork.language.codes import Lang

CASES = ("gen", "dat", "acc", "ins", "prep")

# An ending, and what replaces it in each of CASES. The first that fits wins. The word lists hold
# only names that follow these rules.
_GIVEN_ENDINGS = (
    ("ия", "ии ии ию ией ии"),
    ("ий", "ия ию ия ием ии"),
    ("га", "ги ге гу гой ге"),
    ("ка", "ки ке ку кой ке"),
    ("а", "ы е у ой е"),
    ("я", "и е ю ей е"),
    ("й", "я ю я ем е"),
    ("ь", "я ю я ем е"),
    ("", "а у а ом е"),
)
_FAMILY_ENDINGS = (("а", "ой ой у ой ой"), ("", "а у а ым е"))


@dataclass(frozen=True)
class Named:
    """Someone whom a phrase can name: `{who}`, `{who:given}`, `{who:given.dat}`, `{who:he|she}`."""

    given: str
    family: str
    female: bool
    lang: Lang

    @property
    def name(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[self.female]
        part, _, case = spec.partition(".") if spec not in CASES else ("", "", spec)
        given, family = self.given, self.family
        if case and self.lang == "ru":
            given, family = _decline(given, _GIVEN_ENDINGS, case), _decline(family, _FAMILY_ENDINGS, case)
        full = family + given if self.lang == "zh" else f"{given} {family}"
        return {"": full, "given": given, "family": family}[part]

    def forms(self, part: str) -> set[str]:
        """The `given` or `family` name in every case."""
        return {format(self, f"{part}.{case}") for case in ("", *CASES)}


def _decline(word: str, rules: tuple[tuple[str, str], ...], case: str) -> str:
    ending, replacements = next(rule for rule in rules if word.endswith(rule[0]))
    return word.removesuffix(ending) + replacements.split()[CASES.index(case)]
