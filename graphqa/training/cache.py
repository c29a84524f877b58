"""Keep a source's examples on disk, so that a resumed run does not query Neo4j for them again."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from graphqa.model.features import Features, Sample
from graphqa.training.examples import Example

_COLUMNS = (*Features._fields, "labels")


def write_examples(examples: list[Example], path: Path) -> None:
    texts = [(example.sample.text, example.sample.wordings) for example in examples]
    arrays = {"texts": np.frombuffer(json.dumps(texts).encode(), np.uint8)}
    rows = ((*example.sample.features, example.labels) for example in examples)
    for name, column in zip(_COLUMNS, zip(*rows, strict=True), strict=False):
        arrays[name] = np.concatenate([array.ravel() for array in column])
        arrays[f"{name}.shapes"] = np.array([array.shape for array in column])
    save_file(arrays, path)


def read_examples(path: Path) -> list[Example]:
    arrays = load_file(path)
    if not (texts := json.loads(arrays["texts"].tobytes())):
        return []
    columns = []
    for name in _COLUMNS:
        shapes = arrays[f"{name}.shapes"]
        pieces = np.split(arrays[name], shapes.prod(1).cumsum()[:-1])
        columns.append([piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)])
    return [
        Example(Sample(text, wordings, Features(*features)), labels)
        for (text, wordings), *features, labels in zip(texts, *columns, strict=True)
    ]
