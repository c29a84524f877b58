"""Questions whose nearest rival differs in one detail: the edge's direction, or a number in the predicate's name.

In most graphs an entity has a predicate in one direction only, so a model can get by without reading the direction.
"""

import random

from names import Real, new_name, new_value
from phrasing import Speaker, finish
from schemas import DATE, LANGUAGES, Domain, Move, Program, Relation, Type, Wording
from teaching import Act, Asked

from graphqa.loaders import Triple
from graphqa.stages.readings import Verb

# Each group is one relation, by its names in English and in Chinese.
_OF_PEOPLE = """
    father,dad=父亲,爸爸 mother,mom=母亲,妈妈 parent=父母,家长 child,kid=孩子,子女 son=儿子 daughter=女儿
    grandfather=爷爷,祖父 aunt=姑姑 uncle=叔叔 nephew=侄子 guardian=监护人 wife=妻子,老婆 husband=丈夫,老公
    spouse,partner=配偶,伴侣 teacher,tutor=老师 student,pupil=学生 assistant=助理 boss,manager=老板,上司
    deputy=副手 successor=继任者 predecessor=前任 heir=继承人 doctor=医生 lawyer=律师 coach=教练
    landlord=房东 agent=经纪人 apprentice=徒弟 secretary=秘书 friend=朋友"""
_ROLES = {
    ("person", "person", "人"): _OF_PEOPLE,
    ("org", "company", "公司"): "supplier,vendor=供应商 customer,client=客户 parent=母公司 subsidiary=子公司 "
    "investor,backer=投资方 auditor=审计机构 distributor=经销商 owner=所有者",
    ("title", "book", "书"): "sequel=续集 prequel=前传 source=原著 adaptation=改编作品 translation=译本",
    ("place", "river", "河"): "tributary=支流 source=源头 outlet=出口 branch=分支",
}


def loops(rng: random.Random) -> Domain:
    """A few relations between things of one type."""
    (kind, *nouns), roles = rng.choices(list(_ROLES.items()), (6, 2, 1, 1))[0]
    type_, relations = Type(kind, {language: [noun] for language, noun in zip(LANGUAGES, nouns, strict=True)}), []
    for group in rng.sample(roles.split(), rng.randint(2, 4)):
        names = dict(zip(LANGUAGES, (cell.split(",") for cell in group.split("=")), strict=True))
        wording = {language: Wording(names[language], [], [], [], []) for language in LANGUAGES}
        english = [
            form.format(name)
            for name in names["en"]
            for form in ("{}", "{}", "{}", "{}", "has_{}", "~{}_of", "~is {} of")
        ]
        relations.append(Relation(type_, type_, False, wording, {"en": english, "zh": names["zh"]}))
    return Domain("loops", relations, [])


def numbered(domain: Domain, real: Real, rng: random.Random) -> tuple[list[Triple], list[Asked]]:
    """Wide tables have columns such as `price 2019` and `price 2020`."""
    relation, language = rng.choice(domain.relations), rng.choice(LANGUAGES)
    role, entity = rng.choice(relation.wording[language].roles), new_name("title", language, real, rng)
    low, spelling = rng.choice([1, 1, 1900, 5000]), rng.choice(["{0} {1}", "{0}_{1}", "{1} {0}"])
    numbers = rng.sample(range(low, low + rng.choice([120, 9000])), rng.choice([3, 5, 20, 80]))
    names = [spelling.format(role, n) if language == "en" else f"{role}{n}" for n in numbers]
    asked = []
    for name in names[:3]:
        wording = {language: Wording([name.replace("_", " ")], [], [], [], [])}
        program = Program("A", (Move("hop", Relation(relation.subject, relation.object, False, wording, {})),))
        text = finish(Speaker(language, rng).question(program), language, rng).replace("{A}", entity)
        asked.append(Asked(text, (entity,), (Act(Verb.HOP, name),)))
    return [Triple(entity, name, new_value(DATE, language, 0.5, rng)) for name in names], asked
