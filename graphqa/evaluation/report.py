"""Score answers as a whole, and stage by stage where the gold pattern is known."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from graphqa.evaluation.measures import f1, gold_candidates
from graphqa.evaluation.questions import Labelled
from graphqa.pipeline import Trace
from graphqa.progress import track


@dataclass(frozen=True)
class Report:
    questions: int
    f1: float  # the mean answer-set F1
    answered: float  # the share that was not refused
    with_pattern: int  # the next three are over these questions, and None if there are none
    link_recall: float | None  # every term of the gold pattern was linked
    path_recall: float | None  # the gold pattern was a candidate
    ranking_accuracy: float | None  # where it was, it or one with the gold answers came first
    f1_by_kind: dict[str, float]
    errors: list[dict[str, Any]]  # each question whose F1 is below 1, with the stage that lost it

    def figures(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "errors"}


def evaluate(gold: Sequence[Labelled], traces: Iterable[Trace]) -> Report:
    scores, errors = [], []
    by_kind: dict[str, list[float]] = defaultdict(list)
    tally: Counter[str] = Counter()
    for labelled, trace in zip(gold, track(traces, "Answering", len(gold)), strict=True):
        score = f1(trace.answer.values, labelled.answers)
        scores.append(score)
        tally["answered"] += bool(trace.answer)
        if labelled.kind is not None:
            by_kind[labelled.kind].append(score)
        lost_at = _lost_at(labelled, trace) if labelled.pattern and labelled.answers else None
        if lost_at:
            tally.update(["with_pattern", lost_at])
        if score < 1:
            errors.append(_error(labelled, trace, score, lost_at))
    linked = tally["with_pattern"] - tally["linking"]
    proposed = linked - tally["paths"]
    return Report(
        questions=len(gold),
        f1=fmean(scores),
        answered=tally["answered"] / len(gold),
        with_pattern=tally["with_pattern"],
        link_recall=_share(linked, tally["with_pattern"]),
        path_recall=_share(proposed, tally["with_pattern"]),
        ranking_accuracy=_share(proposed - tally["ranking"], proposed),
        f1_by_kind={kind: fmean(by_kind[kind]) for kind in sorted(by_kind)},
        errors=errors,
    )


def _lost_at(labelled: Labelled, trace: Trace) -> str:
    """The first stage that lost the gold pattern. `answer` means that none did before it."""
    proposal, answer = trace.proposal, trace.answer
    if not labelled.terms <= {link.entry.term.text for link in proposal.links}:
        return "linking"
    if not (gold := gold_candidates(proposal, labelled)):
        return "paths"
    first = max((n for n, c in enumerate(proposal.candidates) if c.arms), key=lambda n: trace.probabilities[n])
    values = answer.values or next((reading.values for reading in answer.alternatives), [])
    return "answer" if first in gold or set(values) == labelled.answers else "ranking"


def _error(labelled: Labelled, trace: Trace, score: float, lost_at: str | None) -> dict[str, Any]:
    answer = trace.answer
    return {
        "question": labelled.question,
        "f1": score,
        "stage": lost_at,
        "answers": sorted(labelled.answers),
        "pattern": sorted(labelled.pattern) if labelled.pattern else None,
        "status": answer.status.value,
        "confidence": answer.confidence,
        "values": answer.values,
        "found_pattern": answer.path.pattern if answer.path else None,
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
