"""Score answers as a whole, and stage by stage where the gold pattern is known."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

from graphqa.evaluation.confidence import Verdict, calibration_error, precision_by_coverage
from graphqa.evaluation.measures import f1, gold_candidates
from graphqa.evaluation.questions import Labelled, canonical
from graphqa.progress import track
from graphqa.store.schema import entity_name_and_key
from graphqa.systems import Trace

_RECALL_AT = (1, 5, 10, 20, 50, 100, 400)


@dataclass(frozen=True)
class Report:
    questions: int
    f1: float  # the mean answer-set F1
    f1_interval: tuple[float, float]  # 95%
    answered: float  # the share that was not refused
    refused_answerable: float | None
    refused_unanswerable: float | None
    calibration_error: float | None  # of the answers' confidence
    precision_by_coverage: list[dict[str, float]]
    mean_links: float
    with_pattern: int  # the next six are over these questions, and None if there are none
    link_recall: float | None  # every term of the gold pattern was linked
    link_recall_at: dict[str, float]  # and among the first K links
    path_recall: float | None  # the gold pattern was a candidate
    ranking_accuracy: float | None  # where it was, it or one with the gold answers came first
    accuracy_by_id: float | None  # the first reading was the gold pattern
    accuracy_by_text: float | None  # or differed from it only by namesakes
    f1_by_kind: dict[str, float]
    errors: list[dict[str, Any]]  # each question whose F1 is below 1, with the stage that lost it

    def figures(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "errors"}


def evaluate(gold: Sequence[Labelled], traces: Iterable[Trace]) -> Report:
    scores, errors, verdicts = [], [], []
    by_kind: dict[str, list[float]] = defaultdict(list)
    tally: Counter[str] = Counter()
    for labelled, trace in zip(gold, track(traces, "Answering", len(gold)), strict=True):
        answer = trace.answer
        scores.append(score := f1(answer.values, labelled.answers))
        tally["links"] += len(trace.scored.proposal.links)
        tally.update([f"{'answered' if answer else 'refused'} {'answerable' if labelled.answers else 'unanswerable'}"])
        verdicts += [Verdict(answer.confidence, score)] if answer else []
        if labelled.kind is not None:
            by_kind[labelled.kind].append(score)
        lost_at = _lost_at(labelled, trace) if labelled.pattern and labelled.answers else None
        if lost_at:
            tally.update(["with_pattern", lost_at, *_hits(labelled, trace)])
        if score < 1:
            errors.append(_error(labelled, trace, score, lost_at))

    def refused(kind: str) -> float | None:
        return _share(tally[f"refused {kind}"], tally[f"refused {kind}"] + tally[f"answered {kind}"])

    patterns, mean, margin = tally["with_pattern"], fmean(scores), 1.96 * pstdev(scores) / math.sqrt(len(scores))
    linked = patterns - tally["linking"]
    proposed = linked - tally["paths"]
    return Report(
        questions=len(gold),
        f1=mean,
        f1_interval=(max(0.0, mean - margin), min(1.0, mean + margin)),
        answered=len(verdicts) / len(gold),
        refused_answerable=refused("answerable"),
        refused_unanswerable=refused("unanswerable"),
        calibration_error=calibration_error(verdicts),
        precision_by_coverage=precision_by_coverage(verdicts, len(gold)),
        mean_links=tally["links"] / len(gold),
        with_pattern=patterns,
        link_recall=_share(linked, patterns),
        link_recall_at={str(k): tally[f"top {k}"] / patterns for k in _RECALL_AT if patterns},
        path_recall=_share(proposed, patterns),
        ranking_accuracy=_share(proposed - tally["ranking"], proposed),
        accuracy_by_id=_share(tally["by id"], patterns),
        accuracy_by_text=_share(tally["by text"], patterns),
        f1_by_kind={kind: fmean(by_kind[kind]) for kind in sorted(by_kind)},
        errors=errors,
    )


def _lost_at(labelled: Labelled, trace: Trace) -> str:
    """The first stage that lost the gold pattern. `answer` means that none did before it."""
    scored, answer = trace
    if not labelled.terms <= {link.entry.term.text for link in scored.proposal.links}:
        return "linking"
    if not (gold := gold_candidates(scored.proposal, labelled)):
        return "paths"
    values = answer.values or next((reading.values for reading in answer.alternatives), [])
    return "answer" if scored.ranked()[0][0] in gold or set(values) == labelled.answers else "ranking"


def _hits(labelled: Labelled, trace: Trace) -> list[str]:
    """The measures of Luo et al. that this question meets."""
    proposal = trace.scored.proposal
    terms = [link.entry.term for link in sorted(proposal.links, key=lambda link: -link.prior)]
    hits = [f"top {k}" for k in _RECALL_AT if labelled.terms <= {term.text for term in terms[:k]}]
    names = {term.text: term.name for term in terms}

    def by_name(pattern: Iterable[tuple[str, str, str]]) -> set[tuple[str, ...]]:
        return {(*(entity_name_and_key(names.get(end, end))[1] or end for end in (s, o)), p) for s, p, o in pattern}

    for n, _ in trace.scored.ranked()[:1]:
        found = canonical(proposal.pattern(proposal.candidates[n]).triples())
        hits += ["by id"] * (found == labelled.pattern)
        hits += ["by text"] * (by_name(found) == by_name(labelled.pattern or ()))
    return hits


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
