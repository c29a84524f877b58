import json
import shutil

import format_1
import pytest
import torch

import graphqa
from graphqa import InputError, ModelError, demo
from graphqa.model.files import SHIPPED, Manifest, fetch_base
from graphqa.model.scorer import Scorer
from graphqa.training import Recipe, Source, loop, train
from graphqa.training.ranking import Ranking

# A wording that nothing but these questions can explain.
WRITERS = {"鲁迅": "绍兴", "老舍": "北京", "曹雪芹": "南京", "钱锺书": "无锡", "杨绛": "北京", "周作人": "绍兴"}


def test_the_encoder_is_the_base_model():
    from transformers import BertModel

    base, texts = Scorer(Manifest(), "cpu").base, ["出生地", "date of first issue"]
    tokens = base.tokenize(texts)
    with torch.no_grad():
        states = BertModel.from_pretrained(fetch_base(Manifest()))(tokens.ids, ~tokens.padding).last_hidden_state
    expected = torch.nn.functional.normalize((states * ~tokens.padding[..., None]).sum(1), dim=-1)
    assert torch.allclose(base.embed(texts), expected, atol=1e-4)


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.mps.is_available()), reason="there is no GPU")
def test_the_gpu_agrees_with_the_cpu(demo_kb):
    with graphqa.connect(demo.default_folder(), device="cpu") as on_cpu:
        for cpu, gpu in zip(on_cpu.ask_many(demo.QUESTIONS), demo_kb.ask_many(demo.QUESTIONS), strict=True):
            assert (gpu.values, gpu.confidence) == (cpu.values, pytest.approx(cpu.confidence, abs=0.01))


def test_bad_models_and_devices(tmp_path):
    with pytest.raises(ModelError, match="device abacus"):
        Scorer.load(SHIPPED, "abacus")
    shutil.copy(SHIPPED / "manifest.json", tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(ModelError, match="missing or damaged"):
        Scorer.load(tmp_path)
    (tmp_path / "manifest.json").write_text('{"format": 3}')
    with pytest.raises(ModelError, match="upgrade graphqa"):
        Scorer.load(tmp_path)


def test_a_model_of_format_1_answers_as_it_did(demo_kb, tmp_path):
    format_1.write_model(tmp_path)
    with graphqa.connect(demo.default_folder(), model=tmp_path, device="cpu") as kb:
        for question, (path, confidence) in format_1.ANSWERS.items():
            answer = kb.ask(question, min_confidence=0)
            assert (str(answer.path), answer.confidence) == (path, pytest.approx(confidence, rel=0.01))


@pytest.fixture
def questions(write):
    rows = [{"question": f"{name}的七号档案写着什么？", "answers": [city]} for name, city in WRITERS.items()]
    return write("\n".join(map(json.dumps, rows * 8)))


def test_training_learns_from_answers_alone(cli, demo_kb, questions, tmp_path):
    unseen, model = "屠呦呦的七号档案写着什么？", tmp_path / "model"
    assert demo_kb.ask(unseen).values != ["宁波"]
    assert cli("train", questions, "--out", model, "--kb", demo.default_folder()).returncode == 0
    assert sorted(path.name for path in model.iterdir()) == ["manifest.json", "weights.safetensors"]
    with graphqa.connect(demo.default_folder(), model=model) as kb:
        assert kb.ask(unseen).values == ["宁波"]
    with pytest.raises(InputError, match="already in use"):
        train(Recipe([Source(questions, demo.default_folder())]), model)


def test_an_interrupted_run_resumes_to_the_same_weights(demo_kb, questions, tmp_path, monkeypatch):
    recipe = Recipe([Source(questions, demo.default_folder())], epochs=2)
    train(recipe, tmp_path / "whole", device="cpu")
    forward, steps = Ranking.forward, []

    def interrupt_once(task, inputs):
        steps.append(len(steps))
        if len(steps) == 5:  # in the middle of the second epoch
            raise KeyboardInterrupt
        return forward(task, inputs)

    monkeypatch.setattr(Ranking, "forward", interrupt_once)
    monkeypatch.setattr(loop, "_CHECKPOINT_S", 0)
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "resumed", device="cpu")
    train(recipe, tmp_path / "resumed", device="cpu")
    assert len(steps) == 2 * 3 + 1
    weights = [(tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "resumed")]
    assert weights[0] == weights[1]
