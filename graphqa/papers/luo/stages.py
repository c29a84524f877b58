"""Measure one of the two models alone, on a file that needs no KB."""

from statistics import fmean

from graphqa import systems
from graphqa.errors import InputError
from graphqa.loaders.files import StrPath
from graphqa.papers.luo import data
from graphqa.papers.luo.system import LuoSystem
from graphqa.papers.pairs import accuracy
from graphqa.progress import track

_BATCH = 500


def stage_accuracy(model: StrPath, file: StrPath, device: str | None = None) -> float:
    """Of relation detection among each row's `candidates`, or of the exact span that its `tags` mark."""
    records = [row for row in data.read_rows(file) if isinstance(row, data.Record)]
    sentences = [record.sentence for record in records if record.sentence and not record.fact]
    pooled = [record for record in records if record.rivals is not None]
    if not (sentences or pooled):
        raise InputError(f'{file} has no rows with "candidates" or "tags"; give whole questions to `graphqa eval`.')
    system = systems.load(systems.choose("luo2020", model), device)
    assert isinstance(system, LuoSystem)
    if sentences:
        spans = zip(system.mentions(sentences), sentences, strict=True)
        return fmean([span] * bool(span) == list(sentence.mentions) for span, sentence in spans)
    groups = data.groups(pooled, system.vocabulary)
    batches = [groups[start : start + _BATCH] for start in range(0, len(groups), _BATCH)]
    return fmean([accuracy(system.scorer, b) for b in track(batches, "Scoring", len(batches))], [*map(len, batches)])
