"""The shipped model is trained on graphs in memory, so those must behave as Neo4j does."""

import random

from generated import generate
from memory import MemoryGraph
from schemas import FOLDER, read_domain
from teaching import follow

from graphqa.pattern import Result
from graphqa.stages.answering import run
from graphqa.stages.candidates import propose
from graphqa.stages.extending import extend
from graphqa.stages.linking import link_exactly
from graphqa.stages.mentions import read_question


def test_every_domain_is_well_formed():
    assert all(read_domain(path).questions for path in FOLDER.glob("*.txt"))


def test_a_graph_in_memory_agrees_with_neo4j(uri_kb):
    books = read_domain(FOLDER / "books.txt")
    triples, asked = generate(books, books._replace(relations=[]), {}, random.Random(1), 1)
    uri_kb.add(triples)
    real, memory = uri_kb._graph(), MemoryGraph(triples)

    def readings(graph, text):
        proposal = propose(graph, link_exactly(graph, read_question(text)))
        start = min(
            (c for c in proposal.candidates if not c.is_refusal), key=lambda c: str(proposal.pattern(c)), default=None
        )
        both = [proposal, extend(graph, proposal, [start] if start else [])]
        return {str(each.pattern(c)) for each in both for c in each.candidates if not c.is_refusal}

    compared = 0
    for each in asked[:25]:
        assert readings(real, each.text) == readings(memory, each.text)
        proposal, right, _ = follow(memory, each, random.Random(0))
        for n, _ in right[:1] if each.is_answerable else ():
            values = [run(graph, proposal, proposal.candidates[n], Result.VALUES).values for graph in (real, memory)]
            assert values[0] == values[1]
            compared += 1
    assert compared > 10
