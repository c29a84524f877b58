import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphqa import InputError
from graphqa.loaders import Role, Triple, read_aliases, read_triples, read_types
from graphqa.loaders.lines import MAX_LINE_LENGTH

FACTS = [("姚明", "妻子", "叶莉"), ("叶莉", "星座", "天蝎座")]


def facts(path, **options):
    return [triple[:3] for triple in read_triples(path, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "姚明\t妻子\t叶莉\n叶莉\t星座\t天蝎座",
        "姚明,妻子,叶莉\r\n叶莉,星座,天蝎座\r\n",
        "sep=;\n姚明;妻子;叶莉\n叶莉;星座;天蝎座\n",
        "姚明|妻子|叶莉\r叶莉|星座|天蝎座\r",
        "姚明 ||| 妻子 ||| 叶莉\n叶莉 ||| 星座 ||| 天蝎座\n",
        "姚明;妻子;叶莉;;\n;;;;\n\n叶莉; 星座; 天蝎座;;\n",
        '"姚明"\t"妻子"\t"叶莉"\n"叶莉"\t"星座"\t"天蝎座"\n',
        "实体,属性,值\n姚明,妻子,叶莉\n叶莉,星座,天蝎座\n姚明,绰号,\n姚明,笔名,\\N\n",
        "My graph,,\nExported today\n\nHead,TAIL,Relation\n姚明,叶莉,妻子\n叶莉,天蝎座,星座\n",
        '<姚明>\t<妻子>\t<叶莉> .\n\n<叶莉>\t<星座>\t"天蝎座" .\n',
    ],
)
def test_layouts_give_the_same_facts(write, text):
    assert facts(write(text)) == FACTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("copies", [1, 40_001])
def test_encodings(write, encoding, copies):
    assert facts(write(FACTS * copies, encoding=encoding)) == FACTS * copies


def test_a_named_encoding(write):
    assert facts(write([("臺北", "位於", "臺灣")], encoding="big5"), encoding="big5") == [("臺北", "位於", "臺灣")]


def test_gzip(tmp_path):
    path = tmp_path / "facts.tsv.gz"
    path.write_bytes(gzip.compress("姚明\t妻子\t叶莉\n叶莉\t星座\t天蝎座\n".encode()))
    assert facts(path) == FACTS
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="can't be read"):
        facts(path)


@pytest.mark.parametrize("separator", ["\t", "|"])
def test_quotes_in_an_unquoted_dump_are_text(write, separator):
    rows = [
        ('"Heroes" live', "format", '12" single'),
        ("a", "says", '"never closed'),
        ("b", "size", '7"'),
        ("c\\", "is", "d, e"),
    ]
    assert facts(write("".join(separator.join(row) + "\n" for row in rows))) == rows


cells = st.text('ab中 ",;|\n\\', min_size=1, max_size=8).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cells, cells, cells), max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_reads_back(write, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("subject", "predicate", "object"), *FACTS, *rows])
    assert facts(write(text.getvalue())) == FACTS + rows


@given(st.text('ab<>"\t,|. \n\r@^\\', max_size=40))
def test_any_text_gives_whole_triples_or_an_input_error(write, text):
    try:
        assert all(all(fact[:2]) for fact in facts(write(text)))
    except InputError as error:
        assert "file" in str(error)


def test_pkubase_keeps_kinds_and_tags(write):
    text = '<a b_（c）>\t<p>\t<d> .\n<a>\t<p>\t"say "hi"\\" .\n<a>\t<p>\t"d"@EN .\n'
    assert list(read_triples(write(text))) == [
        Triple("a b_（c）", "p", "d"),
        Triple("a", "p", 'say "hi"\\', literal=True),
        Triple("a", "p", "d", literal=True, language="en"),
    ]


def test_freebase(write):
    m = "www.freebase.com/m/"
    rows = facts(write(f"{m}01\twww.freebase.com/a/b/c\t{m}02 {m}03\n"))
    assert [row[2] for row in rows] == [f"{m}02", f"{m}03"]
    names = write(
        '<fb:m.01>\t<fb:type.object.name>\t"Jim \\"J\\" Caf\\u00e9"\t.\n<fb:m.01>\t<fb:common.topic.alias>\t"J"\t.\n'
    )
    assert [(row.subject, row.object, row.role) for row in read_aliases(names)] == [
        (f"{m}01", 'Jim "J" Café', Role.NAME),
        (f"{m}01", "J", Role.ALIAS),
    ]


def test_aliases_and_types(write):
    aliases = read_aliases(write("北大\t北京大学\t2\n\t北京大学\t1\nPKU\t北京大学\n"))
    assert [(row.object, row.subject, row.rank) for row in aliases] == [("北大", "北京大学", 2), ("PKU", "北京大学", 0)]
    for text in (
        "<北京大学>\t<类型>\t<大学> .\n",
        "Entity,Type\n北京大学,大学\n",
        "Kinds\n\nentity,type\n北京大学,大学\n",
    ):
        assert [(row.subject, row.object, row.role) for row in read_types(write(text))] == [
            ("北京大学", "大学", Role.TYPE)
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("subject,predicate,object\n", "holds no facts"),
        ("just some prose\n", "no columns at line 1"),
        ("a\tb\tc\n\nd\te\n", "line 3: expected 3 columns"),
        ("a,b,c\nd,e,f,g\n", "line 2: expected 3 columns .* found 4"),
        ("a,b\nc,d,e\n", "line 1: expected 3 columns"),
        ("a,b,c\n,e,f\n", "line 2: the subject is empty"),
        ('a,b,c\nd,e,"f\ng,h,i\n', "line 2: a quoted cell is never closed"),
        ("<a>\t<b>\t<c> .\n<a>\t<b>\n", "line 2: expected <subject>"),
        ("www.freebase.com/m/1\twww.freebase.com/p\n", "line 1: expected a subject"),
    ],
)
def test_bad_files_say_where_and_why(write, text, message):
    with pytest.raises(InputError, match=rf"bad\.txt.*{message}"):
        facts(write(text, "bad.txt"))


def test_unreadable_files(tmp_path, write):
    with pytest.raises(InputError, match="does not exist"):
        facts(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="holds no files"):
        facts(tmp_path)
    with pytest.raises(InputError, match="no encoding named"):
        facts(write(FACTS), encoding="klingon")
    with pytest.raises(InputError, match="line 2: it is longer than"):
        facts(write("a\tb\tc\na\tb\t" + "c" * MAX_LINE_LENGTH), encoding="utf-8")
