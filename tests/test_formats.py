"""Tables, RDF, archives and Python objects, read without a server."""

import bz2
import datetime
import gzip
import json
import lzma
import socket
import zipfile

import networkx
import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphqa import InputError
from graphqa.loaders import Dump, Options, Role, Triple, read_aliases, read_triples
from graphqa.store.schema import predicate_name

TABLE = [["name", "code", "region", "stock"], ["Bond", "007", "NA", "0"], ["Q", "", "EU", "12"]]
TABLE_FACTS = {
    ("Bond", "code", "007"),
    ("Bond", "region", "NA"),
    ("Bond", "stock", "0"),
    ("Q", "region", "EU"),
    ("Q", "stock", "12"),
}


def facts(source, **options):
    return {triple[:3] for triple in read_triples(source, **options) if triple.role is Role.FACT}


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", [[], [["Agents, 2026", "", "", ""], ["", "", "", ""]], [["Agents"], []]])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_as_spreadsheets_save_it(write, separator, above, encoding):
    rows = [*above, *TABLE[:2], ["", "", "", ""], TABLE[2]]
    text = "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + "\r\n" for row in rows)
    assert facts(write(text, encoding=encoding)) == TABLE_FACTS


def test_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Agents"], [], TABLE[0], ["Bond", "007", "NA", 0], [], ["Q", None, "EU", 12]]:
        book.active.append(row)
    book.create_sheet("empty")
    triples = book.create_sheet("more")
    for row in [["实体", "属性", "值"], ["Q", "born", datetime.date(1914, 9, 12)], [None, "retired", False]]:
        triples.append(row)
    triples.merge_cells("A2:A3")
    book.save(tmp_path / "agents.xlsx")
    assert facts(tmp_path / "agents.xlsx") == TABLE_FACTS | {("Q", "born", "1914-09-12"), ("Q", "retired", "false")}


def test_parquet_json_and_dataframes(tmp_path, write):
    frame = pandas.DataFrame(
        {"name": ["Bond", "Q"], "code": ["007", None], "region": ["NA", "EU"], "stock": [0.0, 12.0]}
    )
    frame.to_parquet(tmp_path / "agents.parquet")
    records = [
        {"name": "Q", "region": "EU", "stock": 12},
        {"name": "Bond", "code": "007", "region": ["NA"], "stock": 0},
    ]
    for source in (
        frame,
        frame.set_index("name"),
        tmp_path / "agents.parquet",
        write("\n".join(map(json.dumps, records)), "agents.jsonl"),
        write(json.dumps(records, indent=1), "agents.json"),
    ):
        assert facts(source) == TABLE_FACTS


def test_triples_in_other_shapes(write):
    graph = networkx.DiGraph()
    graph.add_edge("a", "1.50", relation="p")
    for source in (
        graph,
        [("a", "p", "1.50")],
        iter([["a", "p", "1.50"]]),
        pandas.DataFrame([("a", "p", "1.50")]),
        pandas.DataFrame([("1.50", "a", "p")], columns=["tail", "head", "relation"]),
        write('{"object": 1.50, "subject": "a", "predicate": "p"}\n'),
        write('["a", "p", "1.50"]\n', "rows.jsonl"),
    ):
        assert facts(source) == {("a", "p", "1.50")}
    with pytest.raises(InputError, match="Item 2"):
        facts([("a", "p", "b"), "abc"])


def test_key_and_split(write):
    file = write("film,genres,director\nAlien,horror; sci-fi,Scott\n")
    assert facts(file, key="FILM", split={"genres": ";"}) == {
        ("Alien", "genres", "horror"),
        ("Alien", "genres", "sci-fi"),
        ("Alien", "director", "Scott"),
    }
    with pytest.raises(InputError, match="no column title; its columns are film"):
        facts(file, key="title")


def test_rows_with_one_name_and_two_ids_are_namesakes(write):
    assert facts(write("id,姓名,城市\n1,李娜,武汉\n2,李娜,郑州\n3,姚明,上海\n")) >= {
        ("李娜（1）", "城市", "武汉"),
        ("李娜（2）", "城市", "郑州"),
        ("姚明", "城市", "上海"),
    }


def test_columns(write):
    file = write("贾演,贾代化,父亲,宁国府,宁国府\n贾代化,贾敬,父亲,宁国府,宁国府\n")
    with pytest.raises(InputError, match=r"5 columns.*--columns"):
        facts(file)
    for order in ("object,subject,predicate", "osp", ["o", "s", "p", "-", "-"]):
        assert facts(file, columns=order) == {("贾代化", "父亲", "贾演"), ("贾敬", "父亲", "贾代化")}
    with pytest.raises(InputError, match="must name"):
        facts(file, columns="subject,object")


def test_database_exports(write):
    text = '"name","note","died"\n"Ann","a \\"so-called\\", \\\n\\"friend\\"",\\N\n"Bob","C:\\","1990"\n'
    assert facts(write(text)) == {
        ("Ann", "note", 'a "so-called", \n"friend"'),
        ("Bob", "note", "C:\\"),
        ("Bob", "died", "1990"),
    }


def test_tables_joined_by_ids(write):
    write("bid,title,year,score\n1,Emma,1815,0\n2,Emma,2002,4\n", "books.csv")
    write("pid,name\n1,Austen\n", "people.csv")
    write("pid,bid\n1,1\n9,2\n", "wrote.csv")
    mapping = write(
        """
        [tables.book]
        file = "books.csv"
        id = "bid"
        qualifier = "{year}"
        predicates = { score = "rating" }
        missing = { score = ["0"] }
        [tables.person]
        file = "people.csv"
        id = "pid"
        predicates = {}
        [[links]]
        file = "wrote.csv"
        subject = "bid -> book"
        predicate = "author"
        object = "pid -> person"
        """,
        "mapping.toml",
    )
    dump = Dump(mapping)
    assert len(list(dump)) == 2
    assert dump.summaries[-1].notes == {"rows whose pid is no row's id, which state no fact": 1}
    assert facts(mapping.parent) == {
        ("Emma（2002）", "rating", "4"),
        ("Emma（1815）", "author", "Austen"),
    }


def test_nlpcc(write):
    assert facts(write("水 ||| 别 名 [1] ||| H2O, a|b\n")) == {("水", "别 名 [1]", "H2O, a|b")}
    assert {predicate_name(term) for term in ("别 名 [1]", "- 别名", "别名")} == {"别名"}
    aliases = read_aliases(write("李娜 ||| 李娜(网球运动员)\t李娜(歌手)\n北大 ||| 北京大学\n"))
    assert [(row.subject, row.rank) for row in aliases] == [("李娜(网球运动员)", 1), ("李娜(歌手)", 2), ("北京大学", 0)]


RDF = {
    "nt": '<http://e.org/a> <http://e.org/p> "甲"@zh .\n<http://e.org/a> <http://e.org/q> "01"^^<http://e.org/t> .\n',
    "nq": '<http://e.org/a> <http://e.org/p> "甲"@zh <http://e.org/g> .\n'
    '<http://e.org/a> <http://e.org/q> "01"^^<http://e.org/t> .\n',
    "ttl": '@prefix : <http://e.org/> .\n:a :p "甲"@zh ; :q "01"^^:t .\n',
    "rdf": '<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e.org/">'
    '<rdf:Description rdf:about="http://e.org/a"><p xml:lang="zh">甲</p><q rdf:datatype="http://e.org/t">01</q>'
    "</rdf:Description></rdf:RDF>",
    "jsonld": '{"@context": {"@vocab": "http://e.org/"}, "@id": "http://e.org/a",\n'
    '"p": {"@value": "甲", "@language": "zh"}, "q": {"@value": "01", "@type": "http://e.org/t"}}',
}


@pytest.mark.parametrize("suffix", RDF)
@pytest.mark.parametrize("is_named", [True, False])
def test_rdf_keeps_languages_and_datatypes(write, suffix, is_named):
    file = write(RDF[suffix], f"graph.{suffix}" if is_named else "graph", encoding="utf-8-sig")
    assert set(read_triples(file)) == {
        Triple("http://e.org/a", "http://e.org/p", "甲", True, language="zh"),
        Triple("http://e.org/a", "http://e.org/q", "01", True, datatype="http://e.org/t"),
    }


def test_blank_nodes_belong_to_their_file(write):
    one, other = (write(f"<urn:a> <urn:p> [ <urn:q> {n} ] .", f"{n}.ttl") for n in (1, 2))
    assert facts(one) == facts(one)
    assert len(facts([one, other])) == 4


def test_reading_rdf_fetches_nothing(write):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/x"
        xml = RDF["rdf"].replace("\n", f'<!DOCTYPE r [<!ENTITY x SYSTEM "{url}">]>').replace("甲", "&x;")
        for file in (write(json.dumps({"@context": url, "name": "a"}), "a.jsonld"), write(xml, "a.rdf")):
            with pytest.raises(InputError, match="is not valid"):
                facts(file)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_compression_archives_and_folders(tmp_path):
    folder = tmp_path / "dump"
    folder.mkdir()
    for suffix, compress in {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}.items():
        (folder / f"facts.tsv.{suffix}").write_bytes(compress(f"a\tp\t{suffix}\n".encode()))
    (folder / "README.md").write_text("About this dump")
    with zipfile.ZipFile(folder / "more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner/facts.csv", "a,p,zip\n")
        archive.writestr("inner/pkubase-mention2ent.txt", "the a\ta\t1\n")
        archive.writestr("__MACOSX/._facts.csv", b"\0\5")
    assert facts(folder) == {("a", "p", suffix) for suffix in ("gz", "bz2", "xz", "zip")}
    assert [row.object for row in read_triples(folder) if row.role is Role.ALIAS] == ["the a"]


def test_a_bomb_is_refused(tmp_path):
    content = (b"a\tp\t" + b"x" * 100_000 + b"\n") * 600
    (tmp_path / "bomb.tsv.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bomb.tsv", content)
    for name in ("bomb.tsv.gz", "bomb.zip"):
        with pytest.raises(InputError, match="expands to more than"):
            facts(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.tsv", "a\tp\t{}", "only\ttwo"),
        ("a.csv", "a,p,{}", 'a,p,"unclosed'),
        ("a.txt", '<a>\t<p>\t"{}" .', "<a>\t<p>"),
        ("a.nt", '<urn:a> <urn:p> "{}" .', '<urn:a> <urn:p> "unclosed .'),
        ("a.jsonl", '{{"s": "a", "p": "p", "o": "{}"}}', "{broken"),
    ],
)
def test_a_bad_row_stops_the_read_or_is_handed_over(write, name, good, bad):
    file, skipped = write("\n".join([good.format("x"), bad, good.format("y")]), name), []
    with pytest.raises(InputError, match=f"{name}, line 2: "):
        facts(file)
    dump = Dump(file, options=Options(on_bad_row=skipped.append))
    assert [triple.object for triple in dump] == ["x", "y"]
    assert [(row.line, row.text) for row in skipped] == [(2, bad)]
    assert (dump.summaries[0].records, dump.summaries[0].skipped) == (2, 1)


PIECES = [
    *'ab1<>"\t,;|. \n\r\\{}[]:\0',
    "name",
    "subject,predicate,object\n",
    "<urn:a> ",
    "\\N",
    "|||",
    "中",
    "www.freebase.com/",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(["txt", "json", "jsonl", "nt", "toml", "xlsx", "parquet", "zip", "gz"]),
    st.sampled_from([{}, {"key": "a"}, {"columns": "osp"}, {"on_bad_row": print}]),
    st.sampled_from(["types", "aliases", None, None]),
)
def test_fuzzed_files_give_whole_triples_or_an_input_error(write, text, suffix, options, role):
    file = write(text, f"fuzz.{suffix}")
    try:
        triples = list(Dump(*[file] * (role is None), **{role: file} if role else {}, options=Options(**options)))
    except InputError as error:
        assert "fuzz" in str(error)
    else:
        assert all(triple.subject and triple.predicate and isinstance(triple.object, str) for triple in triples)


def test_three_columns_that_may_be_a_table_are_not_guessed_at(write):
    names = [first + second for first in "abcd" for second in "wxyz"]
    table = write([("city", "country", "river"), *((f"c{name}", f"k{name[0]}", f"r{name}") for name in names)])
    with pytest.raises(InputError, match=r"may be a table or triples.*--key city"):
        list(read_triples(table))
    assert next(read_triples(table, key="city"))[:3] == ("caw", "country", "ka")
    assert next(read_triples(table, columns="spo"))[:3] == ("city", "country", "river")
