"""The systems that can answer, by name, and what they all do with their scores."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from graphqa.answer import Answer
from graphqa.browser import Browser
from graphqa.errors import InputError, ModelError
from graphqa.model.files import DEFAULT_SYSTEM, Manifest, model_folder
from graphqa.stages.answering import Scored, conclude
from graphqa.stages.mentions import Question, read_question
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph

RULES, ENSEMBLE = "zhang2019-rules", "zhang2019"
NAMES = (DEFAULT_SYSTEM, "luo2020", "zhang2019-path", "zhang2019-relation", RULES, ENSEMBLE)


class System(Protocol):
    min_confidence: float

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]: ...


class Choice(NamedTuple):
    name: str
    model: Path


class Trace(NamedTuple):
    """An answer, with what the stages made on the way to it."""

    scored: Scored
    answer: Answer


def check_name(system: str) -> str:
    if system not in NAMES:
        raise InputError(f"There is no system named {system}; choose one of {', '.join(NAMES)}.")
    return system


def choose(system: str | None, model: str | os.PathLike[str] | None) -> Choice:
    """Without a name, the system is the one that the model was trained for."""
    folder = model_folder(model)
    trained_for = Manifest.read(folder).system
    name = check_name(system or trained_for)
    if name not in (trained_for, RULES) and not (trained_for == ENSEMBLE and name.startswith(ENSEMBLE)):
        has = f"{folder} is a model for {trained_for}" if model else f"{name} has no model yet"
        raise ModelError(f"{has}; make one with `graphqa train FILE --system {name} --out MODEL`, then give --model.")
    return Choice(name, folder)


def load(choice: Choice, device: str | None) -> System:
    if choice.name == DEFAULT_SYSTEM:
        from graphqa.model.scorer import Scorer
        from graphqa.pipeline import Default

        return Default(Scorer.load(choice.model, device))
    if choice.name == RULES:
        from graphqa.papers.zhang.rules import RuleSystem

        return RuleSystem()
    with papers_extra():
        from graphqa.papers.loading import load_system
    return load_system(choice.name, choice.model, device)


@contextlib.contextmanager
def papers_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f'The papers\' systems need {error.name}; in a checkout of graphqa, run `pip install ".[papers]"`.'
        ) from error


def answer(
    graph: Graph, system: System, texts: list[str], min_confidence: float | None, browser: Browser
) -> list[Trace]:
    questions = [read_question(text) for text in texts]
    worded = [question for question in questions if question.words]
    scores = iter(system.score(graph, worded) if worded else ())
    threshold = system.min_confidence if min_confidence is None else min_confidence
    scored = [next(scores) if question.words else refusal(question) for question in questions]
    return [Trace(each, conclude(graph, each, threshold, browser)) for each in scored]


def refusal(question: Question) -> Scored:
    return Scored(Proposal(question, [], [Candidate(())], {}), np.array([[1.0, 0, 0]]))
