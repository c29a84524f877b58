"""Scoring on a GPU beside the papers' way on the same encoder, and whether the GPU agrees with the CPU.

python benchmarks/gpu.py record QUESTIONS KB FILE    # where Neo4j is
python benchmarks/gpu.py replay FILE [MODEL]         # where the GPU is; FILE is a pickle, so replay only your own
"""

import pickle
import sys
import time
from pathlib import Path

import numpy as np
import torch

from graphqa.evaluation.questions import Labelled, read_labelled
from graphqa.model.files import fetch_base, model_folder
from graphqa.model.scorer import Scorer
from graphqa.papers.bert import Bert
from graphqa.papers.zhang.templates import path_text, readings
from graphqa.stages.answering import softmax
from graphqa.stages.candidates import propose_widely
from graphqa.stages.mentions import read_question
from graphqa.store.graph import Graph
from graphqa.training.folder import open_graph

QUESTIONS_A_BATCH = 64


def record(graph: Graph, rows: list[Labelled]) -> list:
    """Each question's candidates, and the one- and two-hop paths of its gold entity."""
    recorded = []
    for row in rows:
        proposal = propose_widely(graph, read_question(row.question))
        own = [c for c in readings(proposal) if len(c.arms) == 1 and c.start[0].entry.term.text in row.terms]
        recorded += [(proposal, [(row.question, path_text(proposal, c)) for c in own])] * bool(own)
    return recorded


def replay(recorded: list, model: Path) -> None:
    batches = [recorded[n : n + QUESTIONS_A_BATCH] for n in range(0, len(recorded), QUESTIONS_A_BATCH)]
    scorer = Scorer.load(model)
    bert = Bert(fetch_base(scorer.manifest), None).to(scorer.device).eval()

    def ours(batch: list, scorer: Scorer = scorer) -> list:
        proposals = [proposal for proposal, _ in batch]
        return scorer.score(proposals, scorer.read([proposal.question.text for proposal in proposals]))

    @torch.inference_mode()
    def theirs(batch: list) -> None:
        bert(bert.tokenize([pair for _, pairs in batch for pair in pairs]))[0][:, 0].cpu()

    for name, score in (("graphqa, every candidate", ours), ("a sequence for each path of the gold entity", theirs)):
        for _ in range(2):  # the first pass warms up
            started = time.perf_counter()
            for batch in batches:
                score(batch)
        print(f"{name}: {len(recorded) / (time.perf_counter() - started):,.0f} questions a second")
    pairs = list(zip(ours(batches[0]), ours(batches[0], Scorer.load(model, "cpu")), strict=True))
    gap = max(np.abs(softmax(a) - softmax(b)).max() for a, b in pairs)
    same = sum(a.argmax() == b.argmax() for a, b in pairs)
    print(f"{scorer.device} and the CPU: {same} of {len(pairs)} choices agree, probabilities to {gap:.1e}")


if __name__ == "__main__":
    if sys.argv[1] == "record":
        with open_graph(sys.argv[3]) as kb:
            Path(sys.argv[4]).write_bytes(pickle.dumps(record(kb, read_labelled(sys.argv[2]))))
    else:
        replay(pickle.loads(Path(sys.argv[2]).read_bytes()), model_folder((*sys.argv[3:], None)[0]))
