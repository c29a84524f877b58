"""Make the shipped model. DATA holds the public training sets, as docs/model.md lists them.

python recipe/train.py DATA MODEL
"""

import multiprocessing
import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import contrasts
import public
import torch
from generated import generate
from memory import MemoryGraph
from schemas import FOLDER, Domain, read_domain
from teaching import teach

from graphqa.evaluation.questions import read_labelled
from graphqa.loaders import Dump
from graphqa.model.files import MANIFEST, Manifest
from graphqa.model.scorer import Scorer
from graphqa.progress import track
from graphqa.training import Recipe, loop
from graphqa.training.examples import Example
from graphqa.training.folder import RunFolder
from graphqa.training.paths import find_example
from graphqa.training.run import fit_scorer

HELD_OUT = "archaeology battles explorers insurance minerals patents podcasts schools shipping wines".split()


class Pass(NamedTuple):
    graphs: dict[str, int]  # how many small ones of each kind
    repeats: dict[str, int]  # of each real KB's questions
    recipe: Recipe


# Each pass has new graphs and lower rates, and the later ones more of the graphs that teach direction.
PASSES = [
    Pass(
        {"domains": 1700, "loops": 90, "numbered": 100, "en": 220, "zh": 300, "en chains": 150, "zh chains": 110},
        {"ccks2019": 4, "fb15k237": 3},
        Recipe([], from_base=True, epochs=1, batch_size=32, encoder_rate=1e-4, head_rate=1.3e-3),
    ),
    Pass(
        {"domains": 950, "loops": 380, "numbered": 60, "en": 120, "zh": 170, "en chains": 80, "zh chains": 60},
        {"ccks2019": 3, "fb15k237": 2},
        Recipe([], epochs=1, batch_size=32, encoder_rate=8e-5, head_rate=9e-4, seed=1),
    ),
    Pass(
        {"domains": 560, "loops": 110, "numbered": 25, "en": 40, "zh": 60, "en chains": 25, "zh chains": 20},
        {"ccks2019": 2, "fb15k237": 1},
        Recipe([], epochs=1, batch_size=32, encoder_rate=5e-5, head_rate=7e-4, seed=2),
    ),
]
_HELD_OUT_GRAPHS = 50
_SHARDS = 32


class Material:
    def __init__(self, data: Path) -> None:
        domains = [read_domain(path) for path in sorted(FOLDER.glob("*.txt"))]
        self.held_out = [domain for domain in domains if domain.name in HELD_OUT]
        self.domains = [domain for domain in domains if domain.name not in HELD_OUT]
        self.corpora = {"en": public.english(data), "zh": public.chinese(data)}
        self.real = {language: corpus.names for language, corpus in self.corpora.items()}
        ccks, freebase = data / "ccks2019", data / "fb15k237"
        types, aliases = ccks / "pkubase-types.txt", ccks / "pkubase-mention2ent.txt"
        self.graphs = {
            "ccks2019": MemoryGraph(Dump(ccks / "pkubase-triples.txt", types=types, aliases=aliases)),
            "fb15k237": MemoryGraph(Dump(freebase / "freebase-FB15k237.txt.gz", aliases=freebase / "names.txt.gz")),
        }
        files = {"ccks2019": ccks / "train.txt", "ccks2019 dev": ccks / "valid.txt"}
        files |= {"fb15k237": freebase / "train.jsonl.gz", "fb15k237 dev": freebase / "dev.jsonl.gz"}
        self.questions = {name: read_labelled(file) for name, file in files.items()}

    def invent(self, source: str, number: int):
        rng = random.Random(f"{source} {number}")
        if source in ("domains", "domains dev"):
            pool, natural = (self.domains, 0.5) if source == "domains" else (self.held_out, 1)
            return generate(*rng.sample(pool, 2), self.real, rng, natural)
        if source == "loops":
            return generate(contrasts.loops(rng), Domain("", [], []), self.real, rng, 0)
        if source == "numbered":
            return contrasts.numbered(rng.choice(self.domains), self.real, rng)
        corpus = self.corpora[source[:2]]
        hops = rng.choice([1, 1, 2]) if source.endswith("chains") else 0
        return public.padded(corpus, rng.sample(corpus.rows, rng.choice([3, 40, 40, 40])), hops, rng)

    def examples(self, source: str, number: int) -> list[Example]:
        if source in self.questions:
            graph = self.graphs[source.removesuffix(" dev")]
            return list(filter(None, (find_example(graph, row) for row in self.questions[source][number::_SHARDS])))
        triples, asked = self.invent(source, number)
        graph, rng = MemoryGraph(triples), random.Random(number)
        return list(filter(None, (teach(graph, each, rng) for each in asked)))


def collect(material: Material, pass_: Pass) -> dict[str, list[Example]]:
    first = 100_000 * pass_.recipe.seed
    numbers = dict.fromkeys(material.questions, range(_SHARDS)) | {"domains dev": range(_HELD_OUT_GRAPHS)}
    numbers |= {source: range(first, first + count) for source, count in pass_.graphs.items()}
    jobs, examples = [(source, number) for source in numbers for number in numbers[source]], defaultdict(list)
    with multiprocessing.get_context("fork").Pool(initializer=_materials.append, initargs=[material]) as pool:
        made = track(pool.imap(_examples, jobs, 2), "Making examples", len(jobs))
        for (source, _), some in zip(jobs, made, strict=True):
            examples[source] += some
    return examples


def fit(examples: dict[str, list[Example]], pass_: Pass, start: Path | None, out: Path) -> None:
    processes, device = loop.processes(None)
    dev = {source: made for source, made in examples.items() if source.endswith(" dev")}
    used = {source: len(made) for source, made in examples.items() if source not in dev}
    taught = [example for source in used for example in examples[source] * pass_.repeats.get(source, 1)]
    torch.manual_seed(pass_.recipe.seed)
    scorer = Scorer.load(start, str(device)) if start else Scorer(Manifest(), str(device))
    calibrating = dev["domains dev"] + dev["ccks2019 dev"]
    fit_scorer(scorer, pass_.recipe, RunFolder(out, processes), taught, dev, calibrating, used, used)


def main(data: Path, out: Path) -> None:
    material, start = Material(data), None
    for pass_, folder in zip(
        PASSES, [*(out.with_name(f"{out.name}-{n}") for n in range(1, len(PASSES))), out], strict=True
    ):
        if not (folder / MANIFEST).exists():
            fit(collect(material, pass_), pass_, start, folder)
        start = folder


_materials: list[Material] = []


def _examples(job: tuple[str, int]) -> list[Example]:
    return _materials[0].examples(*job)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
