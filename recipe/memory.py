"""A KB in memory that answers the queries in cypher/read as Neo4j does.

The shipped model learns from thousands of small invented graphs, which would take days to load one by one.
tests/test_recipe.py holds this to Neo4j's results. Only its search is an approximation.
"""

import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphqa.loaders import Role, Triple
from graphqa.pattern import Among, Bound, Busiest, Edge, Extreme, Namesake, Pattern, Term
from graphqa.store import schema
from graphqa.store.graph import BOUNDS, Graph
from graphqa.store.values import read_value
from graphqa.text import is_unspaced, key_of, word_texts
from graphqa.units import factors_to

_COMPARE = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le, "=": operator.eq}


class MemoryGraph(Graph):
    def __init__(self, triples: Iterable[Triple]) -> None:
        triples = list(dict.fromkeys(triples))
        stated = [triple for triple in triples if triple.role in (Role.FACT, Role.TYPE)]
        tally = Counter((triple.predicate, triple.role is Role.FACT) for triple in stated)
        self.numbers = {key: n for n, key in enumerate(sorted(tally, key=lambda key: (-tally[key], key)))}
        self._rows, self._predicates_by_key = [], defaultdict(list)
        for (text, is_fact), n in self.numbers.items():
            name = schema.predicate_name(text)
            self._rows.append((n, text, name, schema.relationship_type(n, name), not is_fact))
            self._predicates_by_key[schema.predicate_key(name)].append(n)
        self.terms: dict[int, Term] = {}
        self._literals, self._keys, self._by_key = set(), {}, defaultdict(lambda: defaultdict(list))
        self._edges: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for triple in triples:
            self._add(triple)
        self._degree = Counter({n: sum(map(len, steps.values())) for n, steps in self._edges.items()})
        self._steps = defaultdict(list, {n: sorted(steps) for n, steps in self._edges.items()})
        self._postings = defaultdict(list)
        for key in self._by_key:
            for token in _tokens(key):
                self._postings[token].append(key)
        self._spelled = [token for token in self._postings if not is_unspaced(token)]
        predicates = sum(is_fact for _, is_fact in tally)
        state = schema.State(
            load=0, triples=len(stated), entities=len(self.terms), predicates=predicates, next_predicate=len(tally)
        )
        super().__init__(None, state)

    def _add(self, triple: Triple) -> None:
        subject = self._term(triple.subject)
        if triple.role in (Role.NAME, Role.ALIAS):
            if key := key_of(triple.object):
                self._by_key[key][subject].append((triple.role is Role.NAME, triple.rank or None, triple.object))
            if triple.role is Role.NAME:
                self.terms[subject] = Term(subject, triple.subject, triple.object)
        else:
            target, step = self._term(*triple[2:6]), 2 * self.numbers[triple.predicate, triple.role is Role.FACT]
            self._edges[subject].setdefault(step, []).append(target)
            self._edges[target].setdefault(step + 1, []).append(subject)

    def _term(self, text: str, literal: bool = False, language: str = "", datatype: str = "") -> int:
        number = schema.term_id(text, literal, language, datatype)
        if number not in self.terms:
            name, key = (text, key_of(text)) if literal else schema.entity_name_and_key(text)
            self.terms[number], self._keys[number] = Term(number, text, name), key
            self._literals.update([number] * literal)
            if key:
                self._by_key[key][number].append((True, None, name))
        return number

    def _read(self, name: str, predicate=None, **parameters):
        return list(getattr(self, f"_query_{name}")(**parameters))

    def _query_predicates(self, ids):
        return (self._rows[n] for n in ids)

    def _query_named_predicates(self, keys):
        return ((n,) for key in keys for n in self._predicates_by_key.get(key, ()))

    def _query_renamed_predicates(self, rows):
        keys = ((term, (self.terms[term].text, True)) for _, term in rows)
        return ((term, self.numbers[key]) for term, key in keys if key in self.numbers)

    def _query_link(self, keys, words, named_steps, scanned, kept):
        for key in filter(self._by_key.__contains__, keys):
            rows = []
            for n, ways in self._by_key[key].items():
                by_name, ranks, spellings = zip(*ways, strict=True)
                term, named = self.terms[n], sum(step in self._edges[n] for step in named_steps)
                rank, degree = min(filter(None, ranks), default=None), self._degree[n]
                order = -sum(word in term.text for word in words) - bool(named), -degree, rank or 1e9, n
                row = key, n, term.text, term.name, n in self._literals, any(by_name), rank, [*spellings], degree, named
                rows.append((order, row))
            yield from (row for _, row in sorted(rows)[:kept])

    def _query_search(self, search, limit):
        scores = Counter()
        for clause in search.split():
            near = (
                process.extract(clause[:-2], self._spelled, scorer=OSA.distance, score_cutoff=1)
                if "~" in clause
                else ()
            )
            for token in [word for word, _, _ in near] or [clause]:
                keys = self._postings.get(token, ())
                scores.update({key: len(keys) ** -0.2 / (len(key) + 8) ** 0.5 for key in keys[:1000]})
        return ((key,) for key, _ in scores.most_common(limit))

    def _query_neighbourhood(self, ids, named_steps, edges, first_steps, tail_steps):
        for n in filter(self.terms.__contains__, ids):
            reached = defaultdict(list)
            for way in (0, 1):
                for step, tail in itertools.islice((edge for edge in self._around(n) if edge[0] % 2 == way), edges):
                    reached[step].append(tail)
            samples = [[step, *self._sample(tails, named_steps)] for step, tails in reached.items()]
            yield n, self._summary(n, first_steps, named_steps), samples

    def _query_meetings(self, pairs, named_steps, edges, met, first_steps, tail_steps):
        arms = defaultdict(set)
        for a, b, is_small in pairs:
            meetings = (
                (x, first, back ^ 1)
                for first, x in itertools.islice(self._around(a), edges)
                if is_small or self._degree[x] <= edges
                for back, ends in self._edges[x].items()
                if back ^ 1 in self._edges[b] and b in ends
            )
            for x, first, second in itertools.islice(meetings, met):
                arms[x] |= {(a, first), (b, second)}
        groups = defaultdict(list)
        for x, own in arms.items():
            groups[tuple(sorted(own))].append(x)
        for own, nodes in groups.items():
            count, degree, _, summaries = self._sample(nodes, named_steps)
            yield own, count, degree, summaries[:20]

    def _query_adjacent(self, pairs):
        return ((a, b) for a, b in pairs if any(b in ends for ends in self._edges[a].values()))

    def _query_ends(self, ids, edges, namesakes, first_steps, tail_steps):
        for n in ids:
            outgoing = itertools.islice((edge for edge in self._around(n) if edge[0] % 2 == 0), edges)
            values = ((step, read_value(self.terms[end].text)) for step, end in outgoing)
            measures = {(step, value.unit) for step, value in values if value.number is not None or value.date}
            named = [] if any(step % 2 == 0 for step in self._steps[n]) else self._namesakes(n)[1 : namesakes + 1]
            yield n, self._steps[n][:first_steps], measures, [self._steps[other][:tail_steps] for other in named]

    def _query_tail_relations(self, id, step, named_steps, scanned, edges, first_steps, tail_steps):
        yield [[step, *self._sample(self._edges[id][step][:edges], named_steps)]]

    def _query_profile(self, p, edges):
        for s, o in itertools.islice(self._facts(p, None, None), edges):
            yield self.terms[o].text, len(self._edges[s][2 * p]), len(self._edges[o][2 * p + 1])

    def _around(self, n: int) -> Iterator[tuple[int, int]]:
        return ((step, end) for step, ends in self._edges[n].items() for end in ends)

    def _namesakes(self, n: int) -> list[int]:
        others = set(self._by_key.get(self._keys[n], ())) - {n}
        return [n, *sorted(others, key=lambda other: (-self._degree[other], other))]

    def _summary(self, n: int, size: int, named) -> list[int]:
        steps = self._steps[n]
        return steps if len(steps) <= size else steps[:size] + [step for step in named if step in steps[size:]]

    def _sample(self, nodes: list[int], named):
        summaries = dict.fromkeys(tuple(self._summary(n, BOUNDS["tail_steps"], named)) for n in nodes)
        repeats = any(self._degree[n] > len(self._steps[n]) for n in nodes)
        return len(nodes), max(self._degree[n] for n in nodes), repeats, list(summaries)

    def bindings(self, pattern: Pattern, by_type: bool, limit: int | None = None) -> list[dict[str, Term]]:
        rows = iter([{}])
        for n in range(len(pattern.clauses)):
            rows = self._apply(pattern, n, rows)
        variables = pattern.variables
        return [{name: self.terms[row[name]] for name in variables} for row in itertools.islice(rows, limit)]

    def _apply(self, pattern: Pattern, n: int, rows: Iterator[dict]) -> Iterator[dict]:
        """A row has a node for each variable, and under its place, the fact of each edge."""
        match clause := pattern.clauses[n]:
            case Edge(subject, predicate, target):
                earlier = pattern.returns(n)
                for row in rows:
                    ends = (end.id if isinstance(end, Term) else row.get(end) for end in (subject, target))
                    for fact in self._facts(predicate.id, *ends):
                        if all(row[m] != fact for m in earlier):
                            yield row | {subject: fact[0], target: fact[1], n: fact}
            case Among(variable, terms):
                yield from (row | {variable: t.id} for row in rows for t in terms if row.get(variable, t.id) == t.id)
            case Namesake(value, entity, step):
                for row in rows:
                    yield from [row | {entity: e} for e in self._namesakes(row[value]) if step in self._edges[e]][:1]
            case Bound():
                yield from (row for row in rows if self._is_within(row, clause))
            case Extreme(variable, greatest, unit):
                yield from _best([(self._magnitude(row[variable], unit), row) for row in rows], greatest)
            case Busiest(variable, greatest, edge):
                step = 2 * edge.predicate.id + (edge.object == variable)
                rows = rows if n else ({variable: node} for node in self.terms)
                yield from _best([(len(self._edges[r[variable]].get(step, ())) or None, r) for r in rows], greatest)

    def _facts(self, predicate: int, subject: int | None, target: int | None) -> Iterator[tuple[int, int]]:
        step = 2 * predicate
        if subject is None and target is not None:
            return ((end, target) for end in self._edges[target].get(step + 1, ()))
        subjects = self.terms if subject is None else [subject]
        return ((s, end) for s in subjects for end in self._edges[s].get(step, ()) if target in (None, end))

    def _number(self, n: int, unit: str | None) -> float | None:
        value = read_value(self.terms[n].text)
        return value.number and round(value.number * factors_to(unit).get(value.unit, 1), 9)

    def _magnitude(self, n: int, unit: str | None) -> float | None:
        date = read_value(self.terms[n].text).date
        return date.year + (date.timetuple().tm_yday - 1) / 366 if date else self._number(n, unit)

    def _is_within(self, row: dict, bound: Bound) -> bool:
        node, compare = row[bound.variable], _COMPARE[bound.comparison]
        if isinstance(bound.limit, str):
            values = self._magnitude(node, bound.unit), self._magnitude(row[bound.limit], bound.unit)
            return None not in values and compare(*values)
        date = read_value(self.terms[node].text).date
        value, limits = (date, bound.limit.dates) if date else (self._number(node, bound.unit), bound.limit.numbers)
        if value is None or limits is None:
            return False
        if bound.comparison == "=":
            return limits[0] <= value <= limits[1]
        return compare(value, limits[bound.comparison in (">", "<=")])


def _best(measured: list[tuple[float | None, dict]], greatest: bool) -> list[dict]:
    values = [value for value, _ in measured if value is not None]
    best = (max if greatest else min)(values, default=0)
    return [row for value, row in measured if value == best]


def _tokens(key: str) -> set[str]:
    words = word_texts(key)
    pairs = {a + b for a, b in itertools.pairwise(words) if is_unspaced(a) and is_unspaced(b)}
    return pairs | {word for word in words if not is_unspaced(word)}
