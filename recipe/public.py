"""Graphs for the public training sets that come with none, or with only the fact that each question asks for.

Each question's entity gets other predicates that occur beside the gold one, so that there is something to rule out.
A longer question is made by putting "the … of X" in the place of the entity, which teaches chains over thousands of
predicates, in people's own wording.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from teaching import Act, Asked

from graphqa.evaluation.questions import read_labelled
from graphqa.loaders import Triple, read_triples
from graphqa.loaders.lines import read_lines
from graphqa.stages.readings import Verb
from graphqa.text import key_of

_FREEBASE = "www.freebase.com"


class Row(NamedTuple):
    question: str
    entity: str
    mention: str
    predicate: str


class Corpus(NamedTuple):
    language: str
    rows: list[Row]
    rivals: Callable[[str, random.Random], list[str]]
    values: list[str]

    @property
    def names(self) -> list[str]:
        """For invented graphs."""
        mentions = {row.mention for row in self.rows if 1 < len(row.mention) < (28 if self.language == "en" else 10)}
        return sorted(name.title() for name in mentions if re.fullmatch(r"[\w ]+", name) and not name.isdigit())


def chinese(data: Path) -> Corpus:
    """KgCLUE's and NLPCC 2016's training questions."""
    labelled = read_labelled(data / "kgclue/train.jsonl.gz") + read_labelled(data / "nlpcc2016/nlpcc2016.kbqa.train.gz")
    rows = [Row(row.question, s, re.sub("[（(].*", "", s), p) for row in labelled for s, p, _ in row.pattern or ()]
    predicates_of = defaultdict(list)
    for subject, predicate, *_ in read_triples(data / "kgclue/Knowledge.txt"):
        predicates_of[subject].append(predicate)
    lists, beside = [predicates for predicates in predicates_of.values() if len(predicates) > 3], defaultdict(list)
    for predicates in lists:
        for predicate in predicates:
            beside[predicate].append(predicates)
    values = [answer for row in labelled for answer in sorted(row.answers)]
    return Corpus("zh", rows, lambda gold, rng: rng.choice(beside.get(gold) or lists), values)


def english(data: Path) -> Corpus:
    """SimpleQuestions' training questions. A relation counts for less the more questions it has."""
    by_relation, rng = defaultdict(list), random.Random(0)
    for _, line in read_lines(data / "simplequestions/train.jsonl.gz"):
        row = json.loads(line)
        if key_of(row["mention"] or "") and row["mention"] in row["question"]:
            by_relation[row["relation"]].append(
                Row(row["question"], row["mention"], row["mention"], _FREEBASE + row["relation"])
            )
    rows = [row for own in by_relation.values() for row in rng.sample(own, min(len(own), round(6 * len(own) ** 0.6)))]
    under = defaultdict(list)
    for row in rows:
        for depth in (0, 2, 3):
            under[tuple(row.predicate.split("/")[:depth])].append(row.predicate)

    def rivals(gold: str, rng: random.Random) -> list[str]:
        pools = [under[tuple(gold.split("/")[:depth])] for depth in (3, 2, 0)]
        return [relation for pool, size in zip(pools, (8, 4, 3), strict=True) for relation in rng.choices(pool, k=size)]

    return Corpus("en", rows, rivals, [f"{_FREEBASE}/m/{n}" for n in range(100_000)])


def padded(corpus: Corpus, rows: list[Row], hops: int, rng: random.Random) -> tuple[list[Triple], list[Asked]]:
    """Each question with this many hops before its own."""
    triples, asked, is_plain = [], [], rng.random() < 0.6

    def spell(predicate: str) -> str:
        return predicate.rpartition("/")[2] if is_plain and predicate.startswith(_FREEBASE) else predicate

    for row in rows:
        chain = [*(rng.choice(corpus.rows).predicate for _ in range(hops)), row.predicate]
        nodes, topic = [row.entity, *rng.sample(corpus.values, hops + 1)], row.mention
        for node, predicate, end in zip(nodes, chain, nodes[1:], strict=False):
            # The chain's other predicates are at hand too, so that their order matters.
            others = sorted(set(corpus.rivals(predicate, rng)))
            others = rng.sample(others, min(len(others), rng.randint(2, 12))) + [p for p in chain if rng.random() < 0.5]
            triples.append(Triple(node, spell(predicate), end))
            for other in dict.fromkeys(name for name in map(spell, others) if name != spell(predicate)):
                triples.append(Triple(node, other, beyond := rng.choice(corpus.values)))
                triples += [
                    Triple(beyond, spell(p), rng.choice(corpus.values)) for p in chain if hops and rng.random() < 0.4
                ]
        for role in (predicate.rpartition("/")[2].replace("_", " ") for predicate in chain[:-1]):
            topic = (
                f"{topic}的{role}"
                if corpus.language == "zh"
                else rng.choice([f"the {role} of {topic}", f"{topic}'s {role}"])
            )
        if row.mention in row.question or not hops:
            text = row.question.replace(f"《{row.mention}》" if hops else "\0", row.mention).replace(
                row.mention, topic, 1
            )
            asked.append(
                Asked(text[:300], (row.entity,), tuple(Act(Verb.HOP, spell(predicate)) for predicate in chain))
            )
    return triples, asked
