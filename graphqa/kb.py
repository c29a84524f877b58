"""The public API: `connect`, and the KB that it returns."""

import contextlib
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import neo4j

from graphqa import systems
from graphqa.answer import Answer, Status
from graphqa.connection import Connection, Target, open_connection
from graphqa.errors import InputError, ServerError
from graphqa.loaders import BadRow, Dump, Options, Role, SourceSummary, Triple
from graphqa.loaders.files import StrPath
from graphqa.loaders.objects import read_items
from graphqa.loaders.reading import Reading
from graphqa.model.files import Manifest, fetch_base, model_folder
from graphqa.server.jars import fetch_jars
from graphqa.server.java import find_java
from graphqa.stages.mentions import check_question, read_question
from graphqa.store.graph import Graph
from graphqa.summary import Counts, LoadSummary

if TYPE_CHECKING:
    from graphqa.evaluation.report import Report

_BATCH = 16


def connect(
    target: Target = None,
    *,
    model: StrPath | None = None,
    system: str | None = None,
    device: str | None = None,
    auth: Any = None,
    database: str | None = None,
    browser: str | None = None,
) -> "KB":
    """Open a KB.

    `target` is a folder (created, with its own Neo4j, if it is new), a `bolt://` or `neo4j://` URI, or a
    `neo4j.Driver`, which stays the caller's to close. `model` is a folder that `graphqa train` wrote, and `system`
    names one of the papers' systems. `browser` is where Neo4j Browser is, for a server that you run.
    """
    choice = systems.choose(system, model)
    return KB(open_connection(target, auth, database, browser), choice, device)


def fetch(model: StrPath | None = None) -> None:
    """Download Neo4j, Java if there is none, and the base model, so that later use needs no network."""
    fetch_jars()
    find_java()
    fetch_base(Manifest.read(model_folder(model)))


class KB:
    """A knowledge base in Neo4j. Make one with `connect`."""

    def __init__(self, connection: Connection, choice: systems.Choice, device: str | None) -> None:
        self._connection = connection
        self._choice, self._device = choice, device
        self._system: systems.System | None = None
        self._loading = threading.Lock()
        self._last_graph: Graph | None = None
        self._closer = weakref.finalize(self, connection.resources.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A folder's server stops when its last user closes, unless the command line started it."""
        self._closer()

    @property
    def driver(self) -> neo4j.Driver:
        return self._connection.database.driver

    @property
    def browser_url(self) -> str:
        """Opens Neo4j Browser on a few of the KB's facts."""
        return self._connection.browser.link()

    def counts(self) -> Counts:
        state = self._graph().state
        return Counts(state.triples, state.entities, state.predicates, state.types, state.aliases)

    def load(
        self,
        *sources: Any,
        types: Any = None,
        aliases: Any = None,
        replace: bool = False,
        encoding: str | None = None,
        columns: str | Sequence[str] | None = None,
        key: str | None = None,
        split: Mapping[str, str] | None = None,
        on_bad_row: Callable[[BadRow], None] | None = None,
    ) -> LoadSummary:
        """Add what the sources hold, or with `replace`, make it the whole KB. A load that fails changes nothing.

        A source is a path, an iterable of triples, a DataFrame, a networkx graph or a `loaders.Neo4jGraph`. A bad row
        is an error unless `on_bad_row` is given, which is then called with it. See docs/loading.md.
        """
        options = Options(encoding, columns, key, split or {}, on_bad_row)
        return self.load_dump(Dump(*sources, types=types, aliases=aliases, options=options), replace=replace)

    def load_dump(self, dump: Dump, *, replace: bool = False) -> LoadSummary:
        """`load`, for sources that are already put together."""
        self._write(dump, replace=replace, may_import=True)
        return LoadSummary(dump.summaries, self.counts())

    def add(self, triples: Iterable[Sequence[Any]]) -> Counts:
        """Add `(subject, predicate, object)` triples, and return the KB's new counts."""
        self._write(Dump(_checked_triples(triples)), replace=False, may_import=False)
        return self.counts()

    def alias(self, term: str, *names: str) -> Counts:
        """Give an entity or a predicate other names, by which it can be asked for at once."""
        if not (isinstance(term, str) and self._graph().has(term)):
            raise InputError(f"The KB has no entity or predicate {term!r}; spell it as the dump does.")
        return self.add([Triple(term, "alias", name, literal=True, role=Role.ALIAS) for name in names])

    def remove(self, triples: Iterable[Sequence[Any]]) -> Counts:
        """Remove triples, all or none, and return the KB's new counts. One that the KB lacks changes nothing."""
        from graphqa.store.removal import remove

        self._check_open()
        folder, doomed = self._connection.folder, _checked_triples(triples)
        with folder.scratch() if folder else contextlib.nullcontext():
            remove(self._connection.database, doomed)
        return self.counts()

    def export(self, file: StrPath, *, overwrite: bool = False) -> int:
        """Write the KB as .jsonl, .csv or .tsv, gzipped or not, and return the number of records."""
        from graphqa.store.export import export

        self._check_open()
        return export(self._connection.database, Path(file).expanduser(), overwrite)

    def ask(self, question: str, *, min_confidence: float | None = None) -> Answer:
        """Answer a question, or say why not. A reading less likely than `min_confidence` is not given as the answer."""
        return self.ask_many([question], min_confidence=min_confidence)[0]

    def ask_many(self, questions: Iterable[str], *, min_confidence: float | None = None) -> list[Answer]:
        """Answer questions in batches, keeping their order."""
        if isinstance(questions, str):
            raise InputError("ask_many takes a list of questions; use ask for one.")
        texts = [check_question(question) for question in questions]
        return [trace.answer for trace in self._traces(texts, _checked_confidence(min_confidence))]

    def evaluate(self, file: StrPath, *, min_confidence: float | None = None) -> "Report":
        """Score the answers to a file of labelled questions."""
        from graphqa.evaluation.questions import read_labelled
        from graphqa.evaluation.report import evaluate

        gold = read_labelled(file)
        self._graph().require_facts()
        return evaluate(gold, self._traces([row.question for row in gold], _checked_confidence(min_confidence)))

    def _write(self, dump: Dump, *, replace: bool, may_import: bool) -> None:
        from graphqa.store.loading import load

        self._check_open()
        load(self._connection.database, self._connection.folder, dump, replace=replace, may_import=may_import)

    def _traces(self, questions: list[str], min_confidence: float | None) -> Iterator[systems.Trace]:
        for start in range(0, len(questions), _BATCH):
            yield from self._answer(questions[start : start + _BATCH], min_confidence)

    def _answer(self, questions: list[str], min_confidence: float | None) -> list[systems.Trace]:
        """Answering takes several queries, so it is done again if facts went away between them."""
        while True:
            graph = self._graph()
            if not graph.state.entities:
                nothing = (systems.refusal(read_question(text)) for text in questions)
                return [
                    systems.Trace(each, Answer(each.proposal.question.text, Status.EMPTY_KB, 1.0)) for each in nothing
                ]
            with self._loading:
                self._system = self._system or systems.load(self._choice, self._device)
            try:
                traces = systems.answer(graph, self._system, questions, min_confidence, self._connection.browser)
            except (KeyError, ServerError):
                if self._graph().state.generation == graph.state.generation:
                    raise
            else:
                if self._graph().state.generation == graph.state.generation:
                    return traces

    def _graph(self) -> Graph:
        """The KB as it is now. Its caches last until a load, by this process or another."""
        self._check_open()
        state, graph = self._connection.database.state(), self._last_graph
        if graph is None or graph.state != state:
            graph = self._last_graph = Graph(self._connection.database, state)
        return graph

    def _check_open(self) -> None:
        if not self._closer.alive:
            raise InputError("This KB is closed; connect again.")


def _checked_triples(triples: Iterable[Sequence[Any]]) -> list[Triple]:
    if isinstance(triples, str) or not isinstance(triples, Iterable):
        raise InputError("Give a list of (subject, predicate, object) triples.")
    return list(read_items(Reading(SourceSummary("The triples"), Options()), triples))


def _checked_confidence(min_confidence: float | None) -> float | None:
    if min_confidence is not None and not (isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1):
        raise InputError(f"min_confidence is {min_confidence!r}; give a number from 0 to 1.")
    return min_confidence
