"""What Cypher enumerates, before any model."""

import pytest

from graphqa.evaluation.questions import canonical
from graphqa.stages.candidates import propose
from graphqa.stages.linking import link_exactly
from graphqa.stages.mentions import read_question


def readings(kb, question):
    """The answers of each candidate pattern."""
    graph = kb._graph()
    proposal = propose(graph, link_exactly(graph, read_question(question)))
    patterns = {
        proposal.pattern(candidate): candidate.meets_hub
        for candidate in proposal.candidates
        if not candidate.is_refusal
    }
    return {
        canonical(pattern.triples()): {row["x"].text for row in graph.bindings(pattern, by_type)}
        for pattern, by_type in patterns.items()
    }


@pytest.mark.parametrize(
    ("question", "pattern", "answers"),
    [
        ("ann", ["ann likes ?x"], "bob"),
        ("bob", ["?x likes bob"], "ann cat"),
        ("ann", ["ann likes ?y", "?y owns ?x"], "dog"),
        ("ann", ["ann likes ?y", "?x likes ?y"], "cat"),
        ("bob elm", ["?x likes bob", "?x owns elm"], "cat"),
        ("bob", ["?y likes bob", "?y owns ?x"], "elm"),
        ("ann dog", ["ann likes ?x", "?x owns dog"], "bob"),
        ("ann cat", ["ann likes ?x", "cat likes ?x"], "bob"),
        ("dog", ["?y owns dog", "?x likes ?y"], "ann cat"),
        ("ann cat", ["ann likes ?y", "cat likes ?y", "?y owns ?x"], "dog"),
        ("ann cat dog", ["ann likes ?x", "cat likes ?x", "?x owns dog"], "bob"),
    ],
)
def test_the_eight_templates_and_three_more(uri_kb, write, question, pattern, answers):
    uri_kb.load(write("ann,likes,bob\ncat,likes,bob\nbob,owns,dog\ncat,owns,elm\n"))
    assert readings(uri_kb, question)[canonical([triple.split() for triple in pattern])] == set(answers.split())


def test_a_hub_hides_no_rare_predicate(uri_kb, write):
    common = [("hub", predicate, f"m{predicate}{n}") for predicate in ("member", "guest") for n in range(1500)]
    rare = [("hub", "leader", "lee"), ("lee", "city", "oslo"), ("lee", "club", "hub"), ("hub", "motto", "onward")]
    uri_kb.load(write(rare[:2] + common + rare[2:]))
    found = readings(uri_kb, "the city of the leader of hub")
    assert found[canonical([("hub", "leader", "?y"), ("?y", "city", "?x")])] == {"oslo"}
    assert len(found[canonical([("hub", "member", "?x")])]) == 1500
    assert readings(uri_kb, "lee")[canonical([("lee", "club", "?y"), ("?y", "motto", "?x")])] == {"onward"}


def test_a_named_predicate_is_found_among_thousands(uri_kb, write):
    uri_kb.load(write([("hub", f"trait {n}", f"v{n}x") for n in range(3000)]))
    assert uri_kb.ask("What is the trait 987 of hub?").values == ["v987x"]
