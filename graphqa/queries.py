"""The one piece of code that turns any pattern into Cypher."""

import re
from dataclasses import dataclass
from typing import Any

from graphqa.pattern import Among, Amount, Bound, Busiest, Edge, Extreme, Namesake, Pattern, Term
from graphqa.units import factors_to

_NAMESAKE = """CALL ({value}) {{
  CALL ({value}) {{
    RETURN {value} AS named
    UNION MATCH (named:Term {{key: {value}.key}}) RETURN named
    UNION MATCH (alias:Alias {{key: {value}.key}}) MATCH (named:Term {{id: alias.of}}) RETURN named
  }}
  WITH named WHERE {step} IN {steps}
  RETURN named AS {entity} ORDER BY named = {value} DESC, COUNT {{ (named)--() }} DESC, named.id LIMIT 1
}}"""


def display_cypher(pattern: Pattern, load: int | None = None) -> str:
    """A query that needs no parameters and returns the supporting facts as paths."""
    lines = _Writer(pattern, None, True, load).lines(len(pattern.clauses))
    facts = ", ".join(f"fact{n}" for n, clause in enumerate(pattern.clauses, 1) if isinstance(clause, Edge))
    return "\n".join([*lines, f"RETURN {facts}"])


def binding_cypher(pattern: Pattern, by_type: bool, limited: bool) -> tuple[str, dict[str, Any]]:
    """A query for the variables' terms, with its parameters less `load` and `limit`.

    Without `by_type` the text depends on the shape alone, so Neo4j plans it once. Hubs need the types.
    """
    parameters: dict[str, Any] = {}
    lines = _Writer(pattern, parameters, by_type, "$load").lines(len(pattern.clauses))
    columns = ", ".join(f"{v}.id, coalesce({v}.term, {v}.name), {v}.name" for v in pattern.variables)
    return "\n".join([*lines, f"RETURN {columns}" + " LIMIT $limit" * limited]), parameters


def quote_type(relationship_type: str) -> str:
    # Cypher decodes \u0060 inside backticks, so the store gives no type a backtick or a backslash.
    if re.search(r"[`\\]", relationship_type):
        raise ValueError(f"Not a relationship type of graphqa's: {relationship_type!r}")
    return f"`{relationship_type}`"


@dataclass(frozen=True)
class _Writer:
    pattern: Pattern
    parameters: dict[str, Any] | None  # to fill; without it the query is for people, and holds its own values
    by_type: bool
    load: int | str | None  # the last one that may be seen

    def lines(self, count: int) -> list[str]:
        """The first `count` clauses. An extreme is found by a pass of its own, so no query holds its matches."""
        clauses, lines = self.pattern.clauses[:count], []
        for n, clause in enumerate(clauses):
            if isinstance(clause, Extreme | Busiest):
                best = f"{'max' if clause.greatest else 'min'}({self._measure(clause)})"
                lines += [f"CALL () {{ {' '.join([*self.lines(n), *self._start(n)])} RETURN {best} AS best{n + 1} }}"]
        lines += map(self._anchor, Pattern(clauses).terms)
        for n in range(count):
            # SKIP 0 keeps the planner to our order, which starts from the term with the fewest edges.
            lines += ["WITH * SKIP 0"] * bool(lines and self.parameters is not None)
            lines += [*self._start(n), self._clause(n)]
        return lines

    def _start(self, n: int) -> list[str]:
        """A pattern that opens with a `Busiest` is about everything that has such an edge."""
        clause = self.pattern.clauses[n]
        if n or not isinstance(clause, Busiest):
            return []
        return [f"CALL () {{ MATCH {self._like(clause)} RETURN DISTINCT {clause.variable} }}"]

    def _clause(self, n: int) -> str:
        match clause := self.pattern.clauses[n]:
            case Edge(subject, _, target):
                name, path = f"r{n + 1}", f"fact{n + 1} = " * (self.parameters is None)
                where = _where([f"{name} <> r{m + 1}" for m in self.pattern.returns(n)] + self._visible(name))
                return f"MATCH {path}({self._node(subject)})-{self._edge(clause, name)}->({self._node(target)}){where}"
            case Among(variable, terms):
                nodes = f"[{', '.join(map(self._node, terms))}]"
                return f"WITH * WHERE {variable} IN {nodes}" if n else f"UNWIND {nodes} AS {variable}"
            case Namesake(value, entity, step):
                staged = f"CASE WHEN named.staged <= {self.load} THEN named.staged_steps ELSE named.steps END"
                steps = "named.steps" if self.load is None else staged
                return _NAMESAKE.format(value=value, entity=entity, step=self._value(f"s{n}", step), steps=steps)
            case Bound(variable, comparison, str(other), unit):
                return f"WITH * WHERE {_magnitude(variable, unit)} {comparison} {_magnitude(other, unit)}"
            case Bound(variable, comparison, Amount(numbers, dates), unit):
                tests = [_within(_number(variable, unit), comparison, *map(repr, numbers))]
                tests += [_within(f"{variable}.date", comparison, *(f"date('{d}')" for d in dates))] if dates else []
                return f"WITH * WHERE {' OR '.join(tests)}"
        assert isinstance(clause, Extreme | Busiest)
        return f"WITH * WHERE {self._measure(clause)} = best{n + 1}"

    def _measure(self, clause: Extreme | Busiest) -> str:
        if isinstance(clause, Extreme):
            return _magnitude(clause.variable, clause.unit)
        return f"nullIf(COUNT {{ MATCH {self._like(clause)} }}, 0)"

    def _like(self, clause: Busiest) -> str:
        ends = [end if end == clause.variable else "" for end in (clause.edge.subject, clause.edge.object)]
        return f"({ends[0]})-{self._edge(clause.edge, 'r')}->({ends[1]}){_where(self._visible('r'))}"

    def _edge(self, edge: Edge, name: str) -> str:
        type_ = f":{quote_type(edge.predicate.type)}" if self.by_type else ""
        return f"[{name}{type_} {{p: {self._value(f'p{self.pattern.clauses.index(edge)}', edge.predicate.id)}}}]"

    def _anchor(self, term: Term) -> str:
        node = self._node(term)
        named = f" WHERE {node}.name = {_quote(term.name)}" * (self.parameters is None and len(term.name) < 80)
        return f"MATCH ({node}:Term {{id: {self._value(node, term.id)}}}){named}"

    def _visible(self, relationship: str) -> list[str]:
        return [] if self.load is None else [f"coalesce({relationship}.load, 0) <= {self.load}"]

    def _node(self, end: Term | str) -> str:
        return end if isinstance(end, str) else f"t{self.pattern.terms.index(end) + 1}"

    def _value(self, name: str, value: int) -> str:
        if self.parameters is None:
            return str(value)
        self.parameters[name] = value
        return f"${name}"


def _where(conditions: list[str]) -> str:
    return f" WHERE {' AND '.join(conditions)}" if conditions else ""


def _within(value: str, comparison: str, low: str, high: str) -> str:
    if comparison == "=":
        return f"{low} <= {value} <= {high}"
    return f"{value} {comparison} {low if comparison in ('<', '>=') else high}"


def _number(variable: str, unit: str | None) -> str:
    if not (factors := factors_to(unit)):
        return f"{variable}.number"
    table = ", ".join(f"`{name}`: {factor!r}" for name, factor in factors.items())
    return f"round({variable}.number * coalesce({{{table}}}[{variable}.unit], 1), 9)"


def _magnitude(variable: str, unit: str | None) -> str:
    """A date counts in years, so that it can be compared with a year that is stored as a number."""
    return f"coalesce({_number(variable, unit)}, {variable}.date.year + ({variable}.date.ordinalDay - 1) / 366.0)"


def _quote(text: str) -> str:
    """A Cypher string. Browser cuts a link's query at & or #, even percent-encoded, and splits statements at ;."""
    escaped = re.sub(r"[\\']", r"\\\g<0>", text)
    return "'" + re.sub(r"[&#;\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda char: f"\\u{ord(char[0]):04x}", escaped) + "'"
