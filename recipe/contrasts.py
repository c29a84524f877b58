"""Questions whose nearest rival differs in one detail: the edge's direction, or a number in the predicate's name.

In most graphs an entity has a predicate in one direction only, so a model can get by without reading the direction.
"""

import random

import phrasing
from generated import Facts, Question, ask_world
from schemas import LANGUAGES, Relation, Wording, read_domains
from worlds import make_world, new_name

_ROLES = {
    "person": "father=父亲 mother=母亲 son=儿子 daughter=女儿 grandfather=爷爷 aunt=姑姑 nephew=侄子 guardian=监护人 "
    "teacher=老师 student=学生 assistant=助理 boss=老板 deputy=副手 successor=继任者 predecessor=前任 heir=继承人 "
    "doctor=医生 lawyer=律师 coach=教练 landlord=房东 agent=经纪人 apprentice=徒弟 secretary=秘书 sponsor=担保人",
    "company": "supplier=供应商 customer=客户 parent=母公司 subsidiary=子公司 "
    "investor=投资方 auditor=审计机构 distributor=经销商",
    "book": "sequel=续集 prequel=前传 source=原著 adaptation=改编作品",
    "river": "tributary=支流 source=源头 outlet=出口",
}


def directions(count: int, rng: random.Random, taken: set[str]) -> tuple[Facts, list[Question]]:
    known = [relation for domain in read_domains(held_out=False) for relation in domain]
    types = {relation.subject.name: relation.subject for relation in known}
    loops = [relation for relation in known if relation.subject is relation.object]
    for name, roles in _ROLES.items():
        for pair in roles.split():
            wording = {
                lang: Wording([role], [], [], [], []) for lang, role in zip(LANGUAGES, pair.split("="), strict=True)
            }
            loops.append(Relation(types[name], types[name], False, wording))
    facts: Facts = []
    questions: list[Question] = []
    while len(questions) < count:
        world = make_world([rng.sample(loops, 4), rng.sample(loops, 2)], rng, taken)
        triples = world.triples()
        two_way = {(s, p) for s, p, _ in triples} & {(o, p) for _, p, o in triples}
        facts += triples
        for question in ask_world(world, rng):
            (s, p, o), *rest = question["pattern"]
            if {(s, p), (o, p)} & two_way and (not rest or rng.random() < 0.3):
                questions.append(question)
    return facts, questions[:count]


def numbered(count: int, rng: random.Random, taken: set[str]) -> tuple[Facts, list[Question]]:
    """Wide tables have columns such as `price 2019` and `price 2020`."""
    known = [relation for domain in read_domains(held_out=False) for relation in domain]
    facts: Facts = []
    questions: list[Question] = []
    while len(questions) < count:
        relation, language = rng.choice(known), rng.choice(LANGUAGES)
        role, entity = (
            rng.choice(relation.wording[language].roles),
            new_name(relation.subject.kind, language, rng, taken),
        )
        low, spelling = rng.choice([1, 1, 1900, 5000]), rng.choice(["{0} {1}", "{0}_{1}", "{1} {0}"])
        numbers = rng.sample(range(low, low + rng.choice([120, 9000])), rng.choice([2, 5, 20, 80]))
        names = [spelling.format(role, n) if language == "en" else f"{role}{n}" for n in numbers]
        values = [new_name(relation.object.kind, language, rng, taken) for _ in names]
        facts += [(entity, name, value) for name, value in zip(names, values, strict=True)]
        for name, value in list(zip(names, values, strict=True))[:3]:
            asked = Relation(
                relation.subject, relation.object, False, {language: Wording([name.replace("_", " ")], [], [], [], [])}
            )
            text = phrasing.finish(phrasing.ask(asked, True, entity, language, rng), language, rng)
            questions.append({"question": text, "answers": [value], "pattern": [[entity, name, "?x"]]})
    return facts, questions[:count]
