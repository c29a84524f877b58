"""Common units of measure, so that 2 m can be compared with 180 cm."""

_DIMENSIONS: list[dict[float, str]] = [
    {
        0.001: "mm millimetre millimeter 毫米",
        0.01: "cm centimetre centimeter 厘米 公分",
        0.0254: "inch inches 英寸",
        0.3048: "ft foot feet 英尺",
        1: "m metre meter 米",
        1000: "km kilometre kilometer 千米 公里",
        1609.344: "mi mile 英里",
    },
    {
        1e-6: "mg milligram 毫克",
        0.001: "g gram 克",
        0.028349523125: "oz ounce 盎司",
        0.45359237: "lb 磅",
        0.5: "斤",
        1: "kg kilo kilogram 千克 公斤",
        1000: "t tonne 吨",
    },
    {
        0.001: "ms millisecond 毫秒",
        1: "s sec second 秒",
        60: "min minute 分钟",
        3600: "h hr hour 小时 个小时",
        86400: "day 天",
        604800: "week 周",
    },
    {1: "m2 sqm 平方米 平米", 2000 / 3: "亩", 10**4: "ha hectare 公顷", 10**6: "km2 平方公里 平方千米"},
    {0.001: "ml 毫升", 1: "l litre liter 升", 1000: "m3 立方米"},
    {1: "KB kb", 10**3: "MB mb", 10**6: "GB gb", 10**9: "TB tb"},
    {1: "W w watt 瓦", 10**3: "kW kw 千瓦", 10**6: "MW mw 兆瓦", 10**9: "GW gw"},
]
_SIZES = [
    {
        spelling: size
        for size, names in dimension.items()
        for name in names.split()
        for spelling in [name] + [f"{name}s"] * (name.isascii() and len(name) > 1 and name.islower())
    }
    for dimension in _DIMENSIONS
]
_PEERS = {unit: sizes for sizes in _SIZES for unit in sizes}


def is_unit(word: str | None) -> bool:
    return word in _PEERS


def factors_to(unit: str | None) -> dict[str, float]:
    """What to multiply by to get this unit, from each of another size."""
    if unit is None or unit not in _PEERS:
        return {}
    sizes = _PEERS[unit]
    return {name: rounded(size / sizes[unit]) for name, size in sizes.items() if size != sizes[unit]}


def rounded(number: float) -> float:
    """Without the last digits, in which 2.26 m is not 226 cm."""
    return float(f"{number:.12g}")
