"""The command line. Results go to stdout, and everything else to stderr."""

import contextlib
import dataclasses
import json
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import graphqa
from graphqa import Answer, GraphQAError, InputError
from graphqa.connection import folder_of
from graphqa.progress import say
from graphqa.store.schema import SHARED_TYPE_STYLE

app = typer.Typer(
    help="Ask a knowledge base in Neo4j questions in Chinese or English.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Kb = Annotated[str | None, typer.Option(metavar="FOLDER_OR_URI", help="The KB. Default: one in your data directory.")]
Model = Annotated[Path | None, typer.Option(help="A folder that `graphqa train` wrote. Default: the shipped model.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps. Default: a GPU if there is one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
MinConfidence = Annotated[float | None, typer.Option(help="Refuse answers less likely than this, from 0 to 1.")]


@app.command()
def demo(kb: Kb = None, model: Model = None, device: Device = None) -> None:
    """Load a small bilingual KB, ask it a few questions, and print their Browser links."""
    from graphqa import demo

    target = kb or str(demo.default_folder())
    with _open(target, model=model, device=device) as base:
        demo.load(base)
        for answer in base.ask_many(demo.QUESTIONS):
            _show(answer, with_question=True)
        _explain_login(target)


@app.command()
def fetch(model: Model = None) -> None:
    """Download Neo4j, Java if there is none, and the base model, for use offline."""
    graphqa.fetch(model)
    say("Everything that graphqa needs is in the cache.")


@app.command()
def load(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE...", help="Triples, gzipped or not.")] = None,
    types: Annotated[list[Path] | None, typer.Option(help="Entities' types.")] = None,
    aliases: Annotated[list[Path] | None, typer.Option(help="Entities' other names, or Freebase's names file.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Needed unless UTF-8, UTF-16, GB18030 or cp1252.")] = None,
    kb: Kb = None,
) -> None:
    """Add a dump to the KB. A fact that it already has changes nothing."""
    from graphqa.loaders import read_dump

    read_dump(files or (), types=types or (), aliases=aliases or (), encoding=encoding)  # fails before a server starts
    with _open(kb) as base:
        counts = base.load(files or (), types=types, aliases=aliases, encoding=encoding)
        _print_fields(dataclasses.asdict(counts), as_json=False)


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument()] = None,
    file: Annotated[Path | None, typer.Option(help="A question a line, or JSONL.")] = None,
    as_json: AsJson = False,
    min_confidence: MinConfidence = None,
    kb: Kb = None,
    model: Model = None,
    device: Device = None,
) -> None:
    """Answer a question, or a file of them."""
    from graphqa.evaluation.questions import read_questions
    from graphqa.stages.mentions import check_question

    if (question is None) == (file is None):
        raise InputError("Give either a question or --file.")
    questions = read_questions(file) if file else [check_question(question or "")]
    with _open(kb, model=model, device=device) as base:
        for answer in base.ask_many(questions, min_confidence=min_confidence):
            if as_json:
                print(_json(answer.to_dict()))
            else:
                _show(answer, with_question=file is not None)


@app.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="JSONL with questions and answers, or a CCKS file.")],
    errors: Annotated[Path | None, typer.Option(help="Write each question with an F1 below 1 here, as JSONL.")] = None,
    as_json: AsJson = False,
    min_confidence: MinConfidence = None,
    kb: Kb = None,
    model: Model = None,
    device: Device = None,
) -> None:
    """Report mean answer-set F1, and each stage's share where the file has gold patterns."""
    if errors and errors.exists() and file.exists() and errors.samefile(file):
        raise InputError("--errors would overwrite the questions; give it another file.")
    with _open(kb, model=model, device=device) as base:
        report = base.evaluate(file, min_confidence=min_confidence)
    _print_fields(report.figures(), as_json)
    if errors:
        errors.write_text("".join(f"{_json(error)}\n" for error in report.errors), encoding="utf-8")


@app.command()
def train(
    file: Annotated[Path, typer.Argument(help="Questions and answers as for `eval`, or a .toml recipe.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder, or that of an interrupted run.")],
    dev: Annotated[Path | None, typer.Option(help="Questions to choose the epoch on. Default: a tenth.")] = None,
    epochs: Annotated[int | None, typer.Option()] = None,
    kb: Kb = None,
    model: Annotated[Path | None, typer.Option(help="The model to start from. Default: the shipped one.")] = None,
    device: Device = None,
) -> None:
    """Train the scorer on questions about the KB."""
    from graphqa import training

    if file.suffix.lower() != ".toml":
        recipe = training.Recipe([training.Source(file, kb, dev)])
    elif kb or dev:
        raise InputError("A recipe names its own KBs and dev files; leave out --kb and --dev.")
    else:
        recipe = training.Recipe.read(file)
    if epochs is not None:
        recipe = dataclasses.replace(recipe, epochs=epochs)
    account = training.train(recipe, out, model=model, device=device)
    _print_fields({"model": str(out), "held-out accuracy before": account["before"], "after": account["after"]}, False)


@app.command()
def browse(
    question: Annotated[str | None, typer.Argument()] = None, kb: Kb = None, model: Model = None, device: Device = None
) -> None:
    """Open Neo4j Browser on the KB, or on a question's answer, and say how to log in."""
    import webbrowser

    with _open(kb, model=model, device=device) as base:
        answer = None if question is None else base.ask(question)
        url = (answer and answer.browser_url) or base.browser_url
        if answer is not None:
            say(_printable(str(answer)))
        print(url)
        _explain_login(kb)
        if sys.stdout.isatty():
            webbrowser.open(url)


@app.command()
def start(kb: Kb = None) -> None:
    """Start a folder's Neo4j, and leave it running."""
    if not (folder := folder_of(kb)):
        raise InputError("graphqa starts and stops only a folder's server; give --kb a folder.")
    with _open(kb):
        print(folder.uri)


@app.command()
def stop(kb: Kb = None) -> None:
    """Stop a folder's Neo4j."""
    if not (folder := folder_of(kb)):
        raise InputError("graphqa starts and stops only a folder's server; give --kb a folder.")
    say(f"Stopped Neo4j for {folder.home}." if folder.stop() else f"Neo4j is not running for {folder.home}.")


@app.command()
def status(as_json: AsJson = False, kb: Kb = None) -> None:
    """Say what the KB holds and whether its server is running. The server is left as it was."""
    folder = folder_of(kb)
    fields: dict[str, Any] = {"kb": str(folder.home) if folder else kb, "running": not folder or folder.is_running}
    if folder and not folder.exists:
        counts = graphqa.Counts(0, 0, 0, 0, 0)
    else:
        with graphqa.connect(kb) as base:
            counts = base.counts()
        if folder:
            fields |= {"uri": folder.uri, "browser": folder.browser}
    _print_fields(fields | dataclasses.asdict(counts), as_json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except GraphQAError as error:
        sys.exit(f"Error: {_printable(str(error))}")
    except OSError as error:
        sys.exit(f"Error: {_printable(str(error))}; check the path, its permissions and free disk space.")


@contextlib.contextmanager
def _open(target: str | None, **options: Any) -> Iterator[graphqa.KB]:
    """Connect, and leave a folder's server running for the next command."""
    with graphqa.connect(target, **options) as base:
        folder = folder_of(target)
        newly_kept = folder is not None and folder.keep_running()
        try:
            yield base
        finally:
            if newly_kept:
                option = "" if target is None else f" --kb {shlex.quote(target)}"
                say(f"Neo4j stays running; `graphqa stop{option}` ends it.")


def _explain_login(target: str | None) -> None:
    if folder := folder_of(target):
        say(f"In Browser, log in as neo4j with the password in {folder.password_file}, then press Run.")
    else:
        say("In Browser, log in with your server's user and password, then press Run.")
        say(f"To caption the edges of rare predicates, run once:  :{SHARED_TYPE_STYLE}")


def _show(answer: Answer, with_question: bool) -> None:
    lines = [answer.question] * with_question + [f"{'  ' * with_question}{answer}"]
    if answer:
        lines += [f"  path: {answer.path}", f"  confidence: {answer.confidence:.2f}", f"  {answer.browser_url}"]
    print("\n".join(map(_printable, lines)) + "\n" * with_question)


def _print_fields(fields: dict[str, Any], as_json: bool) -> None:
    def spell(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name} {spell(item)}" for name, item in value.items())
        return f"{value:.4f}" if isinstance(value, float) else str(value)

    lines = [f"{name.replace('_', ' ')}: {spell(value)}" for name, value in fields.items() if value not in (None, {})]
    print(_json(fields) if as_json else "\n".join(map(_printable, lines)))


def _json(value: Any) -> str:
    # Some readers of JSON lines also split at these.
    return re.sub(
        "[\x7f-\x9f\u2028\u2029]", lambda char: f"\\u{ord(char[0]):04x}", json.dumps(value, ensure_ascii=False)
    )


def _printable(text: str) -> str:
    """A KB's text must not steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda char: repr(char[0])[1:-1], text)
