import subprocess
import sys
import threading

import cases
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphqa
from graphqa import InputError, StoreError
from graphqa.pattern import Edge, Pattern, Predicate, Term
from graphqa.queries import display_cypher
from graphqa.store import loading

OLD = [("姚明", "妻子", "叶莉")]
NEW = [("姚明", "妻子", "某人"), ("姚明", "身高", "226厘米"), ("叶莉", "星座", "天蝎座")]


def test_the_importer_keeps_every_fact_exactly(cases_kb):
    assert cases.stored_facts(cases_kb) == {*cases.FACTS, ("Paris", "label", "Paris"), ("Paris", "code", "75")}
    counts = cases_kb.counts()
    assert (counts.triples, counts.types, counts.aliases) == (len(cases.FACTS) + 3, 2, 3)
    assert counts.predicates == len({fact[1] for fact in cases.FACTS}) + 2


def test_both_routes_give_the_same_graph_and_a_second_load_changes_nothing(cases_kb, uri_kb, tmp_path):
    for _ in range(2):
        assert cases.load(uri_kb, tmp_path) == cases_kb.counts()
        assert cases.stored_graph(uri_kb) == cases.stored_graph(cases_kb)


def test_an_addition_keeps_awkward_facts_exactly(uri_kb, write):
    uri_kb.load(write(OLD))
    assert uri_kb.load(write(cases.FACTS)).counts.triples == len(cases.FACTS) + 1
    assert cases.stored_facts(uri_kb) == {*OLD, *cases.FACTS}


def test_what_the_store_holds_beside_the_text(cases_kb):
    def one(query):
        return cases_kb.driver.execute_query(query).records[0][0]

    assert one("MATCH (t:Term {name: '172厘米'}) RETURN [t.number, t.unit]") == [172, "厘米"]
    assert one("MATCH (t:Term {name: '1982年2月26日'}) RETURN [toString(t.date), t.precision]") == ["1982-02-26", "day"]
    assert sorted(one("MATCH (t:Literal {name: 'Paris'}) RETURN collect(t.language)")) == ["en", "fr"]
    assert one("MATCH (t:Literal {name: '75'}) RETURN t.datatype") == "xsd:integer"
    assert one("MATCH (a:Alias {rank: 2}), (t:Term {id: a.of}) RETURN t.term") == "李娜_（歌手）"
    assert one("CALL db.relationshipTypes() YIELD relationshipType RETURN count(*)") <= 257


def test_summaries_match_the_edges_after_an_addition(uri_kb, write):
    uri_kb.load(write(OLD))
    uri_kb.load(write(NEW))
    query = "MATCH (t:Term) RETURN t.steps, [(t)-[r]->() | 2 * r.p] + [(t)<-[r]-() | 2 * r.p + 1]"
    rows = uri_kb.driver.execute_query(query).records
    assert len(rows) == 5
    assert all(sorted(steps) == sorted(set(edges)) for steps, edges in rows)


def test_names_may_come_after_the_facts(uri_kb, write):
    m = "www.freebase.com/m/"
    uri_kb.load(write(f"{m}01\twww.freebase.com/people/person/place_of_birth\t{m}02\n"))
    uri_kb.load(
        aliases=write(
            '<fb:m.01>\t<fb:type.object.name>\t"Ada Byron"\t.\n<fb:m.02>\t<fb:type.object.name>\t"London"\t.\n'
        )
    )
    answer = uri_kb.ask("Where was Ada Byron born?")
    assert (answer.values, answer.labels) == ([f"{m}02"], ["London"])


def test_a_malformed_row_leaves_the_kb_as_it_was(uri_kb, write):
    counts = uri_kb.load(write(OLD)).counts
    before = cases.stored_graph(uri_kb)
    with pytest.raises(InputError, match="line 4"):
        uri_kb.load(write([*NEW, ("one cell",)]))
    assert (uri_kb.counts(), cases.stored_graph(uri_kb)) == (counts, before)


@pytest.mark.parametrize("old", [[], OLD])
def test_a_load_interrupted_before_its_commit_is_undone(uri_kb, write, monkeypatch, old):
    def interrupt(*_):
        raise KeyboardInterrupt

    if old:
        uri_kb.load(write(old))
    before = uri_kb.counts(), cases.stored_graph(uri_kb)
    monkeypatch.setattr(loading, "_commit", interrupt)
    with pytest.raises(KeyboardInterrupt):
        uri_kb.load(write(NEW), aliases=write([("大姚", "姚明")]))
    assert (uri_kb.counts(), cases.stored_graph(uri_kb)) == before


def test_a_killed_addition_is_never_seen_and_can_be_run_again(uri_kb, server, write):
    counts = uri_kb.load(write(OLD)).counts
    program = """if True:
        import os, sys, graphqa, graphqa.store.loading as loading
        loading._commit = lambda *_: os._exit(9)
        graphqa.connect(sys.argv[1]).load(sys.argv[2])"""
    assert subprocess.run([sys.executable, "-P", "-c", program, server.home, write(NEW)]).returncode == 9
    assert cases.stored_facts(uri_kb) == {*OLD, *NEW}, "the kill came after the writes"

    answer = uri_kb.ask("姚明的妻子是谁？")
    assert (uri_kb.counts(), answer.values) == (counts, ["叶莉"])
    assert cases.facts_of_cypher(uri_kb, answer.cypher) == set(OLD)
    assert "226厘米" not in uri_kb.ask("姚明的身高是多少？", min_confidence=0).values

    assert uri_kb.load(write(NEW)).counts == graphqa.Counts(triples=4, entities=5, predicates=3, types=0, aliases=0)
    assert uri_kb.ask("姚明的身高是多少？").values == ["226厘米"]


def test_writers_take_turns(uri_kb, write):
    files = [write([(f"item {n}", f"predicate {n}", "shared"), *OLD]) for n in range(3)]
    threads = [threading.Thread(target=uri_kb.load, args=[file]) for file in files]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert uri_kb.counts() == graphqa.Counts(triples=4, entities=6, predicates=4, types=0, aliases=0)


@pytest.mark.parametrize("label", ["Person", "Term"])
def test_someone_elses_graph_is_left_alone(uri_kb, write, label):
    uri_kb.driver.execute_query(f"CREATE (:{label} {{name: 'theirs'}})")
    with pytest.raises(StoreError, match="did not load"):
        uri_kb.load(write(OLD))
    assert uri_kb.driver.execute_query("MATCH (n) RETURN collect(n.name), count(n)").records[0].values() == [
        ["theirs"],
        1,
    ]


def test_a_later_format_is_refused(uri_kb, server, write):
    uri_kb.load(write(OLD))
    uri_kb.driver.execute_query("MATCH (kb:GraphQA) SET kb.format = 2")
    try:
        with pytest.raises(StoreError, match="upgrade graphqa"):
            graphqa.connect(server.uri, auth=server.auth)
    finally:
        uri_kb.driver.execute_query("MATCH (n) DETACH DELETE n")


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*"\\'\"`&#;\n\0/*$中😀", "u0027", "u005c"]), min_size=1, max_size=8).map("".join))
def test_any_name_stays_text_in_an_answers_cypher(uri_kb, name):
    uri_kb.driver.execute_query("MATCH (n) DETACH DELETE n")
    uri_kb.driver.execute_query("CREATE (:Term {id: 1, name: $name})-[:FACT {p: 0}]->(:Term)", name=name)
    cypher = display_cypher(Pattern((Edge(Term(1, name, name), Predicate(0, "p", "p", "FACT", False), "x"),)))
    assert not set(cypher) & set("&#;")
    assert len(uri_kb.driver.execute_query(cypher).records) == 1
