"""Digits that are no quantity: addresses, phone numbers, file names, identifiers, ordinals and periods."""

import re

from deskwork.language.reading.plain import HAN, LETTER, any_of, blank
from deskwork.language.reading.vocabulary import AMOUNT_AFTER, CURRENCY_CODE, MONTHS

_NAME = "[a-zа-я0-9_.+-]"
_URL_REST = r"[!#-'+-;=?-Z_a-z~а-я]*+"
_ADDRESS = re.compile(
    rf"(?:https?://|www\.){_URL_REST}"
    rf"|(?<!{_NAME}){_NAME}++@{_NAME}++"
    rf"|(?<!{_NAME})(?:[a-z0-9-]++\.){{1,5}}(?:com|org|net|io|uk|ru|cn|example)/{_URL_REST}"
    rf"|(?<!{LETTER})(?:utc|gmt|msk|мск) ?[-+−][0-9]{{1,2}}(?::[0-9]{{2}})?"
)
_PATH = re.compile(r"[a-zа-я0-9_./\\-]++")
_CHINESE_FILE = re.compile(rf"[0-9][0-9_年月日-]{{0,12}}+{HAN}{{1,8}}+\.(?:xlsx|docx|pptx|pdf|csv)")
_EXTENSION = re.compile(r"\.(?:xls[xm]?|docx?|pptx?|pdf|[ct]sv|txt|md|json|png|jpe?g|zip|py|html|ics|eml)\b")
_PHONE = re.compile(
    r"(?<![0-9.,-])(?:"
    r"\+(?![0-9]{1,3}(?: [0-9]{3}){1,4}(?![ -]?[0-9]))[0-9](?:[ ()-]{0,2}[0-9]){9,13}"
    r"|8[ -]?\(?[0-9]{3}\)?[ -]?[0-9]{3}[ -][0-9]{2}[ -][0-9]{2}"
    r"|\([0-9]{3,5}\) ?[0-9]{3,4}[ -][0-9]{2,4}(?:-[0-9]{2})?"
    r"|(?<!:)(?<![0-9] )0[1-9][0-9]{1,3}[ -][0-9]{3,4}[ -]?[0-9]{3,4}"
    r"|1[3-9][0-9](?P<gap>[ -]?)[0-9]{4}(?P=gap)[0-9]{4}"
    rf")(?![0-9]|[.,][0-9]|{AMOUNT_AFTER})"
)

_TOKEN = re.compile(r"[a-zа-я0-9]++(?:(?:[-_]|(?<=[0-9])\.(?=[0-9]))[a-zа-я0-9]++)*+")
_IDENTIFYING = re.compile(rf"{LETTER}[-_]?[0-9]|[0-9]_|[0-9]-0[0-9]|-[0-9]++-[0-9]")
_GLUED_AMOUNT = re.compile(
    rf"(?:{CURRENCY_CODE}-?|[xх])[0-9.]++(?:k|m|bn)?|[0-9.]++(?P<unit>{LETTER}{{1,3}})-[0-9.]++(?P=unit)"
)
_LABELLED_AMOUNT = re.compile(rf"{LETTER}{{4,}}+-[0-9]{{1,3}},[0-9]{{3}}(?![0-9])")
_YEAR = "20[1-4][0-9]"
_NO_QUANTITY = re.compile(
    "|".join(
        (
            r"^[ \t>#*-]{0,12}+(?:[0-9]{1,3}(?:[.)](?=\**[ \t]++\S)|\.(?=" + HAN + r")|、(?![0-9]))"
            r"|\([0-9]{1,2}\)(?= ?[^\s0-9£$€¥₽])|\(?[一二三四五六七八九十]{1,3}[、)])",
            rf"(?:№ ?|#|(?<!{LETTER})no\. ?)[0-9]++(?:[-/][0-9]++)*+",
            rf"(?<!{LETTER}){LETTER}{{2,5}}/[0-9]++(?:/[0-9]++)++",
            rf"(?<![0-9])[0-9]++(?:st|nd|rd|th|-(?:[ыои]?й|[ое]?го|о?му|[ыо]?е|а?я|у?ю|о?м))(?!{LETTER})",
            r"第 ?[0-9一二三四五六七八九十百]++",
            rf"(?<!{LETTER})(?:{any_of(MONTHS)}\.?|[а-я]{{2,7}}(?:[рлн]е|[ат]е)(?= {_YEAR} г)|[qh][1-4]|fy)"
            rf"[ /]{_YEAR}(?![0-9]|[.,][0-9]|{AMOUNT_AFTER})",
            rf"(?<![0-9.,]){_YEAR}(?= ?(?:г\.|год|年|财年|q[1-4]))",
            r"(?<![0-9.])(?:1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?(?:月|季度)",
            r"(?:星期|礼拜)[一二三四五六]|周[一二三四五六](?![天次个])",
        )
    ),
    re.MULTILINE,
)


def without_addresses(text: str) -> str:
    """Blank out what can hold no date, time or number: links, mail addresses, zones, files and phones."""
    text = blank(text, (found.span() for found in _ADDRESS.finditer(text)))
    files = [found for found in _PATH.finditer(text) if _EXTENSION.search(found[0])]
    others = [*_CHINESE_FILE.finditer(text), *_PHONE.finditer(text)]
    return blank(text, (found.span() for found in files + others))


def without_identifiers(text: str) -> str:
    """Blank out the rest. Dates and times go first, since "15-Jun-26" looks like an identifier."""
    identifiers = [
        found
        for found in _TOKEN.finditer(text)
        if _IDENTIFYING.search(found[0])
        and not _GLUED_AMOUNT.fullmatch(found[0])
        and not _LABELLED_AMOUNT.match(text, found.start())
    ]
    return blank(text, (found.span() for found in [*identifiers, *_NO_QUANTITY.finditer(text)]))
