import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphqa.stages.mentions import read_question
from graphqa.store.schema import term_id
from graphqa.store.values import Typed, read_value
from graphqa.text import key_of, spell_out, split_qualifier


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("NEW  York", "new york"),
        ("ＮＢＡ", "nba"),
        ("北京大學", "北京大学"),
        ("Gödel_Kurt", "godel kurt"),
        ("莫妮卡·贝鲁奇", "莫妮卡贝鲁奇"),
        ("J.K.罗琳", "j k罗琳"),
        ("C++", "c++"),
        ("C#语言", "c#语言"),
        ("1.5", "1.5"),
        ("서울", "서울"),
        ("!!!", None),
        ("长" * 121, None),
    ],
)
def test_keys_are_those_of_store_format_1(text, key):
    assert key_of(text) == key


def test_ids_are_those_of_store_format_1():
    assert (term_id("姚明"), term_id("姚明", literal=True, language="zh")) == (3458069473166445246, 7116301159170005110)


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=12) | st.text("aB1.中國 +", max_size=6))
def test_a_name_in_a_question_is_mentioned_under_its_stored_key(name):
    key = key_of(name)
    assert key is None or key in read_question(f"who is {name} ?").mentions


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("李娜_（歌手）", ("李娜", "歌手")),
        ("Mercury (planet)", ("Mercury", "planet")),
        ("卓_（小说（旧版）人物）", ("卓", "小说（旧版）人物")),
        ("f(x)", ("f(x)", "")),
    ],
)
def test_qualifiers(name, parts):
    assert split_qualifier(name) == parts


def test_predicates_are_spelled_out():
    assert {spell_out(name) for name in ("dateOfIssue", "DATE_OF_ISSUE", "date of issue")} == {"date of issue"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", Typed(0)),
        ("-1.5e3", Typed(-1500)),
        ("1.2亿", Typed(120_000_000)),
        ("2,300 m", Typed(2300, "m")),
        ("5千克", Typed(5, "千克")),
        ("2011-9-1", Typed(date=datetime.date(2011, 9, 1), precision="day")),
        ("1998年5月", Typed(date=datetime.date(1998, 5, 1), precision="month")),
        ("May 5, 1998", Typed(date=datetime.date(1998, 5, 5), precision="day")),
        ("5 MAY 1998", Typed(date=datetime.date(1998, 5, 5), precision="day")),
        ("31.01.2024", Typed(date=datetime.date(2024, 1, 31), precision="day")),
        ("1/31/2024", Typed(date=datetime.date(2024, 1, 31), precision="day")),
        ("007", Typed()),
        ("01/02/2024", Typed()),
        ("2023-02-30", Typed()),
        ("3 Idiots", Typed()),
    ],
)
def test_typed_values(text, value):
    assert read_value(text) == value
