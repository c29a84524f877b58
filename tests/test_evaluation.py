import json

import pytest

from graphqa import InputError
from graphqa.evaluation.measures import f1
from graphqa.evaluation.questions import read_labelled

CCKS = """q1:红楼梦的作者出生在哪里？
select ?y where { <红楼梦> <作者> ?x . ?x <出生地> ?y . }
<南京>

q2:鲁迅写了哪些书？
select ?x where { ?x <作者> <鲁迅>. filter regex(?x, "呐") }
"呐喊"\t<朝花夕拾>\t
"""


def test_f1():
    assert [f1([], []), f1([], ["a"]), f1(["a"], []), f1(["a", "b"], ["a"])] == [1, 0, 0, 2 / 3]


def test_ccks_files(write):
    first, second = read_labelled(write(CCKS.replace("\n", "\r\n"), encoding="utf-8-sig"))
    assert first.pattern == {("红楼梦", "作者", "?y1"), ("?y1", "出生地", "?x")}
    assert (second.question, second.answers, second.pattern) == ("鲁迅写了哪些书？", {"呐喊", "朝花夕拾"}, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"question": "a", "answers": []}\n{broken', "line 2: expected one JSON object"),
        ('{"question": "a"}', 'line 1: "answers" must be a list'),
        ('{"answers": []}', 'line 1: it has no "question"'),
        ('{"question": "a", "answers": [], "pattern": [["s"]]}', 'line 1: "pattern" must be'),
        ("q1:问题\n<答案>\n", "line 1: a CCKS question must be followed"),
    ],
)
def test_bad_question_files(write, text, message):
    with pytest.raises(InputError, match=message):
        read_labelled(write(text))


def test_each_stage_is_charged_with_what_it_lost(demo_kb, write):
    def row(pattern, answer, kind):
        return json.dumps({"question": "鲁迅的原名是什么？", "answers": [answer], "pattern": [pattern], "kind": kind})

    rows = [
        row(["鲁迅", "原名", "?x"], "周树人", "right"),
        row(["老舍", "原名", "?x"], "舒庆春", "wrong"),
        row(["鲁迅", "笔名", "?x"], "迅哥", "wrong"),
        row(["鲁迅", "出生地", "?x"], "绍兴", "wrong"),
    ]
    file = write("\n".join(rows))
    report = demo_kb.evaluate(file)
    assert (report.f1, report.link_recall, report.path_recall, report.ranking_accuracy) == (0.25, 0.75, 0.5, 0.5)
    assert [error["stage"] for error in report.errors] == ["linking", "paths", "ranking"]
    assert report.f1_by_kind == {"right": 1, "wrong": 0}
    assert demo_kb.evaluate(file) == report
