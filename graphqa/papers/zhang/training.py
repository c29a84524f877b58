"""Train the parts that a system needs. The ensemble needs them all."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from graphqa.evaluation.questions import is_nlpcc, read_labelled
from graphqa.loaders.files import StrPath
from graphqa.papers.pairs import Group, Pair, PairScorer, PairTraining, listed, two_class_loss
from graphqa.papers.run import Run
from graphqa.papers.tagger import Tagger, Tagging
from graphqa.papers.zhang import classes, data, linker
from graphqa.papers.zhang.data import Record
from graphqa.papers.zhang.templates import Template
from graphqa.progress import track

_LINKER_QUESTIONS = 1000
_OWN_REPEATS = 4  # of the KB's own questions, for each time that NLPCC's are seen


def train(run: Run, files: Sequence[StrPath], dev_files: Sequence[StrPath]) -> None:
    def records(file: StrPath) -> list[Record]:
        return [] if is_nlpcc(file) else [Record.from_json(row) for row in run.look_up(file, data.look_up)]

    def fit_tagger(name: str, with_crf: bool) -> None:
        sets = run.sets(*([record.sentence for record in part if record.sentence] for part in (found, dev)))
        run.fit(name, Tagging(Tagger(run.bert(), with_crf), run.preset, *sets), "tagger")

    def fit_pairs(name: str, kind: str, groups: Callable[[Record], list[Group]], more: Sequence[Group] = ()) -> None:
        own, held_out = ([group for record in part for group in groups(record)] for part in (found, dev))
        sets = run.sets([*own * (_OWN_REPEATS if more else 1), *more], held_out)
        run.fit(
            name, PairTraining(PairScorer(run.bert()), run.preset, run.preset.parts[kind], two_class_loss, *sets), kind
        )

    system, (found, dev) = run.parts.manifest.system, run.split(records, files, dev_files)
    fit_pairs(classes.MULTI_HOP, "classifier", lambda r: _classed(r, r.template != Template.ONE_HOP))
    fit_pairs(classes.CHAIN, "classifier", lambda r: _classed(r, r.template == Template.CHAIN) * (len(r.relations) > 1))
    if system != "zhang2019-relation":
        fit_tagger("tagger", with_crf=False)
        fit_pairs("one-hop", "one-hop", lambda record: _paths(record, {Template.ONE_HOP}))
        fit_pairs("multi-hop", "multi-hop", lambda record: _paths(record, set(Template)))
    if system != "zhang2019-path":
        fit_pairs(classes.FORWARD, "classifier", lambda record: _classed(record, record.is_forward))
        fit_tagger("crf-tagger", with_crf=True)
        fit_pairs("relations", "relations", _relations, [g for file in files if is_nlpcc(file) for g in _nlpcc(file)])
        if not (run.parts.folder / linker.FILE).exists():
            run.write(linker.FILE, _fit_linker(run, found))


def _classed(record: Record, is_so: bool) -> list[Group]:
    pairs = [Pair(record.question)]
    return [listed(pairs, []) if is_so else listed([], pairs)]


def _paths(record: Record, templates: set[Template]) -> list[Group]:
    if not (record.paths and record.template in templates):
        return []
    rivals = [text for text, template in record.rival_paths if template in templates]
    return [listed(*([Pair((record.question, text)) for text in texts] for texts in (record.paths, rivals)))]


def _relations(record: Record) -> list[Group]:
    right, wrong = ([Pair((record.question, r)) for r in names] for names in (record.relations, record.rival_relations))
    return [listed(right, wrong)] if wrong else []


def _nlpcc(file: StrPath) -> list[Group]:
    """Its rivals come from all of its relations, since its KB is another."""
    rows = [(row.question, relation) for row in read_labelled(file) for _, relation, _ in row.pattern or ()]
    names = sorted({relation for _, relation in rows})

    def group(question: str, gold: str) -> Group:
        def draw(count: int | None, rng: random.Random) -> list[Pair]:
            return [Pair((question, name)) for name in rng.choices(names, k=count or 5) if name != gold]

        return Group([Pair((question, gold))], draw)

    return [group(*row) for row in rows]


def _fit_linker(run: Run, records: list[Record]) -> bytes:
    tagger = run.parts.load("crf-tagger", Tagger(run.bert(), with_crf=True))
    scorer = run.parts.load("relations", PairScorer(run.bert()))
    linked = [record for record in records if record.sentence]
    linked = random.Random(0).sample(linked, min(len(linked), 8 if run.is_trial else _LINKER_QUESTIONS))
    tags = tagger.tag([record.sentence for record in linked if record.sentence])
    rows, is_gold = [], []
    for record, tagged in track(zip(linked, tags, strict=True), "Training the linker", len(linked)):
        if entities := [record.entities[n] for n in linker.near_mentions(record.entities, tagged)]:
            relations = linker.relation_scores(scorer, record.question, [r for e in entities for r in e.relations])
            rows.append(linker.features(scorer, record.question, tagged, entities, relations))
            is_gold += [entity.text in record.terms for entity in entities]
    return linker.fit(np.concatenate(rows), np.array(is_gold))
