"""The settings of the papers, and lighter ones."""

from dataclasses import dataclass
from typing import NamedTuple

from graphqa.model.files import Manifest


class Part(NamedTuple):
    epochs: int
    batch_size: int  # questions
    negatives: int = 0  # for each question


@dataclass(frozen=True)
class Preset:
    encoder: str
    revision: str
    adapter_rank: int | None  # without adapters, the whole encoder is trained
    rate: float
    head_rate: float
    scored_paths: int  # the most for one question, chosen by the words that they share with it
    parts: dict[str, Part]


_LIGHT = Manifest.base, Manifest.revision, 16, 8e-4, 2e-3

PRESETS = {
    "luo2020": {
        "paper": Preset(
            *("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594", None, 5e-5, 5e-5, 1000),
            {"tagger": Part(5, 64), "facts": Part(5, 32, 100)},
        ),
        "light": Preset(
            *_LIGHT,
            100,
            {"tagger": Part(2, 96), "facts": Part(3, 96, 15)},
        ),
    },
    "zhang2019": {
        "paper": Preset(
            *("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", None, 2e-5, 1e-3, 1000),
            {
                "tagger": Part(5, 32),
                "classifier": Part(5, 32),
                "one-hop": Part(3, 1, 100),
                "multi-hop": Part(3, 1, 50),
                "relations": Part(3, 6, 5),
            },
        ),
        "light": Preset(
            *_LIGHT,
            48,
            {
                "tagger": Part(4, 32),
                "classifier": Part(5, 32),
                "one-hop": Part(5, 16, 15),
                "multi-hop": Part(6, 16, 15),
                "relations": Part(2, 96, 5),
            },
        ),
    },
}


def presets_of(system: str) -> dict[str, Preset]:
    return PRESETS[system.partition("-")[0]]
