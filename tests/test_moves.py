"""What each kind of reading gives in Neo4j, before any model."""

import cases
import pytest

import graphqa
from graphqa.loaders import Triple
from graphqa.pattern import Result
from graphqa.queries import display_cypher
from graphqa.stages.answering import run
from graphqa.stages.candidates import propose_widely
from graphqa.stages.extending import extend, joined
from graphqa.stages.mentions import read_question

PEAKS = """alps peak eiger; alps peak dom; alps peak rigi; andes peak misti
eiger height 3967 m; dom height 4.545 km; rigi height 1798 m; misti height 5822 m
eiger climbed 1858-08-11; dom climbed 1858-09-11; misti climbed 1787
eiger climber charles; dom climber john; rigi climber john; misti climber john; misti climber pedro
john home wales; charles home eire; wales capital cardiff; dom huts 3"""


@pytest.fixture(scope="module")
def peaks(server):
    facts = [tuple(fact.strip().split(" ", 2)) for line in PEAKS.splitlines() for fact in line.split(";")]
    facts += [Triple("rigi", "canton", "Schwyz", literal=True), ("Schwyz (canton)", "seat", "town")]
    with graphqa.connect(server.uri, auth=server.auth) as kb:
        kb.driver.execute_query("MATCH (n) DETACH DELETE n")
        kb.add([*facts, ("Schwyz (canton)", "area", "908"), ("Schwyz (ship)", "seat", "deck")])
        yield kb


def outcome(kb, question, text, result):
    """Of the reading that is spelled so, after a search that extends whatever it starts with."""
    graph = kb._graph()
    fresh = proposal = propose_widely(graph, read_question(question))
    for _ in range(3):
        for candidate in fresh.candidates:
            if not candidate.is_refusal and str(proposal.pattern(candidate)) == text:
                return run(graph, proposal, candidate, result)
        starts = [c for c in fresh.candidates if c.outcomes[-1] and all(word in text for word in words(proposal, c))]
        fresh = extend(graph, proposal, starts)
        proposal = joined(proposal, fresh)
    raise AssertionError(f"{text} is no candidate")


def words(proposal, candidate):
    return [link.entry.term.name for link in candidate.links] + [
        proposal.predicates[s // 2].name for s in candidate.steps
    ]


ALPS = "alps -[peak]-> ?x, ?x -[height]-> ?v"


@pytest.mark.parametrize(
    ("question", "pattern", "result", "values"),
    [
        ("alps", "alps -[peak]-> ?y, ?y -[climber]-> ?z, ?z -[home]-> ?x", "VALUES", "eire wales"),
        ("dom", "dom -[climber]-> ?y, ?z -[climber]-> ?y, ?x -[peak]-> ?z", "VALUES", "alps andes"),
        ("alps", "alps -[peak]-> ?y, ?y -[climber]-> ?x", "COUNT", "2"),
        ("dom", "dom -[huts]-> ?x", "COUNT", "3"),
        ("alps", f"{ALPS}, greatest ?v", "VALUES", "dom"),
        ("alps", "alps -[peak]-> ?y, ?y -[height]-> ?v, least ?v, ?y -[climber]-> ?x", "VALUES", "john"),
        ("alps", "alps -[peak]-> ?y, ?y -[height]-> ?x, least ?x", "VALUES", "1798 m"),
        ("alps 4 km", f"{ALPS}, ?v < 4000 m", "VALUES", "eiger rigi"),
        ("alps 2,000 4545", f"{ALPS}, ?v > 2000 m, ?v <= 4545 m", "VALUES", "dom eiger"),
        ("alps 9000", f"{ALPS}, ?v > 9000 m", "COUNT", "0"),
        ("alps eiger", f"{ALPS}, eiger -[height]-> ?u, ?v > ?u", "VALUES", "dom"),
        ("john 1858", "?x -[climber]-> john, ?x -[climbed]-> ?v, ?v = 1858", "VALUES", "dom"),
        ("john 1858", "?x -[climber]-> john, ?x -[climbed]-> ?v, ?v < 1858", "VALUES", "misti"),
        ("August 1858", "?x -[climbed]-> ?v, ?v > 1858-08", "VALUES", "dom"),
        ("first", "?x -[climbed]-> ?v, least ?v", "VALUES", "misti"),
        ("who", "?x has the most of ?v -[climber]-> ?x", "VALUES", "john"),
        ("who", "?y -[climber]-> ?x", "COUNT", "3"),
        ("john", "?x -[climber]-> john, ?x has the fewest of ?x -[climber]-> ?v", "VALUES", "dom rigi"),
        ("eiger dom", "?x is eiger or dom, ?x -[climbed]-> ?v, least ?v", "VALUES", "eiger"),
        ("dom misti", "?x is dom, ?x -[height]-> ?v, misti -[height]-> ?u, ?v > ?u", "EXISTS", "false"),
        ("dom john", "dom -[climber]-> ?x, ?x is john", "EXISTS", "true"),
        ("dom pedro", "dom -[climber]-> ?x, ?x is pedro", "EXISTS", "false"),
        ("alps wales", "alps -[peak]-> ?y, ?y -[climber]-> ?x, ?x -[home]-> wales", "VALUES", "john"),
        ("rigi", "rigi -[canton]-> ?y, ?y names ?v, ?v -[seat]-> ?x", "VALUES", "town"),
    ],
)
def test_readings(peaks, question, pattern, result, values):
    found = outcome(peaks, question, pattern, Result[result])
    assert " ".join(found.values) == values

    def spell(end, row):
        return (row[end] if isinstance(end, str) else end).text

    edges = found.evidence.edges
    facts = {(spell(e.subject, row), e.predicate.text, spell(e.object, row)) for row in found.rows for e in edges}
    assert facts
    assert cases.facts_of_cypher(peaks, display_cypher(found.evidence)) == facts
