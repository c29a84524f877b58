"""Real dumps and the W3C suites, from the folder that GRAPHQA_DATA names. They are not in the repository."""

import csv
import os
from pathlib import Path

import pyoxigraph
import pytest
import rdflib

from graphqa import InputError
from graphqa.loaders import Options, Role, SourceSummary, rdf, read_triples
from graphqa.loaders.files import file_at
from graphqa.loaders.reading import Reading

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("GRAPHQA_DATA", ROOT.parent / "shared" / "data"))
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="GRAPHQA_DATA names no folder")


def facts(name, **options):
    return {triple for triple in read_triples(DATA / name, **options) if triple.role is Role.FACT}


def lines(name):
    return (DATA / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    "name",
    "Q42.ttl small_dump_chunk.ttl dbpedia-data.nt dbpedia-dataset.nt fb-rdf-10k-head.nt redirects.nt "
    "ntriples_cndbpedia_onepiece.nt truthy-dump-entities.nt".split(),
)
def test_rdf_counts_match_another_parsers(name, monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    assert len(facts(f"formats/{name}")) == len(rdflib.Graph().parse(DATA / "formats" / name))


@pytest.mark.parametrize(
    ("name", "separator", "skipped"),
    [
        ("formats/attributes.csv", ",", 1),
        ("formats/ownthink_v2.head.csv", ",", 1),
        ("formats/nlpcc-iccpol-2016.kbqa.kb", "|||", 0),
        ("formats/pkubase-triples.head.txt", "\t", 0),
        ("kgclue/Knowledge.txt", "\t", 0),
        ("metaqa/kb.txt", "|", 0),
    ],
)
def test_triple_counts_match_a_plain_split(name, separator, skipped):
    rows = {tuple(cell.strip() for cell in line.split(separator)) for line in lines(name)[skipped:]}
    assert len(facts(name)) == len({row for row in rows if len(row) == 3 and all(row)})


def test_a_real_table_matches_the_csv_module():
    with (DATA / "formats/disease.csv").open(encoding="gb18030", newline="") as file:
        _, *rows = csv.reader(file)
    cells = {(row[0].strip(), n, cell.strip()) for row in rows for n, cell in enumerate(row) if n and cell.strip()}
    assert len(facts("formats/disease.csv")) == len(cells)


def test_the_files_that_need_help_say_so():
    with pytest.raises(InputError, match="--columns"):
        facts("formats/hongloumeng-relation.txt")
    rows = {tuple(line.split(",")[:3]) for line in lines("formats/hongloumeng-relation.txt") if line}
    assert len(facts("formats/hongloumeng-relation.txt", columns="osp")) == len(rows)
    with pytest.raises(InputError, match=r"line 1: No scheme found in an absolute IRI"):
        facts("formats/fb-rdf-10k-names-en-s01-c01.nt")


def test_joined_tables_give_the_triples(tmp_path):
    for table in (DATA / "movies-zh/tables").iterdir():
        (tmp_path / table.name).symlink_to(table)
    (tmp_path / "films.toml").symlink_to(ROOT / "docs/films.toml")
    joined, given = ({triple[:3] for triple in facts(source)} for source in (tmp_path, "movies-zh/kb.tsv"))
    # The triples drop undated films, merge two actors of one name, and keep the backslashes of some synopses.
    assert len(joined ^ given) < 0.006 * len(given)


def dataset(triples):
    def term(text):
        return pyoxigraph.BlankNode(text[2:]) if text.startswith("_:") else pyoxigraph.NamedNode(text)

    def literal(triple):
        if triple.language:
            return pyoxigraph.Literal(triple.object, language=triple.language)
        return pyoxigraph.Literal(triple.object, datatype=term(triple.datatype) if triple.datatype else None)

    return pyoxigraph.Dataset(
        pyoxigraph.Quad(term(t.subject), term(t.predicate), literal(t) if t.literal else term(t.object))
        for t in triples
    )


@pytest.mark.parametrize(("suite", "size"), [("rdf-n-triples", 70), ("rdf-turtle", 313)])
def test_w3c_suites(suite, size):
    folder, base = DATA / "w3c" / suite, f"https://w3c.github.io/rdf-tests/rdf/rdf11/{suite}/"
    manifest = rdflib.Graph().parse(folder / "manifest.ttl", publicID=base)
    terms = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
    failed, cases = [], list(manifest.subject_objects(terms.action))
    for case, action in cases:
        file = file_at(folder / action.removeprefix(base))
        reading = Reading(SourceSummary(file.name), Options())
        try:
            found = dataset(rdf.read(reading, file, rdf.FORMATS[file.plain_name.suffix], str(action)))
        except InputError:
            found = None
        passed = (found is None) == ("Negative" in manifest.value(case, rdflib.RDF.type))
        if passed and (result := manifest.value(case, terms.result)):
            expected = pyoxigraph.Dataset(pyoxigraph.parse(path=folder / result.removeprefix(base)))
            for graph in (found, expected):
                graph.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
            passed = set(found) == set(expected)
        failed += [] if passed else [action.removeprefix(base)]
    assert (failed, len(cases)) == ([], size)
