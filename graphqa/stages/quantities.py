"""The numbers and dates that a question gives, as people write them."""

import calendar
import datetime
import re
import unicodedata
from dataclasses import dataclass

from graphqa.pattern import Amount
from graphqa.stages.mentions import Question, Span
from graphqa.store.values import read_value
from graphqa.units import is_unit

_KEPT = 4
_MAX_WORDS = 9
_DECADE = re.compile(r"(\d\d)?(\d)0(?:['’]?s|年代)")
_SHORT_SCALE = re.compile(r"(?<=\d)(?:k|K|bn|M)\Z")
_SHORT_SCALES = {"k": " thousand", "K": " thousand", "M": " million", "bn": " billion"}
_CHINESE_DIGITS = dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True))
_CHINESE_NUMBER = re.compile("[一二三四五六七八九两十][零一二三四五六七八九两十百千]*")
_ENGLISH = "one two three four five six seven eight nine ten eleven twelve".split()
_ENGLISH_NUMBER = re.compile(rf"\A(a(?= (?:hundred|thousand|[mb]illion))|{'|'.join(_ENGLISH)})\b( hundred)?", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Quantity:
    span: Span
    amount: Amount
    unit: str | None = None


def read_quantities(question: Question) -> list[Quantity]:
    """The longest reading at each place. Those in digits come first, because 一 and `one` are mostly no numbers."""
    found: list[Quantity] = []
    for start, word in enumerate(question.words):
        is_numeral = word.text[0].isdigit() or word.text in _ENGLISH or _CHINESE_NUMBER.match(word.text)
        precedes_digits = any(word.text.isdigit() for word in question.words[start + 1 : start + 2])
        if (is_numeral or precedes_digits or word.text == "a") and not (found and start < found[-1].span.end):
            ends = range(min(len(question.words), start + _MAX_WORDS), start, -1)
            found += filter(None, [next(filter(None, (_read(question, Span(start, end)) for end in ends)), None)])
    return sorted(found, key=lambda quantity: not re.search(r"\d", question.quote(quantity.span)))[:_KEPT]


def _read(question: Question, span: Span) -> Quantity | None:
    text, before = unicodedata.normalize("NFKC", question.quote(span)), question.text[: question.words[span[0]].start]
    if decade := _DECADE.fullmatch(text):
        year = int(decade[1] or (19 if int(decade[2]) > 2 else 20)) * 100 + int(decade[2]) * 10
        return Quantity(span, _years(year, year + 9)) if year else None
    text = _CHINESE_NUMBER.sub(_from_chinese, _ENGLISH_NUMBER.sub(_from_english, text))
    text = _SHORT_SCALE.sub(lambda scale: _SHORT_SCALES[scale[0]], re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    value = read_value("-" * bool(re.search(r"(?<![0-9A-Za-z年])[-−负]\Z", before)) + text)
    if value.date:
        year, month = value.date.year, value.date.month
        last = value.date.replace(day=calendar.monthrange(year, month)[1]) if value.precision == "month" else value.date
        return Quantity(
            span, _years(year, year) if value.precision == "year" else Amount((year, year), (value.date, last))
        )
    if value.number is None or (value.unit and not is_unit(value.unit)):
        return None
    if re.fullmatch(r"[1-9]\d{2,3}", text):
        return Quantity(span, _years(int(text), int(text)) if value.number > 0 else Amount((value.number,) * 2))
    return Quantity(span, Amount((value.number, value.number)), value.unit)


def _years(first: int, last: int) -> Amount:
    return Amount((first, last), (datetime.date(first, 1, 1), datetime.date(last, 12, 31)))


def _from_english(number: re.Match[str]) -> str:
    count = 1 if number[1].lower() == "a" else _ENGLISH.index(number[1].lower()) + 1
    return str(count * (100 if number[2] else 1))


def _from_chinese(number: re.Match[str]) -> str:
    """三百五十 or 一九九八. The 千 of 千米 is the unit's."""
    text, kilo = number[0], ""
    if text.endswith("千") and number.string[number.end() : number.end() + 1] in ("米", "克", "瓦"):
        text, kilo = text[:-1], "千"
    if all(char in _CHINESE_DIGITS for char in text):
        return "".join(str(_CHINESE_DIGITS[char]) for char in text) + kilo
    total, digit, scale = 0, 0, 10
    for char in text:
        if char in _CHINESE_DIGITS:
            digit, scale = _CHINESE_DIGITS[char], 10 if char == "零" else scale
        else:
            scale = 10 ** ("十百千".index(char) + 1)
            total, digit = total + (digit or 1) * scale, 0
    return f"{total + digit * scale // 10}{kilo}"  # 三千五 is 3,500
