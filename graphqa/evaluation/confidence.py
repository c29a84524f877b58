"""How well confidence tells right answers from wrong ones."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

_BINS = 10
_THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


class Verdict(NamedTuple):
    confidence: float
    f1: float


def calibration_error(verdicts: list[Verdict]) -> float | None:
    """The expected gap between confidence and F1, over bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, score in verdicts:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - score
    return sum(map(abs, gaps.values())) / len(verdicts) if verdicts else None


def precision_by_coverage(verdicts: list[Verdict], questions: int) -> list[dict[str, float]]:
    """What raising `min_confidence` would give."""
    kept = {low: [score for confidence, score in verdicts if confidence >= low] for low in _THRESHOLDS}
    return [
        {"min_confidence": low, "coverage": len(scores) / questions, "precision": fmean(scores)}
        for low, scores in kept.items()
        if scores
    ]
