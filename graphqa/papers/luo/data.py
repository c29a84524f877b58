"""What Luo et al.'s two models learn from and are measured on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from graphqa.evaluation.questions import Labelled, filled_lines, json_object, read_labelled
from graphqa.loaders.files import StrPath
from graphqa.loaders.lines import bad_row
from graphqa.papers.luo import facts
from graphqa.papers.luo.facts import BACKWARD, Fact, relation_name
from graphqa.papers.luo.linking import link
from graphqa.papers.pairs import Group, Pair
from graphqa.papers.tagger import Sentence
from graphqa.stages.mentions import read_question
from graphqa.store.graph import Graph
from graphqa.text import key_of, words_of

_MEASURED_RIVALS = 20


class Record(NamedTuple):
    """Any part may be missing, as in the files for one stage."""

    sentence: Sentence | None = None
    masked_question: str = ""
    fact: Fact | None = None
    rivals: list[Fact] | None = None  # None where no KB says what they are

    @classmethod
    def from_json(cls, row: list[Any]) -> "Record":
        sentence, question, fact, rivals = row
        return cls(
            sentence and Sentence(*sentence), question, fact and Fact(*fact), rivals and [Fact(*r) for r in rivals]
        )


def read_rows(file: StrPath) -> list[Record] | list[Labelled]:
    """Records where the file needs no KB, and otherwise questions to look up in one."""
    lines = filled_lines(file)
    if not lines[0][1].startswith("{") or "answers" in json_object(file, *lines[0]):
        return read_labelled(file)
    records = []
    for number, text in lines:
        try:
            records.append(_from_stage_row(json_object(file, number, text)))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            cause = 'expected "answers", or "relation" with "mention" or "candidates", or "tokens" with "tags"'
            raise bad_row(file, number, cause) from error
    return records


def look_up(graph: Graph, rows: Iterable[Labelled]) -> Iterator[Record]:
    """The mention is the part of the question that is most like a name of the gold entity."""
    for labelled in rows:
        question = read_question(labelled.question)
        if not (labelled.pattern and len(labelled.pattern) == len(labelled.terms) == 1 and question.mentions):
            continue
        ((subject, predicate, _),), (entity,) = labelled.pattern, labelled.terms
        keys = graph.keys_of(entity)
        matches = [process.extract(key, list(question.mentions), scorer=fuzz.ratio, limit=1)[0] for key in keys]
        mention, similarity, _ = max(matches, key=lambda match: (match[1], len(match[0])), default=("", 0, 0))
        if similarity >= 70:
            span, gold = question.mentions[mention], BACKWARD * (subject != entity) + relation_name(predicate)
            _, candidates, found = facts.candidate_facts(graph, question, link(graph, question, span))
            own = (f for c, f in zip(candidates, found, strict=True) if c.start[0].entry.term.text == entity)
            text = facts.masked(question.text, question.words[span.start].start, question.words[span.end - 1].end)
            fact, rivals = next((f for f in own if f.relation == gold), Fact(gold)), [f for f in found if f[0] != gold]
            yield Record(Sentence.of(question, [span]), text, fact, rivals or None)


def relations_in(records: Iterable[Record]) -> list[str]:
    every = (fact for record in records for fact in (record.fact, *(record.rivals or ())) if fact)
    names = {name.removeprefix(BACKWARD) for fact in every for name in (fact.relation, *fact.tail_relations)}
    return [way + name for name in sorted(names) for way in ("", BACKWARD)]


def groups(records: Sequence[Record], vocabulary: Mapping[str, int]) -> list[Group]:
    """Where an entity's own relations are unknown, rivals come from the gold one's type, its domain and the whole."""
    under: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for relation in vocabulary:
        for depth in () if relation.startswith(BACKWARD) else (0, 2, 3):
            under[tuple(relation.split("/")[:depth])].append(relation)
    asked = sorted({record.fact.relation for record in records if record.fact})

    def group(question: str, gold: Fact, rivals: list[Fact] | None) -> Group:
        def draw(count: int | None, rng: random.Random) -> list[Pair]:
            if rivals is not None:
                drawn = rivals if count is None else rng.sample(rivals, min(count, len(rivals)))
            else:
                path, count = gold.relation.removeprefix(BACKWARD).split("/"), count or _MEASURED_RIVALS
                pools = [under[tuple(path[:depth])] or asked for depth in (3, 2, 0)] + [asked]
                names = dict.fromkeys(map(rng.choice, rng.choices(pools, (7, 7, 2, 3), k=3 * count)))
                drawn = [Fact(name) for name in names if name != gold.relation][:count]
            return [facts.pair(question, fact, vocabulary) for fact in drawn]

        return Group([facts.pair(question, gold, vocabulary)], draw)

    return [group(record.masked_question, record.fact, record.rivals) for record in records if record.fact]


def _from_stage_row(row: dict[str, Any]) -> Record:
    if "tokens" in row:
        text, inside = " ".join(row["tokens"]), [n for n, tag in enumerate(row["tags"]) if tag != "O"]
        words = [token.span() for token in re.finditer("[^ ]+", text)]
        return Record(Sentence(text, words, [(inside[0], inside[-1] + 1)] if inside else []))
    question, fact = row["question"], Fact(relation_name(row["relation"]))
    if "candidates" in row:
        rivals = [Fact(name) for name in dict.fromkeys(map(relation_name, row["candidates"])) if name != fact.relation]
        return Record(None, question, fact, rivals)
    spelled = row["mention"] or ""
    if not (key_of(spelled) and (mention := re.search(rf"(?<!\w){re.escape(spelled)}(?!\w)", question))):
        return Record()
    # Files for the tagger alone are split at spaces, and questions into graphqa's words, so half are learnt each way.
    words = [(word.start, word.end) for word in words_of(question)]
    if len(question) % 2 == 0:
        words = [token.span() for token in re.finditer(r"\S+", question)]
    inside = [n for n, (start, end) in enumerate(words) if start < mention.end() and mention.start() < end]
    sentence = Sentence(question, words, [(inside[0], inside[-1] + 1)])
    return Record(sentence, facts.masked(question, *mention.span()), fact)
