"""Names and values for invented graphs, and the ways in which people misspell and format them."""

import calendar
import random

from schemas import Type

_ONSETS = "b br c ch d dr f g gr h j k l m n p r s sh st t th v w z".split()
_RIMES = "a an ar e el en er i in is o on or u um ay ia ett old ing".split()
_TITLE_WORDS = (
    "Silent Red Last Winter Golden Broken Hidden Little Northern Iron Blue Lost Open First Wild Night Garden Road "
    "House Star River Stone Dream Fire Shadow Bridge Voice Harbor Light Storm Crown Field Time Life World Heart"
).split()
_SURNAMES = "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林罗高郑梁谢宋唐韩冯邓曹彭"
_CHARACTERS = (
    "安白宝北滨博昌辰成春达德东方飞丰风光广海和恒红华嘉江金锦景康兰乐林龙梅美"
    "明南宁平青清秋泉荣瑞山盛松泰天通文西溪新星雪阳怡永雨玉远月云泽"
)
_SUFFIXES = {
    "place": (["", "", "ton", "ia"], ["", "", "州", "湾"]),
    "org": (["", " Group", " Labs"], ["", "集团", "社"]),
}

Real = dict[str, list[str]]  # by language, names from the public training sets


def new_name(kind: str, language: str, real: Real, rng: random.Random) -> str:
    if kind == "code":
        return (
            "".join(rng.choices("ABCDKMRSTX", k=rng.randint(1, 3)))
            + rng.choice(["-", "", " "])
            + str(rng.randint(2, 9999))
        )
    if real.get(language) and rng.random() < (0.45 if kind == "title" else 0.25):
        return rng.choice(real[language])
    suffix = rng.choice(_SUFFIXES.get(kind, ([""], [""]))[language == "zh"])
    if language == "zh":
        start = rng.choice(_SURNAMES) if kind == "person" else rng.choice(_CHARACTERS)
        return start + "".join(rng.choices(_CHARACTERS, k=rng.randint(1, 4 if kind == "title" else 2))) + suffix

    def word() -> str:
        return "".join(rng.choice(_ONSETS) + rng.choice(_RIMES) for _ in range(2)).title()

    if kind == "title" and rng.random() < 0.6:
        first, second = rng.sample(_TITLE_WORDS, 2)
        shapes = ["The {0} {1}", "{0} {1}", "{0} of the {1}", "{2} {0}", "{2} {3}"]
        return rng.choice(shapes).format(first, second, word(), rng.randint(2, 900))
    return f"{word()} {word()}" if kind == "person" and rng.random() < 0.8 else word() + suffix


def new_value(type_: Type, language: str, style: float, rng: random.Random) -> str:
    """`style` is a relation's own, from 0 to 1."""
    if type_.kind == "date":
        year, month, day = rng.randint(1940, 2025), rng.randint(1, 12), rng.randint(1, 28)
        full = f"{year}年{month}月{day}日" if language == "zh" and style > 0.7 else f"{year}-{month:02}-{day:02}"
        return str(year) if style < 0.3 else f"{year}年" if style < 0.4 and language == "zh" else full
    unit = type_.units.get(language, "") * (style > 0.6)
    return f"{number_in(type_, rng):.12g}{' ' * (language == 'en')}{unit}".strip()


def number_in(type_: Type, rng: random.Random) -> float:
    low, high = type_.bounds
    return round(rng.uniform(low, high), 1 if high - low < 12 or low % 1 else None)


def spell_number(number: float, language: str, rng: random.Random) -> str:
    if number >= 100:
        number = float(f"{number:.{rng.choice([1, 2, 2, 3])}g}")
    scales = {"en": ((1e9, " billion"), (1e6, " million")), "zh": ((1e8, "亿"), (1e4, "万"))}[language]
    for size, name in scales:
        if number >= size and rng.random() < 0.7:
            return f"{number / size:.12g}{name}"
    if number in range(2, 10) and rng.random() < 0.25:
        return ("two three four five six seven eight nine".split() if language == "en" else "两三四五六七八九")[
            int(number) - 2
        ]
    return f"{number:,.12g}" if language == "en" and rng.random() < 0.4 else f"{number:.12g}"


def spell_date(language: str, rng: random.Random) -> str:
    year, month, day = rng.randint(1950, 2020), rng.randint(1, 12), rng.randint(1, 28)
    name, iso = calendar.month_name[month], f"{year}-{month:02}-{day:02}"
    if language == "zh":
        return rng.choice([iso, f"{year}年{month}月{day}日", f"{year}年{month}月"])
    return rng.choice([iso, f"{name} {day}, {year}", f"{day} {name} {year}", f"{name} {year}"])


def as_typed(name: str, rng: random.Random) -> str:
    """Now and then with a slip, or in part."""
    draw = rng.random()
    if any(map(str.isdigit, name)) or len(name) < (7 if name.isascii() else 5) or draw > 0.08:
        return name
    if draw < 0.025:
        return (
            name.split()[-1] if name.isascii() and len(name.split()[-1]) > 4 else name[:-2] if len(name) < 9 else name
        )
    at, other = rng.randrange(1, len(name) - 2), rng.choice("aeiourn" if name.isascii() else _CHARACTERS)
    middles = ["", other, name[at] * 2][: 2 + name.isascii()]
    swapped = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
    return rng.choice([swapped, *(name[:at] + middle + name[at + 1 :] for middle in middles)])
