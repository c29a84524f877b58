"""Read questions with their gold answers, from JSONL or from the files of CCKS, NLPCC 2016 or SimpleQuestions."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from graphqa.errors import InputError
from graphqa.loaders import freebase
from graphqa.loaders.files import StrPath
from graphqa.loaders.lines import Line, bad_row, read_lines
from graphqa.stages.mentions import check_question

Triples = frozenset[tuple[str, str, str]]

_CCKS_QUESTION = re.compile(r"q\d+\s*[:：]?", re.IGNORECASE)
_NLPCC_LINE = re.compile(r"<(question|triple|answer) id=\d+>\s*(.*)")
_SPARQL_TERM = re.compile(r'<[^>]*>|"[^"]*"|\?\w+|[A-Za-z]+')


@dataclass(frozen=True, slots=True)
class Labelled:
    question: str
    answers: frozenset[str]
    pattern: Triples | None = None  # as `canonical` leaves it
    kind: str | None = None

    @property
    def terms(self) -> set[str]:
        """What the gold pattern starts from."""
        return {end for s, _, o in self.pattern or () for end in (s, o) if not _is_variable(end)}


def canonical(triples: list[tuple[str, str, str]], answer: str = "?x") -> Triples:
    """Name the answer `?x`, and other variables `?y1`, `?y2`… as they occur, from the edges that have a term."""
    names = {answer: "?x"}
    triples = sorted(triples, key=lambda triple: _is_variable(triple[0]) and _is_variable(triple[2]))

    def rename(term: str) -> str:
        return names.setdefault(term, f"?y{len(names)}") if _is_variable(term) else term

    return frozenset((rename(s), rename(p), rename(o)) for s, p, o in triples)


def read_labelled(file: StrPath) -> list[Labelled]:
    lines = filled_lines(file)
    if lines[0][1].startswith("{"):
        return [_from_json(file, number, text) for number, text in lines]
    if _NLPCC_LINE.match(lines[0][1]):
        return list(_from_nlpcc(file, lines))
    if lines[0][1].startswith(freebase.PREFIX):
        return [_from_simple_questions(file, number, text) for number, text in lines]
    return list(_from_ccks(file, lines))


def is_nlpcc(file: StrPath) -> bool:
    return _NLPCC_LINE.match(filled_lines(file)[0][1]) is not None


def read_questions(file: StrPath) -> list[str]:
    """A question a line, or JSONL."""
    lines = filled_lines(file)
    is_json = lines[0][1].startswith("{")
    return [_checked(file, n, json_object(file, n, text).get("question") if is_json else text) for n, text in lines]


def _is_variable(term: str) -> bool:
    return re.fullmatch(r"\?\w+", term, re.ASCII) is not None


def filled_lines(file: StrPath) -> list[Line]:
    if not (lines := [(number, text.strip()) for number, text in read_lines(file) if text.strip()]):
        raise InputError(f"{file} is empty; check that it is the right file.")
    return lines


def _checked(file: StrPath, number: int, question: Any) -> str:
    if question is None:
        raise bad_row(file, number, 'it has no "question"')
    try:
        return check_question(question)
    except InputError as error:
        raise InputError(f"{file}, line {number}: {error}") from error


def json_object(file: StrPath, number: int, text: str) -> dict[str, Any]:
    try:
        row = json.loads(text, parse_int=str, parse_float=str)  # answers are terms, so 1.50 stays as written
    except ValueError:
        row = None
    if not isinstance(row, dict):
        raise bad_row(file, number, "expected one JSON object")
    return row


def _from_json(file: StrPath, number: int, text: str) -> Labelled:
    row = json_object(file, number, text)
    answers, pattern = row.get("answers"), row.get("pattern")
    if not (isinstance(answers, list) and all(isinstance(answer, str | bool) for answer in answers)):
        raise bad_row(file, number, '"answers" must be a list of strings')
    if pattern and not (isinstance(pattern, list) and all(map(_is_triple, pattern))):
        raise bad_row(file, number, '"pattern" must be a list of [subject, predicate, object]')
    return Labelled(
        _checked(file, number, row.get("question")),
        frozenset(json.dumps(answer) if isinstance(answer, bool) else answer for answer in answers),
        canonical(pattern) if pattern else None,
        None if row.get("kind") is None else str(row["kind"]),
    )


def _is_triple(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 3 and all(isinstance(term, str) for term in value)


def _from_ccks(file: StrPath, lines: list[Line]) -> Iterator[Labelled]:
    """Blocks of `q1:question`, a SPARQL query, and answers separated by tabs."""
    starts = [n for n, (_, text) in enumerate(lines) if _CCKS_QUESTION.match(text)]
    if starts[:1] != [0]:
        raise bad_row(file, lines[0][0], 'expected a JSON object or a CCKS question ("q1:…")')
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        (number, question), *rest = lines[start:end]
        if not 1 <= len(rest) <= 2 or "{" not in rest[0][1]:
            raise bad_row(file, number, "a CCKS question must be followed by its query and its answers")
        answers = [_bare(answer.strip()) for _, text in rest[1:] for answer in text.split("\t") if answer.strip()]
        question = _checked(file, number, _CCKS_QUESTION.sub("", question, count=1))
        yield Labelled(question, frozenset(answers), _sparql_pattern(rest[0][1]))


def _from_nlpcc(file: StrPath, lines: list[Line]) -> Iterator[Labelled]:
    """Blocks of a question, its triple where the file has those, and its answers."""
    question, pattern = "", None
    for number, text in lines:
        if not (line := _NLPCC_LINE.match(text)):
            if text.strip("="):
                raise bad_row(file, number, "expected <question id=…>, <triple id=…> or <answer id=…>")
        elif line[1] == "question":
            question, pattern = line[2], None
        elif line[1] == "triple":
            subject, predicate, *_ = [*(cell.strip() for cell in line[2].split("|||")), ""]
            pattern = canonical([(subject, predicate, "?x")]) if subject and predicate else None
        elif question:
            yield Labelled(_checked(file, number, question), frozenset(filter(None, line[2].split("\t"))), pattern)


def _from_simple_questions(file: StrPath, number: int, text: str) -> Labelled:
    if len(cells := text.split("\t", 3)) != 4:
        raise bad_row(file, number, "expected a subject, a relation, an object and a question, separated by tabs")
    return Labelled(_checked(file, number, cells[3]), frozenset(cells[2:3]), canonical([(cells[0], cells[1], "?x")]))


def _sparql_pattern(query: str) -> Triples | None:
    """None where the query is more than triples, as with FILTER or UNION."""
    head, _, body = query.partition("{")
    terms, answer = _SPARQL_TERM.findall(body), re.search(r"\?\w+", head)
    if not (answer and terms) or len(terms) % 3 or any(term[0].isalpha() for term in terms):
        return None
    bare = [_bare(term) for term in terms]
    return canonical(list(zip(bare[::3], bare[1::3], bare[2::3], strict=True)), answer[0])


def _bare(term: str) -> str:
    return term[1:-1] if len(term) > 1 and term[0] + term[-1] in ("<>", '""') else term
