"""Measure a model from question to answer on the domains that it was not trained on.

python recipe/held_out.py DATA [MODEL]
"""

import json
import random
import sys
from pathlib import Path

from memory import MemoryGraph
from teaching import follow
from train import Material

from graphqa import systems
from graphqa.browser import Browser
from graphqa.evaluation.questions import Labelled, canonical
from graphqa.evaluation.report import Report, evaluate
from graphqa.stages.answering import run

BROWSER = Browser("http://localhost/", "bolt://localhost", None, None)
_FIRST_GRAPH = 1000  # past those that choose the epoch and calibrate


def measure(material: Material, system: systems.System, graphs: int = 50) -> Report:
    """A question whose reading the search can't reach is counted as answered wrongly."""
    gold, traces = [], []
    for number in range(_FIRST_GRAPH, _FIRST_GRAPH + graphs):
        triples, asked = material.invent("domains dev", number)
        graph = MemoryGraph(triples)
        for each in asked:
            proposal, right, _ = follow(graph, each, random.Random(0))
            answers, pattern = frozenset(["?"] * each.is_answerable), None
            for n, result in right[:1] if each.is_answerable else ():
                outcome = run(graph, proposal, proposal.candidates[n], result)
                answers, pattern = frozenset(outcome.values), canonical(outcome.pattern.triples())
            gold.append(Labelled(each.text, answers, pattern, each.kind))
        traces += systems.answer(graph, system, [each.text for each in asked], None, BROWSER)
    return evaluate(gold, traces)


if __name__ == "__main__":
    chosen = systems.load(systems.choose(None, (*sys.argv[2:], None)[0]), None)
    print(json.dumps(measure(Material(Path(sys.argv[1])), chosen).figures(), indent=1))
