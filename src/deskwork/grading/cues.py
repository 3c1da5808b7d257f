"""The words, in all three languages, that tell how a writer means a value. They apply to `plain` text."""

import re

from deskwork.language.reading.vocabulary import WEEKDAY

SENTENCE_END = re.compile(r"\n|[。!?;]|(?<!руб)(?<!коп)(?<!тыс)(?<!\b\w)\.(?=\s)|(?<=\d)\.(?=\s)")
CLAUSE_END = re.compile(r"(?<!:)\n|[。!?;，]|\.\s|\b(?:and|but|и|а|но)\b")
JOINS = re.compile(r"(?:[\s,，;/*•、~–-]|\b(?:or|either|maybe|или|либо|может)\b|或者?|还是|也许)*")
RANGE = re.compile(rf"(?:[\s*,()]|{WEEKDAY})*(?:[-–—~至到]|to|until|till|through|по|до)(?:[\s*,]|{WEEKDAY})*")

# Somewhere in the value's sentence.
ASIDE = re.compile(
    r"\b(?:not|instead|rather|would|before|originally|earlier|previous\w*|old|gross|if|without|exclud\w+|"
    r"minus|less|subtotal|supersed\w+|не|вместо|бы|без|если|ранее|раньше|изначальн\w+|прежн\w+|минус)\b"
    r"|n't|不是|而非|原|之前|此前|如果|若|未|扣|减|小计"
)
CONDITION = re.compile(r"\b(?:if|если)\b|如果|若")
DOUBT = re.compile(
    r"\b(?:maybe|perhaps|possibly|alternatively|might|could (?:also )?be|либо|возможно|может быть)\b"
    r"|^\W*(?:or|или)\b|也许|可能|或者"
)

# Among the few words that lead up to the value.
RESULT = re.compile(
    r"\b(?:answer|net|really|actually|so|therefore|after|final|итог\w*|ответ|значит|после|чистыми)\b"
    r"|答案|净|实际|所以|最终|(?<![最然以])后|\b(?:(?:which|that) leaves|leaving|выходит|получается)[ *]*$"
)
TOTAL = re.compile(r"\b(?:total\w*|altogether|всего|в сумме|общ\w+)\b|[合总共]计|共|总额")

# Right before the value.
DENIAL = re.compile(
    r"(?:\bnot|n't|\binstead of|\brather than|\bне|\bвместо|不是|而非|并非|不要联系|请勿联系)"
    r"(?: +(?:the|be|on|at|to|write|mail|contact|в|на|пишите))*[ *\"(]*$"
    # Other verbs may be what is reported of the value: "has not paid £40", "will not open on 3 June".
    r"|(?<!did)(?<!did )(?:\bnot|n't) (?:cost|total|equal|(?:come|amount|add up) to|"
    r"(?:arrive|(?:be )?arriving|be delivered) (?:on|at))(?: the)?[ *]*$"
    r"|(?:\bне (?:составля[ею]т|равн[аоы]|равен|прид[еу]т|прибуд[еу]т)|不等于)[ *]*$"
    r"|(?<!not )(?<!n't )(?<!не )(?:\bignore|\bdisregard|\bигнорируйте)(?: +(?!and|but|и )\w+){0,4}[ *\"(]*$"
)
FORMER = re.compile(
    r"(?:\b(?:moved|changed|postponed|rescheduled|raised|reduced|lowered|up|down) from|\bformerly|"
    r"\b(?:перенес|перенос|сниж|сниз|повыш|повыс|измен|уменьш|увелич)\w* со?|原为|原定于?|原来是)[ *]*$"
)
"""The value has given way to another."""
ENDING = re.compile(r"\b(?:(?:end|finish)\w* (?:at|on)|окончание(?: в)?|конец(?: в)?)[ *:]*$")
WORKING = re.compile(
    r"(?:\b(?:after|net of|less|minus|deducting|subtracting|refunds? of|about|around|roughly|average\w*|"
    r"за вычетом|минус|после|возврат\w* на(?: сумму)?|около|примерно|в среднем)"
    r"(?: +(?:a|the|of|getting|receiving))?|扣[除掉了]|减去|平均|约)[ *]*$"
)
"""The value is a step on the way to the result, or an aside about it."""

# Between a value and the one before it.
SUBTRACTS = re.compile(r"[ *]*(?:[^\W\d]+ ?){0,3},? ?(?:less|minus|минус|减去)(?: (?:a|the))?[ *]*")
CORRECTION = re.compile(
    r"(?:^|(?<=[\n.,!;(*-]))[ *]*(?:(?:a|one|small|quick) )*(?:correction|поправка|исправление)"
    r"(?=[ *]*(?:[\n:,.!–—-]|to my))|\b(?:i meant|my (?:mistake|error|bad|typo)|scratch that|"
    r"i (?:was wrong|made an? (?:mistake|error|typo)|mistyped|miscalculated|got (?:it|that|this) wrong)|"
    r"(?:ignore|disregard) (?:my|that|the (?:last|previous|earlier|above))|"
    r"my (?:last|previous|earlier) \w+ was (?:wrong|incorrect)|я ошиб(?:ся|лась)|моя ошибка|"
    r"(?:игнорируйте|не учитывайте) (?:мое|предыдущ|прошл)\w*)\b|"
    r"更正(?:一下)?[\n:，,]|我?[写说算弄]错了|忽略我?[上之刚前]"
)
"""The writer says that something of their own was wrong."""
SECOND_THOUGHT = re.compile(r"\b(?:sorry|oops|actually|извините|простите|точнее|вернее)\b|抱歉|对不起|其实")
"""It corrects only where the value has no subject of its own, as in "Sorry, it is £5"."""
RIGHT_VALUE = re.compile(
    r"\b(?:(?:right|correct|corrected) (?:figure|amount|sum|total|number|value|date|day|time)|"
    r"(?:верн|правильн)\w+ (?:сумма|цифра|число|дата|время))\b|正确的?(?:金额|数字|日期|时间)"
)

MISTAKEN = re.compile(
    r"(?:\bi (?:had )?(?:said|wrote|gave|typed)|\bя (?:написал|указал)а?|我[写说]的是)[ *]*$"
)
"""Right before a value that the writer takes back."""
WAS_WRONG = re.compile(r"[ *]*(?:should (?:read|have been)|was (?:wrong|incorrect|a (?:typo|mistake))|有误)")
"""Right after one."""
PHRASE_END = re.compile(rf"{CLAUSE_END.pattern}|,\s")
FILLER = re.compile(
    r"\b(?:the|that|this|its|are|was|for|not|should|read|have|been|fact|sorry|oops|actually|really|right|"
    r"correct\w*|figure|amount|number|date|time|это|будет|должно|быть|самом|деле|извините|простите|точнее|"
    r"вернее|верн\w+|правильн\w+|сумма|цифра|число|дата|время)\b|抱歉|对不起|其实|正确|应该?|金额|数字|日期|时间|[是为的了]"
)
"""Words that do not say what a value is of."""

_WEEKDAYS = (
    "mon|пон|пн|一",
    "tue|вт|二",
    "wed|ср|三",
    "thu|чет|чт|四",
    "fri|пят|пт|五",
    "sat|суб|сб|六",
    "sun|вос|вс|日|天",
)
NAMES_OF_WEEKDAYS = [re.compile(rf"(?:周|星期|礼拜)?(?:{starts})") for starts in _WEEKDAYS]
WEEKDAY_BEFORE = re.compile(rf"\b(?P<name>{WEEKDAY})(?<!\.),? (?:the )?\**$")
WEEKDAY_AFTER = re.compile(rf"\** ?\((?P<name>{WEEKDAY})\)")
OTHER_OWNER = re.compile(rf"(?:{WEEKDAY}.{{1,9}}|\b(?:every|each|кажд\w+) )$")
"""Before a weekday that is not of the next date, as in "Monday to Friday, 15-19 June"."""
