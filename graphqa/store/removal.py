"""Remove facts, and whatever only they kept in the KB, in one transaction."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from graphqa.cypher import query
from graphqa.loaders import Role, Triple
from graphqa.loaders.naming import NAMING_PREDICATES, names_in
from graphqa.store import schema, writing
from graphqa.store.database import Database


def remove(database: Database, triples: Sequence[Triple]) -> None:
    """A triple with no language or datatype matches any object with that text."""
    if database.state().load < 0:
        return
    with writing.sole_writer(database) as state, database.transaction(commit=True) as transaction:

        def run(name: str, **parameters: Any) -> list[dict[str, Any]]:
            return transaction.run(query(f"write/{name}"), parameters).data()

        def id_of(entity: str) -> int:
            return schema.term_id(entity) ^ state.salt

        groups = defaultdict(list)
        for triple in triples:
            if triple.role in (Role.FACT, Role.TYPE):
                target = schema.term_id(triple.object, True, triple.language, triple.datatype) ^ state.salt
                is_exact = triple.language or triple.datatype
                digest = schema.predicate_digest(triple.predicate, triple.role is Role.FACT)
                groups[id_of(triple.subject), digest].append(target if is_exact else triple.object)
        edges = run("remove_facts", rows=[[*key, objects] for key, objects in groups.items()])
        run(
            "drop_steps", rows=list({(e[end], e["p"], end == "object") for e in edges for end in ("subject", "object")})
        )

        def facts(rows: list[dict[str, Any]]) -> list[Triple]:
            return [Triple(*row["fact"]) for row in rows if row["is_fact"]]

        # A name stays while another fact still states it.
        implied, naming = names_in(facts(edges)), [schema.predicate_digest(term, True) for term in NAMING_PREDICATES]
        still = run("facts_about", ids=list({id_of(name.subject) for name in implied}), predicates=naming)
        kept = {_alias_row(name, id_of(name.subject)) for name in names_in(facts(still))}
        given = [triple for triple in triples if triple.role in (Role.NAME, Role.ALIAS)]
        rows = {_alias_row(name, id_of(name.subject)) for name in implied} - kept
        aliases = run("remove_aliases", rows=list(rows | {_alias_row(name, id_of(name.subject)) for name in given}))

        unnamed = run("names_left", ids=list({alias["of"] for alias in aliases if alias["is_name"]}))
        run("rename", rows=[_best_name(**row) for row in unnamed])
        touched = {edge[end] for edge in edges for end in ("subject", "object")} | {alias["of"] for alias in aliases}
        entities = run("remove_unused_terms", ids=list(touched))[0]["entities"]
        predicates = run("lower_tallies", ids=[edge["p"] for edge in edges])[0]["predicates"]
        if edges or aliases:
            removed = sum(edge["is_fact"] for edge in edges)
            changes = {
                "version": uuid.uuid4().hex,
                "generation": uuid.uuid4().hex,
                "triples": state.triples - removed,
                "types": state.types - (len(edges) - removed),
                "aliases": state.aliases - len(aliases),
                "entities": state.entities - entities,
                "predicates": state.predicates - predicates,
            }
            run("set_state", changes=changes)


def _alias_row(name: Triple, entity: int) -> tuple[int, str, str, bool]:
    return entity, name.object, name.language, name.role is Role.NAME


def _best_name(id: int, term: str, name: str, names: list[list[str]]) -> dict[str, Any]:
    ranked = sorted((schema.name_rank(language), text != name, text) for text, language in names)
    rank, _, name = ranked[0] if ranked else (None, None, schema.entity_name_and_key(term)[0])
    label = name if ranked else schema.predicate_name(term)
    return {"id": id, "term": term, "name": name, "rank": rank, "label": label, "key": schema.predicate_key(label)}
