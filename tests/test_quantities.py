import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphqa.stages.mentions import read_question
from graphqa.stages.quantities import read_quantities


def read(text):
    return [f"{q.amount} {q.unit or ''}".strip() for q in read_quantities(read_question(text))]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("人口超过1.2亿的国家", "120000000"),
        ("peaks above 2,300 m and rising", "2300 m"),
        ("1998年5月以后出版的书", "1998-05"),
        ("born before May 3rd, 1998?", "1998-05-03"),
        ("after 3 May 1998", "1998-05-03"),
        ("songs of the 1990s", "1990–1999"),
        ("哪一首是80年代的歌", "1980–1989"),
        ("身高不到两米的球员", "2 米"),
        ("三千五以下的手机", "3500"),
        ("长于一百零五千米", "105 千米"),
        ("五十万以上", "500000"),
        ("over $2.5 million", "2500000"),
        ("more than a million people", "1000000"),
        ("at least three floors", "3"),
        ("paid over 50k", "50000"),
        ("colder than -5", "-5"),
        ("ＯＶＥＲ １２０", "120"),
    ],
)
def test_as_people_write_them(text, first):
    assert read(text)[0] == first


def test_a_range_has_no_negative_end():
    assert read("between 10-20 kg") == ["10", "20 kg"]


@given(st.text("0123456789一两十百千万亿零年月日代s.,-/ amkMe", min_size=1, max_size=20).filter(str.strip))
def test_any_digits_are_read_without_overlap(text):
    spans = sorted(quantity.span for quantity in read_quantities(read_question(text)))
    assert all(a.end <= b.start for a, b in itertools.pairwise(spans))
