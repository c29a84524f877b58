import json
import subprocess
import sys

import cases
import pytest

from graphqa import InputError, Status, demo
from graphqa.stages.mentions import MAX_QUESTION_LENGTH


def assert_answers(kb, question, values):
    answer = kb.ask(question)
    assert (answer.status, answer.values) == (Status.ANSWERED, sorted(values))
    assert cases.facts_of_cypher(kb, answer.cypher) == set(answer.path.facts)
    return answer


def test_the_demo(demo_kb):
    assert [answer.values for answer in demo_kb.ask_many(demo.QUESTIONS)] == [
        ["周树人"],
        ["Alexander Fleming"],
        ["南京"],
        ["London"],
        ["老舍"],
        ["Alan Turing", "Rosalind Franklin"],
        [],
    ]


def test_every_field(demo_kb):
    answer = assert_answers(demo_kb, "《红楼梦》的作者出生在哪里？", ["南京"])
    assert answer.labels == ["南京"]
    assert answer.path.pattern == [("红楼梦", "作者", "?y"), ("?y", "出生地", "?x")]
    assert answer.path.facts == [("红楼梦", "作者", "曹雪芹"), ("曹雪芹", "出生地", "南京")]
    confidences = [answer.confidence, *(reading.confidence for reading in answer.alternatives)]
    assert len(confidences) > 1
    assert confidences == sorted(confidences, reverse=True)
    assert 0.5 < sum(confidences) <= 1.0001
    assert json.loads(json.dumps(answer.to_dict())) == answer.to_dict()


def test_ask_many_keeps_order_and_agrees_with_ask(demo_kb):
    questions = [*demo.QUESTIONS, "???", "Zzyzx"] * 2
    for many, one in zip(demo_kb.ask_many(iter(questions)), map(demo_kb.ask, questions), strict=True):
        assert (many.question, many.values, many.status) == (one.question, one.values, one.status)
        assert many.confidence == pytest.approx(one.confidence, abs=1e-3)


@pytest.mark.parametrize(("name", "value"), cases.QUOTED.items())
def test_quotes(cases_kb, name, value):
    assert_answers(cases_kb, f"What is the category of {name}?", [value])
    assert_answers(cases_kb, f"What has the category {value}?", [name])


def test_long_value(cases_kb):
    assert_answers(cases_kb, "长恨传的全文是什么？", [cases.LONG_VALUE])


@pytest.mark.parametrize(("predicate", "value"), cases.ODD_PREDICATES.items())
def test_odd_predicates(cases_kb, predicate, value):
    question = (
        f"What is the {predicate.removeprefix('has ')} of Widget?"
        if predicate.isascii()
        else f"Widget的{predicate}是什么？"
    )
    assert_answers(cases_kb, question, [value])


@pytest.mark.parametrize(("name", "value"), cases.SEARCH_SYNTAX.items())
def test_search_syntax(cases_kb, name, value):
    assert_answers(cases_kb, f"What is the origin of {name}?", [value])
    assert_answers(cases_kb, f"what is the origin of ({name}", [value])


@pytest.mark.parametrize(
    "question", ['"unclosed AND [x TO', "key:* OR NOT ~^ \\", "/a(b/ && ||", "🙂", "x " * 150, "ﷺ" * 300]
)
def test_search_syntax_alone_is_no_error(cases_kb, question):
    assert not cases_kb.ask(question)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("王建国的父亲是谁", "王守业"),
        ("王建国是谁的父亲", "王大明"),
        ("王大明的父亲的父亲是谁？", "王守业"),
        ("Who is Bill Reed's father?", "Walter Reed"),
        ("Whose father is Bill Reed?", "Tom Reed"),
    ],
)
def test_direction(cases_kb, question, value):
    assert_answers(cases_kb, question, [value])


def test_namesakes(cases_kb):
    answer = assert_answers(cases_kb, "李娜的出生地是哪里？", ["武汉"])
    assert ["郑州"] in [reading.values for reading in answer.alternatives]
    assert_answers(cases_kb, "歌手李娜的出生地是哪里？", ["郑州"])
    assert cases_kb.ask("谁的丈夫是姜山？").labels == ["李娜"]


def test_falsy_and_long_answers(cases_kb):
    assert_answers(cases_kb, "What is the stock of Gadget?", ["0"])
    assert_answers(cases_kb, "What is the discontinued flag of Gadget?", ["false"])
    assert len(assert_answers(cases_kb, "棋社有哪些成员？", cases.MEMBERS).path.facts) == 2500


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("北大的创办时间是什么？", "1898年"),
        ("北京大學的創辦時間", "1898年"),
        ("谁废除了分封制？", "秦始皇"),
        ("What is the warranty of ＧＩＺＭＯ?", "two years"),
        ("What is the stock of Gadgit?", "0"),
        ("棋社的社长出生在哪里？", "苏州"),
    ],
)
def test_linking(cases_kb, question, value):
    assert_answers(cases_kb, question, [value])


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("Where was Zebulon Quarry born?", Status.NO_ENTITY),
        ("诸葛亮的妻子是谁？", Status.NO_ENTITY),
        ("鲁迅的血型是什么？", Status.NO_RELATION),
        ("How tall is Alan Turing?", Status.NO_RELATION),
        ("Who was born in Warsaw and studied at the University of Oxford?", Status.NO_MATCH),
    ],
)
def test_no_answer_has_a_reason(demo_kb, question, status):
    answer = demo_kb.ask(question)
    assert (answer.status, answer.values, answer.path, answer.cypher) == (status, [], None, None)


def test_min_confidence(demo_kb):
    assert demo_kb.ask("How tall is Alan Turing?", min_confidence=0)
    with pytest.raises(InputError, match="from 0 to 1"):
        demo_kb.ask("Who wrote Frankenstein?", min_confidence=50)


@pytest.mark.parametrize("question", ["", " \n", "问" * (MAX_QUESTION_LENGTH + 1), None, "\udcff"])
def test_bad_questions_are_refused(demo_kb, question):
    with pytest.raises(InputError, match="question"):
        demo_kb.ask(question)


def test_importing_graphqa_does_not_import_torch():
    program = "import sys, graphqa, graphqa.cli, graphqa.loaders; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", program], text=True).strip() == "False"
