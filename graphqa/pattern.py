"""A graph pattern as data, and the one piece of code that turns any pattern into Cypher."""

import re
from dataclasses import dataclass
from typing import Any

ANSWER = "x"


@dataclass(frozen=True, slots=True)
class Term:
    id: int
    text: str  # as the dump spells it
    name: str  # as a person reads it


@dataclass(frozen=True, slots=True)
class Predicate:
    id: int
    text: str
    name: str
    type: str  # of its relationships in Neo4j
    gives_type: bool


@dataclass(frozen=True, slots=True)
class Edge:
    """Each end is a term, or the name of a variable."""

    subject: Term | str
    predicate: Predicate
    object: Term | str


@dataclass(frozen=True, slots=True)
class Pattern:
    """Edges in the order in which to follow them. The variable `x` is the answer."""

    edges: tuple[Edge, ...]

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(end for end in self._ends() if isinstance(end, Term)))

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(end for end in self._ends() if isinstance(end, str)))

    def triples(self) -> list[tuple[str, str, str]]:
        """As question files write a pattern."""
        return [(_spell(edge.subject), edge.predicate.text, _spell(edge.object)) for edge in self.edges]

    def __str__(self) -> str:
        def label(end: Term | str) -> str:
            return end.name if isinstance(end, Term) else f"?{end}"

        return ", ".join(f"{label(e.subject)} -[{e.predicate.name}]-> {label(e.object)}" for e in self.edges)

    def display_cypher(self, load: int | None = None) -> str:
        """A query that needs no parameters and returns the supporting facts as paths."""
        anchors = [
            f"MATCH (t{n}:Term {{id: {term.id}}})" + (f" WHERE t{n}.name = {_quote(term.name)}" * (len(term.name) < 80))
            for n, term in enumerate(self.terms, 1)
        ]
        matches = [
            self._match(n, f"fact{n} = ", f":{quote_type(edge.predicate.type)} {{p: {edge.predicate.id}}}", load)
            for n, edge in enumerate(self.edges, 1)
        ]
        facts = ", ".join(f"fact{n}" for n in range(1, len(self.edges) + 1))
        return "\n".join([*anchors, *matches, f"RETURN {facts}"])

    def binding_cypher(self, by_type: bool, limited: bool) -> tuple[str, dict[str, Any]]:
        """A query for the variables' terms, with its parameters less `load` and `limit`.

        Without `by_type` the text depends on the shape alone, so Neo4j plans it once. Hubs need the types.
        """
        lines = [f"MATCH (t{n}:Term {{id: $t{n}}})" for n in range(1, len(self.terms) + 1)]
        for n, edge in enumerate(self.edges, 1):
            type_ = f":{quote_type(edge.predicate.type)}" if by_type else ""
            # SKIP 0 keeps the planner to our order, which starts from the term with the fewest edges.
            lines += ["WITH * SKIP 0", self._match(n, "", f"{type_} {{p: $p{n}}}", "$load")]
        columns = ", ".join(f"{v}.id, coalesce({v}.term, {v}.name), {v}.name" for v in self.variables)
        lines.append(f"RETURN {columns}" + " LIMIT $limit" * limited)
        parameters = {f"t{n}": term.id for n, term in enumerate(self.terms, 1)}
        return "\n".join(lines), parameters | {f"p{n}": edge.predicate.id for n, edge in enumerate(self.edges, 1)}

    def _match(self, n: int, path: str, relationship: str, load: int | str | None) -> str:
        edge = self.edges[n - 1]
        # A walk never goes back along the edge that it came by.
        conditions = [
            f"r{n} <> r{m}"
            for m, earlier in enumerate(self.edges[: n - 1], 1)
            if earlier.predicate == edge.predicate and _shares_variable(earlier, edge)
        ]
        if load is not None:
            conditions.append(f"coalesce(r{n}.load, 0) <= {load}")
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        return f"MATCH {path}({self._node(edge.subject)})-[r{n}{relationship}]->({self._node(edge.object)}){where}"

    def _node(self, end: Term | str) -> str:
        return end if isinstance(end, str) else f"t{self.terms.index(end) + 1}"

    def _ends(self) -> list[Term | str]:
        return [end for edge in self.edges for end in (edge.subject, edge.object)]


def quote_type(relationship_type: str) -> str:
    # Cypher decodes \u0060 inside backticks, so the store gives no type a backtick or a backslash.
    if re.search(r"[`\\]", relationship_type):
        raise ValueError(f"Not a relationship type of graphqa's: {relationship_type!r}")
    return f"`{relationship_type}`"


def _quote(text: str) -> str:
    """A Cypher string. Browser cuts a link's query at & or #, even percent-encoded, and splits statements at ;."""
    escaped = re.sub(r"[\\']", r"\\\g<0>", text)
    return "'" + re.sub(r"[&#;\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda char: f"\\u{ord(char[0]):04x}", escaped) + "'"


def _spell(end: Term | str) -> str:
    return end.text if isinstance(end, Term) else f"?{end}"


def _shares_variable(one: Edge, other: Edge) -> bool:
    return any(isinstance(end, str) and end in (other.subject, other.object) for end in (one.subject, one.object))
