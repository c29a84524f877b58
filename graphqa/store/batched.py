"""Write staged tables through transactions. Readers see none of it until the load commits."""

from collections import Counter

from graphqa.cypher import query
from graphqa.errors import StoreError
from graphqa.progress import track
from graphqa.store.database import Database
from graphqa.store.schema import SHARED_TYPE, State
from graphqa.store.staging import ID_CLASH, Staging

_BATCH = 5_000
_PREDICATES = "SELECT struct_pack(id, digest, term, name, key, type, gives_type) FROM predicate WHERE is_new"
_TERMS = """
    SELECT struct_pack(literal, plain_name, properties :=
        struct_pack(id, name, term, key, language, datatype, number, unit, date, precision, steps))
    FROM term"""
_ALIASES = """
    SELECT struct_pack(key := alias.key, text, language, is_name, rank, "of" := id)
    FROM alias JOIN reading USING (node)"""
_FACTS = f"""
    SELECT s.id, o.id, p, type, if(type = '{SHARED_TYPE}', name, NULL) FROM fact JOIN predicate ON predicate.id = p
    JOIN reading s ON s.node = subject JOIN reading o ON o.node = object WHERE gives_type = $gives_type
    ORDER BY subject, p, object"""


def write_batches(database: Database, staging: Staging, load: int) -> State:
    """Return the counts of what was new."""

    def write(what: str, statement: str, select: str) -> int:
        counts: Counter[str] = Counter()
        for batch in track(staging.batches(select, _BATCH), f"Writing {what}"):
            rows = [row[0] for row in batch] if len(batch[0]) == 1 else batch
            counts.update(database.write(query(f"write/{statement}"), rows=rows, stamp=load or None)[0].data())
            if counts["clashes"]:
                raise StoreError(ID_CLASH)
        return counts["created"]

    write("predicates", "predicates", _PREDICATES)
    return State(
        entities=write("terms", "terms" if load else "first_terms", _TERMS),
        triples=write("facts", "facts", _FACTS.replace("$gives_type", "false")),
        types=write("types", "facts", _FACTS.replace("$gives_type", "true")),
        aliases=write("aliases", "aliases", _ALIASES),
    )
