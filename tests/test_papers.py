"""The papers' systems, trained on the demo KB over a tiny BERT that starts from noise."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import graphqa
from graphqa import InputError, ModelError, Status, demo, systems
from graphqa.evaluation.questions import read_labelled
from graphqa.loaders import read_triples
from graphqa.papers import presets
from graphqa.papers.luo.head import ABLATIONS, RelationAware
from graphqa.papers.luo.linking import last_span, link
from graphqa.papers.luo.stages import stage_accuracy
from graphqa.papers.pairs import margin_loss
from graphqa.papers.training import train
from graphqa.papers.zhang.ensemble import asked_type
from graphqa.stages.mentions import Span, read_question

FACTS = [triple[:3] for triple in read_triples(Path(demo.__file__).with_name("triples.tsv"))]
NLPCC = """<question id=1>\t围城是谁写的？
<triple id=1>\t围城 ||| 作者 ||| 钱锺书
<answer id=1>\t钱锺书
==================================================
"""


def subjects(predicate):
    return [s for s, p, _ in FACTS if p == predicate]


def rows(question, pattern, names):
    return [
        {"question": question.format(name), "answers": [], "pattern": [t.format(name).split("|") for t in pattern]}
        for name in names
    ]


ENGLISH = [
    *rows("where was {} born", ["{}|place_of_birth|?x"], subjects("place_of_birth")),
    *rows("when is the birthday of {}", ["{}|date_of_birth|?x"], subjects("date_of_birth")),
    *rows("what did {} write", ["?x|author|{}"], ["Mary Shelley", "Jane Austen", "Charles Darwin"]),
]
CHINESE = [
    *rows("{}是哪里人", ["{}|出生地|?x"], subjects("出生地")),
    *rows("{}是做什么的", ["{}|职业|?x"], subjects("职业")),
    *rows("{}写了什么", ["?x|作者|{}"], ["鲁迅", "老舍", "杨绛", "曹雪芹"]),
    *rows("写{}的人是哪里人", ["{}|作者|?y", "?y|出生地|?x"], subjects("作者")),
    *rows("哪个作家生在{}", ["?x|职业|作家", "?x|出生地|{}"], ["北京", "绍兴", "南京", "无锡"]),
]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    from tokenizers import BertWordPieceTokenizer
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("papers")
    tokenizer = BertWordPieceTokenizer()
    texts = [row["question"] for row in ENGLISH + CHINESE] + [" ".join(fact) for fact in FACTS] + ["x y pad inverse of"]
    pieces = {
        piece for text in texts for piece, _ in tokenizer.pre_tokenizer.pre_tokenize_str(tokenizer.normalize(text))
    }
    vocabulary = {piece: n for n, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(pieces)])}
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=96,
        initializer_range=0.1,
    )
    BertModel(config).save_pretrained(folder / "bert")
    BertWordPieceTokenizer(vocabulary).save(str(folder / "bert" / "tokenizer.json"))
    for name, questions in (("en", ENGLISH), ("zh", CHINESE)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, questions)), encoding="utf-8")
    (folder / "nlpcc").write_text(NLPCC, encoding="utf-8")
    return folder


def train_by_heart(work, system, files, epochs):
    """With batches and rates that suit a few questions and an encoder that knows nothing."""
    parts = {
        name: presets.Part(epochs, 8, min(part.negatives, 7))
        for name, part in presets.PRESETS[system]["light"].parts.items()
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(presets.PRESETS[system], "light", presets.Preset("", "", None, 2e-3, 2e-3, 48, parts))
        patch.setattr("graphqa.papers.run._PATIENCE", epochs)
        train(system, files, work / system, dev=files[:1], kb=demo.default_folder(), encoder=str(work / "bert"))
    return work / system


@pytest.fixture(scope="module")
def luo(demo_kb, work):
    return train_by_heart(work, "luo2020", [work / "en.jsonl"], 25)


@pytest.fixture(scope="module")
def zhang(demo_kb, work):
    return train_by_heart(work, "zhang2019", [work / "zh.jsonl", work / "nlpcc"], 12)


def test_luo(luo, write):
    with graphqa.connect(demo.default_folder(), model=luo) as kb:
        born, wrote = kb.ask_many(["where was Alan Turing born", "what did Jane Austen write"])
        assert (born.values, wrote.values) == (["London"], ["Pride and Prejudice"])
        assert "/browser/?" in born.browser_url
        assert kb.ask("where was Zebulon Quarry born").status is Status.NO_ENTITY
        report = kb.evaluate(write(json.dumps(ENGLISH[0] | {"answers": ["Warsaw"]})))
    assert (report.accuracy_by_id, report.accuracy_by_text, report.link_recall_at["1"], report.mean_links) == (
        1,
        1,
        1,
        1,
    )
    assert {path.suffix for path in luo.iterdir()} == {".json", ".safetensors"}

    pooled = {"question": "where was #head_entity# born", "candidates": ["date_of_birth", "place_of_birth"]}
    relations = [pooled | {"relation": relation} for relation in pooled["candidates"]]
    assert stage_accuracy(luo, write("\n".join(map(json.dumps, relations)))) == 0.5
    assert (
        stage_accuracy(luo, write(json.dumps({"tokens": "where was alan turing born".split(), "tags": "OOIIO"}))) == 1
    )


@pytest.mark.parametrize("system", ["zhang2019-path", "zhang2019-relation", "zhang2019"])
def test_zhang(zhang, system):
    with graphqa.connect(demo.default_folder(), model=zhang, system=system) as kb:
        answers = kb.ask_many(["鲁迅是哪里人", "杨绛写了什么", "写茶馆的人是哪里人", "哪个作家生在南京", "???"])
    assert [answer.status for answer in answers] == [Status.ANSWERED] * 4 + [Status.NO_ENTITY]
    assert answers[0].values == ["绍兴"]
    assert all(set(answer.path.facts) <= set(FACTS) for answer in answers[:4])


def test_each_of_zhangs_models_learns(zhang):
    account = json.loads((zhang / "manifest.json").read_bytes())["training"]
    assert len(account["after"]) == 8
    assert all(after > account["before"][part] for part, after in account["after"].items())


def test_the_rules_need_no_model(demo_kb):
    questions = ["鲁迅的原名是什么？", "红楼梦的作者的出生地是哪里？", "出生地是北京且职业是画家的是谁？", "乔丹"]
    with graphqa.connect(demo.default_folder(), system="zhang2019-rules") as kb:
        assert [answer.values for answer in kb.ask_many(questions)] == [["周树人"], ["南京"], ["胡絜青"], []]


@pytest.mark.parametrize(
    ("labels", "span"), [("0110", (1, 3)), ("1010", (0, 3)), ("110011", (4, 6)), ("1001", (3, 4)), ("000", None)]
)
def test_algorithm_1_fills_gaps_and_keeps_the_last_span(labels, span):
    assert last_span([label == "1" for label in labels]) == span


@pytest.mark.parametrize(("start", "found"), [(3, True), (2, True), (4, True), (1, True), (5, True), (0, False)])
def test_algorithm_1_slides_by_up_to_two(demo_kb, start, found):
    links = link(demo_kb._graph(), read_question("so just where Alan Turing was then born"), Span(start, start + 2))
    assert [each.entry.term.text for each in links] == ["Alan Turing"] * found


@pytest.mark.parametrize("ablation", [None, *ABLATIONS[1:]])
def test_each_head_reads_what_the_paper_says(ablation):
    torch.manual_seed(0)
    head, states = RelationAware(8, 5, ablation).eval(), torch.randn(1, 4, 8)

    def score(states=states, relations=(1, 2, -1)):
        return head(states, torch.tensor([[True, True, True, False]]), torch.tensor([relations])).item()

    def changed(token):
        return states + (torch.arange(4) == token)[:, None] * torch.randn(8)

    assert (score(relations=(3, 4, -1)) != score()) == (ablation != "no-attention")
    assert (score(changed(1)) != score()) == (ablation != "no-lstm")
    assert score(changed(3), (2, 1)) == pytest.approx(score(), abs=1e-6)


def test_the_margin_is_one():
    assert (
        margin_loss(torch.tensor([2, 1.5, 0.5, 0]), torch.tensor([1, 0, 0, 1]) > 0, torch.tensor([0, 0, 0, 1])) == 0.125
    )


def test_the_asked_type():
    questions = ["巴黎是哪个国家的", "他生在哪里", "他多高"]
    assert [asked_type(read_question(question)) for question in questions] == ["国家", "地点", None]


def test_the_original_files_are_read(write):
    assert read_labelled(write(NLPCC))[0].pattern == {("围城", "作者", "?x")}
    (row,) = read_labelled(write("www.freebase.com/m/1\twww.freebase.com/a/b\twww.freebase.com/m/2\twho is it\n"))
    assert (row.question, row.answers, row.terms) == ("who is it", {"www.freebase.com/m/2"}, {"www.freebase.com/m/1"})


def test_a_missing_or_wrong_model_says_what_to_run(luo, tmp_path):
    with pytest.raises(ModelError, match="graphqa train FILE --system luo2020"):
        graphqa.connect(tmp_path / "kb", system="luo2020")
    with pytest.raises(ModelError, match="is a model for luo2020"):
        graphqa.connect(tmp_path / "kb", system="zhang2019", model=luo)
    with pytest.raises(InputError, match="choose one of default, luo2020"):
        graphqa.connect(tmp_path / "kb", system="luo")
    assert not (tmp_path / "kb").exists()


def test_two_processes_train_one_model(demo_kb, work):
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
        "--main_process_port=0",
    ]
    options = ["--system", "luo2020", "--encoder", work / "bert", "--steps", "3", "--device", "cpu"]
    command = [*launch, "-m", "graphqa", "train", work / "en.jsonl", "--out", work / "two", *options]
    result = subprocess.run(
        [*command, "--kb", demo.default_folder()], cwd=work, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("facts, before") == 1
    assert sorted(path.name for path in (work / "two").iterdir()) == [
        "facts.safetensors",
        "manifest.json",
        "relations.json",
        "tagger.safetensors",
    ]
    assert any("lora" in name for name in load_file(work / "two" / "facts.safetensors"))
    assert systems.load(systems.choose(None, work / "two"), "cpu").vocabulary
