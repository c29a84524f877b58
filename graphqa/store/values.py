"""Read the number or date that a term spells. The term's own text is always kept too."""

import calendar
import datetime
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_SCALES = {"千": 10**3, "万": 10**4, "百万": 10**6, "千万": 10**7, "亿": 10**8, "万亿": 10**12}
_SCALES |= {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_NUMBER = re.compile(
    r"(?:[$¥€£约] ?)?(?P<digits>[+-]?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d{1,2})?)"
    r" ?(?P<scale>万亿|百万|千万|万|亿|千(?![克米瓦卡焦])|thousand|million|billion)?"
    r" ?(?P<unit>%|°[CF]|[a-z]{1,12}[23]?|k[WB]|[A-Z]{1,3}|[\u4e00-\u9fff]{1,4})?",
    re.ASCII,
)
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 9)}
# Two bare numbers before the year are a date only if one can't be a month: 01/02/2024 stays text.
_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?:[T ]\d\d?:\d\d\S*)?",
        r"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
        r"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.](?P<year>\d{4})",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
        r"(?P<year>\d{4})年(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号]?)?)?",
        r"(?:(?P<day>\d\d?)[ -])?(?P<month>[A-Za-z]{3,9})\.?,?[ -](?P<year>\d{4})",
        r"(?P<month>[A-Za-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    )
]
_HAS_DIGIT = re.compile(r"\d")


class Typed(NamedTuple):
    number: float | None = None
    unit: str | None = None
    date: datetime.date | None = None
    precision: str | None = None  # year, month or day


_UNTYPED = Typed()


def read_value(text: str) -> Typed:
    if len(text) > 40 or not _HAS_DIGIT.search(text):
        return _UNTYPED
    text = unicodedata.normalize("NFKC", text).strip()
    for pattern in _DATES:
        if match := pattern.fullmatch(text):
            return _date(match.groupdict())
    if match := _NUMBER.fullmatch(text):
        return Typed(float(Decimal(match["digits"].replace(",", "")) * _SCALES.get(match["scale"], 1)), match["unit"])
    return _UNTYPED


def _date(parts: dict[str, str | None]) -> Typed:
    year, day, spelled = int(parts["year"] or 0), int(parts.get("day") or 1), parts["month"] or "1"
    month = int(spelled) if spelled.isdigit() else _MONTH_NUMBERS.get(spelled.lower(), 0)
    if not (year and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]):
        return _UNTYPED
    precision = "day" if parts.get("day") else "month" if parts["month"] else "year"
    return Typed(date=datetime.date(year, month, day), precision=precision)
