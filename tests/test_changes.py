"""Adding, removing, replacing and exporting, and copying another Neo4j graph."""

import cases
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import graphqa
from graphqa import Counts, InputError, Status
from graphqa.loaders import Neo4jGraph, Role, Triple, read_triples

WIKIDATA = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
FACTS = "wd:Q42 wdt:P19 wd:Q350 ; wdt:P20 wd:Q84 ; a wd:Q5 ."
LABELS = """
wd:Q42 rdfs:label "道格拉斯·亚当斯"@zh, "Douglas Adams"@en ; skos:altLabel "DNA"@en .
wd:Q350 rdfs:label "Cambridge"@en . wd:P19 rdfs:label "place of birth"@en . wd:P20 rdfs:label "place of death"@en .
<http://dbpedia.org/resource/Douglas_Noel> <http://dbpedia.org/ontology/wikiPageRedirects> wd:Q42 .
"""


def shown_name(kb):
    query = "MATCH (t:Term {term: 'http://www.wikidata.org/entity/Q42'}) RETURN t.name"
    return kb.driver.execute_query(query).records[0][0]


def exported(kb, path):
    kb.export(path, overwrite=True)
    return set(read_triples(path))


@pytest.mark.parametrize("parts", [[FACTS + LABELS], [FACTS, LABELS], [LABELS, FACTS]])
def test_rdf_labels_name_entities_and_predicates_in_any_order(uri_kb, write, parts):
    for n, part in enumerate(parts):
        uri_kb.load(write(WIKIDATA + part, f"{n}.ttl"))
    for name in ("Douglas Adams", "道格拉斯·亚当斯", "DNA", "Douglas Noel"):
        answer = uri_kb.ask(f"What is the place of birth of {name}?")
        assert (answer.values, answer.labels) == (["http://www.wikidata.org/entity/Q350"], ["Cambridge"])
        assert str(answer.path).endswith("-[place of birth]-> ?x")
    assert shown_name(uri_kb) == "Douglas Adams"


def test_a_new_fact_is_answered_at_once_and_a_removed_one_is_not(uri_kb):
    before = uri_kb.add([("姚明", "妻子", "叶莉")])
    graph = cases.stored_graph(uri_kb)
    assert not uri_kb.ask("叶莉的星座是什么？")
    assert uri_kb.add([("叶莉", "星座", "天蝎座")]) == Counts(triples=2, entities=3, predicates=2)
    assert uri_kb.ask("姚明的妻子的星座是什么？").values == ["天蝎座"]
    assert uri_kb.remove([("叶莉", "星座", "天蝎座"), ("叶莉", "星座", "白羊座")]) == before
    assert not uri_kb.ask("叶莉的星座是什么？")
    assert cases.stored_graph(uri_kb) == graph
    assert uri_kb.remove(uri_kb.ask("姚明的妻子是谁？").path.facts) == Counts()
    assert uri_kb.ask("姚明的妻子是谁？").status == Status.EMPTY_KB


def test_removing_a_label_removes_its_name(uri_kb, write):
    uri_kb.load(write(WIKIDATA + FACTS + LABELS, "graph.ttl"))
    uri_kb.remove(
        [("http://www.wikidata.org/entity/Q42", "http://www.w3.org/2000/01/rdf-schema#label", "Douglas Adams")]
    )
    assert shown_name(uri_kb) == "道格拉斯·亚当斯"
    assert uri_kb.driver.execute_query("MATCH (a:Alias {text: 'Douglas Adams'}) RETURN a").records == []


def test_one_bad_triple_changes_nothing(uri_kb):
    counts = uri_kb.add([("a", "p", "b")])
    for change in (uri_kb.add, uri_kb.remove):
        with pytest.raises(InputError, match="Item 2"):
            change([("a", "p", "b"), ("c", "d")])
        with pytest.raises(InputError, match="Item 1"):
            change(("a", "p", "b"))
    assert uri_kb.counts() == counts


def test_replacing_on_a_uri_leaves_nothing_of_the_old_kb(uri_kb, write):
    uri_kb.load([("姚明", "妻子", "某人"), ("姚明", "身高", "226厘米")], aliases=[("大姚", "姚明")])
    for wife in ("别人", "叶莉"):
        assert uri_kb.load([("姚明", "妻子", wife)], replace=True).counts == Counts(1, 2, 1)
        assert uri_kb.ask("姚明的妻子是谁？").values == [wife]
    assert uri_kb.add([("姚明", "妻子", "叶莉"), ("叶莉", "星座", "天蝎座")]) == Counts(2, 3, 2)
    assert uri_kb.remove([("姚明", "妻子", "叶莉")]) == Counts(1, 2, 1)
    assert len(cases.stored_graph(uri_kb)[0]) == 3
    with pytest.raises(graphqa.StoreError, match="was not replaced"):
        uri_kb.load([], replace=True)


@pytest.mark.parametrize("name", ["kb.jsonl", "kb.csv.gz", "kb.tsv"])
def test_an_export_loads_back_to_an_equal_kb(cases_kb, uri_kb, tmp_path, name):
    cases_kb.export(tmp_path / name)
    assert uri_kb.load(tmp_path / name).counts == cases_kb.counts()
    assert cases.stored_graph(uri_kb) == cases.stored_graph(cases_kb)
    with pytest.raises(InputError, match="exists"):
        cases_kb.export(tmp_path / name)


text = st.lists(st.sampled_from([*"a中😀 \t\n\r\"\\,;`'\0", "\\N", "007", "_（x）"]), min_size=1, max_size=4).map(
    "".join
)
text |= st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=5)
triples = (
    st.builds(
        Triple,
        text,
        text,
        text,
        st.just(False),
        st.just(""),
        st.just(""),
        st.sampled_from([Role.FACT, Role.TYPE]),
        st.just(0),
    )
    | st.builds(
        Triple,
        text,
        text,
        text | st.just(""),
        st.just(True),
        st.sampled_from(["", "en"]),
        st.just(""),
        st.just(Role.FACT),
        st.just(0),
    )
    | st.builds(
        Triple, text, st.just("alias"), text, st.just(True), st.just(""), st.just(""), st.just(Role.ALIAS), st.just(2)
    )
)


@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take minutes
@given(st.lists(triples, min_size=10, max_size=60), st.sampled_from(["jsonl", "csv", "tsv"]))
def test_any_triples_survive_transactions_and_an_export(uri_kb, tmp_path, given_triples, suffix):
    uri_kb.load(given_triples[:5], replace=True)
    uri_kb.add(given_triples)
    assert exported(uri_kb, tmp_path / f"kb.{suffix}") == set(given_triples)
    assert uri_kb.remove(given_triples) == Counts()
    assert cases.stored_graph(uri_kb) == ([], [])


def test_any_triples_survive_the_importer(tmp_path):
    drawn = []

    @settings(max_examples=60)
    @given(st.lists(triples, min_size=5, max_size=20))
    def draw(some):
        drawn.extend(some)

    draw()  # one import for them all, as each takes seconds
    with graphqa.connect(tmp_path / "kb") as kb:
        kb.load(drawn)
        assert exported(kb, tmp_path / "kb.jsonl") == set(drawn)


def test_a_hundred_thousand_predicates(tmp_path, write):
    with graphqa.connect(tmp_path / "kb") as kb:
        rows = [(f"part {n % 1000}x", f"trait {n}", f"v{n}") for n in range(100_000)]
        assert kb.load(write(rows)).counts.predicates == 100_000
        for n in (7, 99_999):
            answer = kb.ask(f"What is the trait {n} of part {n % 1000}x?")
            assert answer.values == [f"v{n}"]
            assert len(kb.driver.execute_query(answer.cypher).records) == 1


def test_a_property_graph_is_copied_and_only_read(uri_kb, server, cli, tmp_path):
    uri_kb.driver.execute_query(
        """CREATE (a:Person {name: 'Ann Lee', born: date('1970-01-02'), salary: 9, tags: ['x', 'y']}),
           (:Person {name: 'Bo'})-[:KNOWS]->(a), (:Person {name: 'Bo'}),
           (a)-[:WORKS_AT {since: 2001}]->(:Company {title: 'Acme', vector: [n IN range(1, 64) | 0.5]})"""
    )
    before = cases.stored_graph(uri_kb)
    copied = list(read_triples(Neo4jGraph(server.uri, server.auth, exclude=["Person.salary"])))
    assert {triple[:3] for triple in copied if not triple.subject.startswith("Bo")} == {
        ("Ann Lee", "type", "Person"),
        ("Ann Lee", "born", "1970-01-02"),
        ("Ann Lee", "tags", "x"),
        ("Ann Lee", "tags", "y"),
        ("Ann Lee", "WORKS_AT", "Acme"),
        ("Acme", "type", "Company"),
    }
    assert len({triple.subject for triple in copied if triple.subject.startswith("Bo")}) == 2

    result = cli("load", server.uri, "--include", "born", "--dry-run", GRAPHQA_SOURCE_PASSWORD=server.auth[1])
    assert "3 (:Person {born, name})" in result.stderr
    assert "1 WORKS_AT relationships whose property since was left out" in result.stdout
    result = cli("load", server.uri, "--dry-run", NEO4J_PASSWORD=server.auth[1])
    assert (result.returncode, "GRAPHQA_SOURCE_USERNAME" in result.stderr) == (1, True)
    assert cases.stored_graph(uri_kb) == before
