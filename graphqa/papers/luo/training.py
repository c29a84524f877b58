"""Train the tagger and the fact scorer."""

import json
from collections.abc import Sequence

from graphqa.loaders.files import StrPath
from graphqa.papers.luo import data
from graphqa.papers.luo.data import Record
from graphqa.papers.luo.head import fact_scorer
from graphqa.papers.luo.system import VOCABULARY, lower_case
from graphqa.papers.pairs import PairTraining, margin_loss
from graphqa.papers.run import Run
from graphqa.papers.tagger import Sentence, Tagger, Tagging

_KB_SHARE = 0.05  # of an epoch at least, for the questions that have real rivals and tail relations


def train(run: Run, files: Sequence[StrPath], dev_files: Sequence[StrPath]) -> None:
    def records(file: StrPath) -> list[Record]:
        rows = data.read_rows(file)
        if isinstance(rows[0], Record):
            return [row for row in rows if isinstance(row, Record)]
        return [Record.from_json(row) for row in run.look_up(file, data.look_up)]

    def sentences(part: list[Record]) -> list[Sentence]:
        return [lower_case(record.sentence) for record in part if record.sentence]

    found, dev = run.split(records, files, dev_files)
    relations = data.relations_in([*found, *dev])
    vocabulary = {relation: n for n, relation in enumerate(relations, 1)}
    run.write(VOCABULARY, json.dumps(relations, ensure_ascii=False).encode())
    run.fit("tagger", Tagging(Tagger(run.bert(), False), run.preset, *run.sets(sentences(found), sentences(dev))))

    looked_up = [record for record in found if record.rivals]
    found += looked_up * min(4, int(_KB_SHARE * len(found) / max(1, len(looked_up))))
    scorer = fact_scorer(run.bert(), len(relations), run.parts.manifest.training["ablation"])
    sets = run.sets(data.groups(found, vocabulary), data.groups(dev, vocabulary))
    run.fit("facts", PairTraining(scorer, run.preset, run.preset.parts["facts"], margin_loss, *sets))
