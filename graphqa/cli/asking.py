"""Commands that answer questions."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from graphqa import InputError
from graphqa.cli.options import AsJson, Device, Kb, MinConfidence, Model, System, open_kb
from graphqa.cli.output import printable, show, to_json
from graphqa.connection import folder_of
from graphqa.progress import say
from graphqa.store.schema import SHARED_TYPE_STYLE


def demo(kb: Kb = None, model: Model = None, system: System = None, device: Device = None) -> None:
    """Load a small bilingual KB, ask it a few questions, and print their Browser links."""
    from graphqa import demo

    target = kb or str(demo.default_folder())
    with open_kb(target, model=model, system=system, device=device) as base:
        demo.load(base)
        for answer in base.ask_many(demo.QUESTIONS):
            show(answer, with_question=True)
        explain_login(target)


def ask(
    question: Annotated[str | None, typer.Argument()] = None,
    file: Annotated[Path | None, typer.Option(help="A question a line, or JSONL.")] = None,
    as_json: AsJson = False,
    min_confidence: MinConfidence = None,
    kb: Kb = None,
    model: Model = None,
    system: System = None,
    device: Device = None,
) -> None:
    """Answer a question, or a file of them."""
    from graphqa.evaluation.questions import read_questions
    from graphqa.stages.mentions import check_question

    if (question is None) == (file is None):
        raise InputError("Give either a question or --file.")
    questions = read_questions(file) if file else [check_question(question or "")]
    with open_kb(kb, model=model, system=system, device=device) as base:
        for answer in base.ask_many(questions, min_confidence=min_confidence):
            if as_json:
                print(to_json(answer.to_dict()))
            else:
                show(answer, with_question=file is not None)


def browse(
    question: Annotated[str | None, typer.Argument()] = None,
    kb: Kb = None,
    model: Model = None,
    system: System = None,
    device: Device = None,
) -> None:
    """Open Neo4j Browser on the KB, or on a question's answer, and say how to log in."""
    import webbrowser

    with open_kb(kb, model=model, system=system, device=device) as base:
        answer = None if question is None else base.ask(question)
        url = (answer and answer.browser_url) or base.browser_url
        if answer is not None:
            say(printable(str(answer)))
        print(url)
        explain_login(kb)
        if sys.stdout.isatty():
            webbrowser.open(url)


def explain_login(target: str | None) -> None:
    if folder := folder_of(target):
        say(f"In Browser, log in as neo4j with the password in {folder.password_file}, then press Run.")
    else:
        say("In Browser, log in with your server's user and password, then press Run.")
        say(f"To caption the edges of rare predicates, run once:  :{SHARED_TYPE_STYLE}")
