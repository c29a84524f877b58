"""Write staged tables as files for Neo4j's bulk importer."""

from graphqa.progress import step
from graphqa.store.schema import FORMAT, SHARED_TYPE, State
from graphqa.store.staging import Staging

# Nodes are numbered in the order of these files, as `--id-type=actual` needs.
_NODES = {
    "terms": """
        SELECT node ":ID", if(literal, 'Term;Literal', 'Term') ":LABEL", id "id:long", name, term, key, language,
            name_rank "name_rank:int",
            datatype, number "number:double", unit, date "date:date", precision,
            array_to_string(steps, ';') "steps:int[]"
        FROM term ORDER BY node""",
    "aliases": """
        SELECT $first + row_number() OVER () - 1 ":ID",
            if(alias.key = reading.key, 'Alias', 'Alias;Searched') ":LABEL", alias.key, text, language,
            is_name "is_name:boolean", rank "rank:int", id "of:long"
        FROM alias JOIN reading USING (node)""",
    "predicates": """
        SELECT $first + id ":ID", 'Predicate' ":LABEL", id "id:int", digest "digest:long", term, name, key, type,
            is_fact "is_fact:boolean", gives_type "gives_type:boolean", holder "holder:long", facts "facts:long"
        FROM predicate JOIN tally USING (id) ORDER BY id""",
    "state": f"""
        SELECT $first ":ID", 'GraphQA' ":LABEL", 0 "id:int", {FORMAT} "format:int", -1 "load:int", 0 "writing:int",
            true "needs_sweep:boolean" """,
}
_FACTS = f"""
    SELECT subject ":START_ID", object ":END_ID", type ":TYPE", p "p:int",
        if(type = '{SHARED_TYPE}', name, NULL) "name"
    FROM fact JOIN predicate ON id = p ORDER BY subject, p, object"""
_TEXTS = "(SELECT term AS text FROM node UNION ALL SELECT text FROM alias UNION ALL SELECT term FROM predicate)"


def write_import_files(staging: Staging) -> list[str]:
    """Return the importer's arguments, with paths relative to the scratch folder."""
    first = 0
    with step("Writing files to import"):
        for name, select in _NODES.items():
            first += _copy(staging, select.replace("$first", str(first)), name)
        _copy(staging, _FACTS, "facts")
    longest, multiline = staging.sql.execute(
        rf"SELECT max(strlen(text)), bool_or(regexp_matches(text, '[\r\n]')) FROM {_TEXTS}"
    ).fetchall()[0]
    return [
        *(f"--nodes={name}.csv" for name in _NODES),
        "--relationships=facts.csv",
        "--id-type=actual",
        f"--multiline-fields={str(multiline).lower()}",
        f"--read-buffer-size={max(4 * 2**20, 6 * longest)}",
    ]


def imported_counts(staging: Staging) -> State:
    return State(
        triples=staging.count("fact JOIN predicate ON id = p WHERE is_fact"),
        types=staging.count("fact JOIN predicate ON id = p WHERE NOT is_fact"),
        entities=staging.count("entity"),
        aliases=staging.count("alias"),
        predicates=staging.count("predicate WHERE is_fact"),
        next_predicate=staging.count("predicate"),
    )


def store_bytes(staging: Staging) -> int:
    """Roughly what the staged graph takes in Neo4j, with its indexes."""
    text = staging.sql.execute(f"SELECT sum(strlen(text)) FROM {_TEXTS}").fetchall()[0][0]
    return int(2 * text + 250 * (staging.count("node") + staging.count("alias")) + 100 * staging.count("fact"))


def _copy(staging: Staging, select: str, name: str) -> int:
    path = str(staging.scratch / f"{name}.csv").replace("'", "''")
    return int(staging.sql.execute(f"COPY ({select}) TO '{path}' (FORCE_QUOTE *)").fetchall()[0][0])
