"""Accuracy on the public sets, with default settings and no entity marked.

python benchmarks/accuracy.py DATA WORK [--size 2000] [--only metaqa] [--taught 100]
"""

import argparse
import shutil
import statistics
from pathlib import Path

from common import print_figures, public_kb, sample

import graphqa
from graphqa.evaluation.questions import read_labelled
from graphqa.training import Recipe, Source, train

SETS = {
    "movies-zh": ["dev.jsonl"],
    "metaqa": ["free-dev.jsonl", *(f"{hops}hop-test.jsonl.gz" for hops in (1, 2, 3))],
    "pathquestion": [f"{hops}hop-test.jsonl.gz" for hops in (2, 3)],
    "ccks2019": ["test.txt"],
    "kgclue": ["test.jsonl"],
    "fb15k237": ["test.jsonl.gz"],
}
FIGURES = "refused_answerable", "refused_unanswerable", "calibration_error", "link_recall", "path_recall"


def refusals(kb: graphqa.KB, file: Path) -> None:
    """Take each one-hop question's own facts out of the KB, and see how many are then refused."""
    gold = read_labelled(file)
    facts = [(s, p, answer) for row in gold for s, p, _ in row.pattern for answer in row.answers]
    kb.remove(facts)
    answers = kb.ask_many([row.question for row in gold])
    kb.add(facts)
    print(f"  without the gold facts, {statistics.fmean(not answer for answer in answers):.1%} are refused")


def teach(data: Path, work: Path, name: str, size: int) -> Path:
    """Train on `size` questions from the training files, with their answers and no pattern."""
    files, model = sorted((data / name).glob("*hop-train.jsonl.gz")), work / f"{name}-{size}"
    parts = [sample(file, -(-size // len(files)), work / "part.jsonl", True).read_bytes() for file in files]
    (work / f"{name}-taught.jsonl").write_bytes(b"".join(parts))
    shutil.rmtree(model, ignore_errors=True)
    train(Recipe([Source(work / f"{name}-taught.jsonl", work / name)]), model)
    return model


def main(data: Path, work: Path, size: int, only: list[str] | None, taught: int | None) -> None:
    for name in only or (["metaqa", "pathquestion"] if taught else SETS):
        with public_kb(data, work, name):
            model = teach(data, work, name, taught) if taught else None
            with graphqa.connect(work / name, model=model) as kb:
                for test in SETS[name]:
                    file = sample(data / name / test, size, work / f"{name}-sample.jsonl")
                    print_figures(f"{name}/{test}", kb.evaluate(file), *FIGURES)
                    if name == "kgclue":
                        refusals(kb, file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--size", type=int, default=2000, help="the most questions from one JSONL file")
    parser.add_argument("--only", action="append", choices=SETS)
    parser.add_argument("--taught", type=int, help="first run `graphqa train` on this many questions")
    main(**vars(parser.parse_args()))
