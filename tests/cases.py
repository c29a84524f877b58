"""A KB of the inputs that similar tools get wrong, and helpers to look at a stored graph."""

import csv

QUOTED = {
    "Crohn's disease": "gut",
    '12" single': "vinyl",
    '"Heroes" live': "concert",
    "C:\\temp\\": "directory",
    "Two\nLines": "poem",
    "R&B #1; 100% + more": "chart",
    "x\\u0027 OR true //": "puzzle",
}
SEARCH_SYNTAX = {"AC/DC": "Sydney", "C++": "Murray Hill", "Jay-Z": "Brooklyn", "Yahoo!": "Sunnyvale", "C": "New Jersey"}
ODD_PREDICATES = {
    "has MD5 hash": "9e107d9d",
    "出生/死亡日期": "1900/1980",
    "back`tick": "one",
    "escape \\u0060 code": "two",
}
LONG_VALUE = "".join(chr(0x4E00 + n * 7 % 9000) for n in range(4000))
MEMBERS = [f"会员{n}" for n in range(2500)]

FACTS = [
    *((name, "category", value) for name, value in QUOTED.items()),
    *((name, "origin", value) for name, value in SEARCH_SYNTAX.items()),
    *(("Widget", predicate, value) for predicate, value in ODD_PREDICATES.items()),
    ("长恨传", "全文", LONG_VALUE),
    ("长恨传", "作者", "陈鸿"),
    ("王大明", "父亲", "王建国"),
    ("王建国", "父亲", "王守业"),
    ("Tom Reed", "father", "Bill Reed"),
    ("Bill Reed", "father", "Walter Reed"),
    ("李娜_（网球运动员）", "职业", "网球运动员"),
    ("李娜_（网球运动员）", "出生地", "武汉"),
    ("李娜_（网球运动员）", "丈夫", "姜山"),
    ("李娜_（网球运动员）", "身高", "172厘米"),
    ("李娜_（网球运动员）", "出生日期", "1982年2月26日"),
    ("李娜_（歌手）", "职业", "歌手"),
    ("李娜_（歌手）", "出生地", "郑州"),
    ("秦始皇", "主要成就", "废除分封制"),
    ("北京大学", "创办时间", "1898年"),
    ("Gadget", "stock", "0"),
    ("Gadget", "discontinued", "false"),
    *(("棋社", "成员", member) for member in MEMBERS),
    ("棋社", "社长", "周文远"),
    ("周文远", "出生地", "苏州"),
    # Enough predicates that the later ones share a relationship type.
    *((f"filler {n} {copy}", f"filler predicate {n}", "filling") for n in range(260) for copy in range(2)),
    ("Gizmo", "warranty", "two years"),
]
ALIASES = [("李娜", "李娜_（网球运动员）", 1), ("李娜", "李娜_（歌手）", 2), ("北大", "北京大学", 1)]
TYPES = [("李娜_（歌手）", "人物"), ("北京大学", "大学")]
TAGGED = '<Paris>\t<label>\t"Paris"@fr .\n<Paris>\t<label>\t"Paris"@en .\n<Paris>\t<code>\t"75"^^<xsd:integer> .\n'


def load(kb, folder):
    for name, rows in (("facts", FACTS), ("aliases", ALIASES), ("types", TYPES)):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    (folder / "tagged.txt").write_text(TAGGED, encoding="utf-8")
    return kb.load(
        folder / "facts.csv", folder / "tagged.txt", types=folder / "types.csv", aliases=folder / "aliases.csv"
    ).counts


def stored_graph(kb):
    """Every node and edge, with all labels and properties."""

    def rows(query):
        records = kb.driver.execute_query(query).records
        return sorted(repr([*fields, sorted(properties.items())]) for *fields, properties in records)

    return (
        rows(
            "MATCH (n) WHERE NOT n:GraphQA AND NOT n:GraphQALock UNWIND labels(n) AS label RETURN label, properties(n)"
        ),
        rows("MATCH (s)-[r]->(o) RETURN s.id, type(r), o.id, properties(r)"),
    )


def stored_facts(kb):
    query = """MATCH (s:Term)-[r]->(o:Term), (p:Predicate {id: r.p}) WHERE NOT p.gives_type
               RETURN coalesce(s.term, s.name), p.term, coalesce(o.term, o.name)"""
    return {tuple(row) for row in kb.driver.execute_query(query).records}


def facts_of_cypher(kb, cypher):
    """The facts in the paths that a query returns."""
    predicates = dict(map(tuple, kb.driver.execute_query("MATCH (p:Predicate) RETURN p.id, p.term").records))
    edges = [edge for row in kb.driver.execute_query(cypher).records for path in row for edge in path.relationships]
    return {(_term(edge.start_node), predicates[edge["p"]], _term(edge.end_node)) for edge in edges}


def _term(node):
    return node.get("term", node["name"])
