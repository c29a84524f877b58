"""Each kind of question through the shipped model, on a schema that it was not trained on."""

import cases
import pytest

import graphqa
from graphqa import Status
from graphqa.loaders import Triple

LIGHTHOUSES = {
    "Fastnet Rock": ("54 m", "1904", "Munster", "Ada_LOVELACE", "granite"),
    "Hook Head": ("35 m", "1172", "Leinster", "Ada_LOVELACE", "limestone"),
    "Baily": ("1300 cm", "1814", "Leinster", "José Núñez", "granite"),
    "Old Kinsale": ("30 m", "1853", "Munster", "José Núñez", "sandstone"),
    "Loop Point": ("23 m", "1854", "Munster", "Grace Darling", "granite"),
}
TEAS = {
    "龙井": ("杭州", "320元", "绿茶"),
    "径山茶": ("杭州", "180元", "绿茶"),
    "九曲红梅": ("杭州", "1.2万元", "红茶"),
    "碧螺春": ("苏州", "450元", "绿茶"),
}
FACTS = [
    *(
        (name, predicate, value)
        for name, row in LIGHTHOUSES.items()
        for predicate, value in zip(["height", "year_built", "province", "KEEPER", "builtOf"], row, strict=True)
    ),
    *((name, p, value) for name, row in TEAS.items() for p, value in zip(["产地", "价格", "类别"], row, strict=True)),
    ("Ada_LOVELACE", "born_in", "Galway"),
    ("José Núñez", "born_in", "Vigo"),
    ("Galway", "country", "Ireland"),
    ("Vigo", "country", "Spain"),
    ("Hook Head", "number_of_steps", "115"),
    ("杭州", "所属省份", "浙江"),
    ("苏州", "所属省份", "江苏"),
    ("浙江", "简称", "浙"),
    Triple("Baily", "architect", "George Halpin", literal=True),
    ("George Halpin", "born_in", "Dublin"),
    ("The Secret Garden", "author", "Frances Burnett"),
    ("Secret Garden", "member", "Rolf Lovland"),
    ("南京", "邮政编码", "210000"),
    ("南京大学", "邮政编码", "210093"),
    ("姚明", "妻子", "叶莉"),
    ("姚明", "女儿", "姚沁蕾"),
    ("姚明", "出生地", "上海"),
]


@pytest.fixture(scope="module")
def kb(server):
    with graphqa.connect(server.uri, auth=server.auth) as kb:
        kb.driver.execute_query("MATCH (n) DETACH DELETE n")
        kb.add(FACTS)
        yield kb


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("In which country was the keeper of Baily born?", ["Spain"]),
        ("龙井的产地所属省份的简称是什么？", ["浙"]),
        ("Which lighthouses have the same keeper as Baily?", ["Old Kinsale"]),
        ("Who is the keeper of the granite lighthouse in Leinster?", ["José Núñez"]),
        ("How many lighthouses are in Munster?", ["3"]),
        ("产地是杭州的茶有几种？", ["3"]),
        ("How many steps does Hook Head have?", ["115"]),
        ("What is the tallest lighthouse in Leinster?", ["Hook Head"]),
        ("Which lighthouse is the oldest?", ["Hook Head"]),
        ("杭州最贵的茶是什么？", ["九曲红梅"]),
        ("Which lighthouses in Munster are taller than 25 m?", ["Fastnet Rock", "Old Kinsale"]),
        ("Which lighthouses in Munster were built before 1900?", ["Loop Point", "Old Kinsale"]),
        ("杭州价格低于两百元的茶有哪些？", ["径山茶"]),
        ("Which is taller, Baily or Loop Point?", ["Loop Point"]),
        ("龙井和碧螺春哪个便宜？", ["龙井"]),
        ("Is Baily in Leinster?", ["true"]),
        ("碧螺春的产地是杭州吗？", ["false"]),
        ("Is Baily taller than Hook Head?", ["false"]),
        ("Where was the architect of Baily born?", ["Dublin"]),
        ("Baily的高度是多少？", ["1300 cm"]),
        ("What is the price of 龙井?", ["320元"]),
        ("Where was ada lovelace born?", ["Galway"]),
        ("Where was Jose Nunez born?", ["Vigo"]),
        ("How tall is Fastnet?", ["54 m"]),
        ("Who wrote The Secret Garden?", ["Frances Burnett"]),
        ("Who are the members of the Secret Garden band?", ["Rolf Lovland"]),
        ("南京大学的邮政编码是多少？", ["210093"]),
        ("南京的邮政编码是多少？", ["210000"]),
        *((f"姚明{wording}", ["叶莉"]) for wording in ("的老婆是谁？", "的太太是谁？", "的配偶是谁？", "娶了谁？")),
    ],
)
def test_kinds(kb, question, values):
    answer = kb.ask(question)
    assert answer.values == values
    assert cases.facts_of_cypher(kb, answer.cypher) == set(answer.path.facts) != set()


def test_a_lacking_relation_is_not_answered_with_the_nearest(kb):
    assert kb.ask("Who was the architect of Hook Head?").status is Status.NO_RELATION
    assert kb.ask("Which lighthouses in Munster are taller than 90 m?").status is Status.NO_MATCH


def test_a_predicate_takes_another_name_at_once(kb):
    question = "What is the zorvic of Baily?"
    assert not kb.ask(question)
    with pytest.raises(graphqa.InputError, match="no entity or predicate"):
        kb.alias("built of", "zorvic")
    kb.alias("builtOf", "zorvic")
    answer = kb.ask(question)
    assert (answer.values, answer.path.facts) == (["granite"], [("Baily", "builtOf", "granite")])
