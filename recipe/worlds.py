"""Fill a schema with invented entities, and spell its predicates as real graphs do."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

from schemas import LANGUAGES, Relation, Type

_ONSETS = "b br c ch d dr f g gr h j k l m n p r s sh st t th v w z".split()
_RIMES = "a an ar e el en er i in is o on or u um ay ia ett old ing".split()
_TITLE_WORDS = (
    "Silent Red Last Winter Golden Broken Hidden Little Northern Iron Blue Lost Open First Wild Night Garden Road "
    "House Star River Stone Dream Fire Shadow Bridge Voice Harbor Light Storm Crown Field Time Life World Heart"
).split()
_SURNAMES = "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林罗高郑梁谢宋唐韩冯邓曹彭"
_CHARACTERS = (
    "安白宝北滨博昌辰成春达德东方飞丰风光广海和恒红华嘉江金锦景康兰乐林龙梅美"
    "明南宁平青清秋泉荣瑞山盛松泰天通文西溪新星雪阳怡永雨玉远月云泽"
)
_SUFFIXES = {
    "place": (["", "", "ton", "ia"], ["", "", "州", "湾"]),
    "org": (["", " Group", " Labs"], ["", "集团", "社"]),
}


@dataclass
class World:
    language: str  # of its names and predicates
    relations: list[Relation]
    predicates: dict[Relation, tuple[str, bool]] = field(default_factory=dict)  # its spelling; whether it is reversed
    pairs: dict[Relation, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    members: dict[str, list[str]] = field(default_factory=dict)
    qualified: dict[str, Type] = field(default_factory=dict)  # namesakes

    def triple(self, relation: Relation, subject: str, target: str) -> tuple[str, str, str]:
        predicate, is_reversed = self.predicates[relation]
        return (target, predicate, subject) if is_reversed else (subject, predicate, target)

    def triples(self) -> list[tuple[str, str, str]]:
        return [self.triple(relation, *pair) for relation, pairs in self.pairs.items() for pair in pairs]


def make_world(domains: list[list[Relation]], rng: random.Random, taken: set[str]) -> World:
    """One domain, and part of another, so that entities have unrelated predicates too."""
    main, other = rng.sample(domains, 2)
    world = World(rng.choice(LANGUAGES), [])
    style = rng.choice(["snake", "snake", "camel", "upper", "spaced"])
    roles: set[tuple[str, str]] = set()
    for relation in main + rng.sample(other, len(other) // 2):
        predicate = _spell(relation, world.language, style, rng)
        own_roles = {(relation.subject.name, role) for wording in relation.wording.values() for role in wording.roles}
        if own_roles & roles or predicate[0] in {name for name, _ in world.predicates.values()}:
            continue
        roles |= own_roles
        world.relations.append(relation)
        world.predicates[relation] = predicate

    def members(type_: Type) -> list[str]:
        if type_.name not in world.members:
            count = rng.randint(3, 6) if type_.kind == "word" else rng.randint(6, 20 if type_.kind == "place" else 30)
            world.members[type_.name] = [_new_member(type_, world, rng, taken) for _ in range(count)]
        return world.members[type_.name]

    for relation in world.relations:
        filled = rng.uniform(0.5, 1)
        for subject in members(relation.subject):
            if rng.random() < filled:
                if relation.object.is_value:
                    targets = [_new_member(relation.object, world, rng, taken)]
                else:
                    targets = rng.sample(members(relation.object), rng.randint(1, 3) if relation.many else 1)
                world.pairs[relation] += [(subject, target) for target in targets if target != subject]
    return world


def _spell(relation: Relation, language: str, style: str, rng: random.Random) -> tuple[str, bool]:
    wording = relation.wording[language]

    def verbs(phrases: list[str]) -> list[str]:
        ending = [phrase[:-2].strip() for phrase in phrases if phrase.endswith("{}")]
        return [re.sub("^(was|is) |了$", "", verb) for verb in ending if len(verb) > 1]

    forward, backward = verbs(wording.of_subject), verbs(wording.of_object)
    if language == "en":
        forward += [f"has {wording.roles[0]}"]
        backward += [f"{wording.roles[0]} of"]
    draw = rng.random()
    is_reversed = draw < 0.2 and bool(backward) and not relation.object.is_value
    by_verb = draw < (0.55 if language == "en" else 0.35) and forward
    words = rng.choice(backward if is_reversed else forward if by_verb else wording.roles).split()
    spellings = {
        "snake": "_".join(words),
        "upper": "_".join(words).upper(),
        "camel": words[0] + "".join(word.title() for word in words[1:]),
        "spaced": " ".join(words),
    }
    return spellings[style], is_reversed


def _new_member(type_: Type, world: World, rng: random.Random, taken: set[str]) -> str:
    if type_.kind in ("person", "title", "org") and world.members and rng.random() < 0.06:
        # A namesake of something of another type, told from it by a qualifier.
        twin = rng.choice(rng.choice(list(world.members.values())))
        noun = type_.nouns[world.language][0]
        name = f"{twin} ({noun})" if world.language == "en" else f"{twin}_（{noun}）"
        if twin not in world.qualified and name not in taken:
            taken.add(name)
            world.qualified[name] = type_
            return name
    return new_name(type_.kind, world.language, rng, taken)


def new_name(kind: str, language: str, rng: random.Random, taken: set[str]) -> str:
    while (name := _name(kind, language, rng)) in taken:
        pass
    taken.add(name)
    return name


def _name(kind: str, language: str, rng: random.Random) -> str:
    if kind == "number":
        return str(rng.choice([rng.randint(10, 99999), round(rng.uniform(1, 999), 2)]))
    if kind == "date":
        year, month, day = rng.randint(1700, 2025), rng.randint(1, 12), rng.randint(1, 28)
        return f"{year}年{month}月{day}日" if language == "zh" else f"{year}-{month:02}-{day:02}"
    suffix = rng.choice(_SUFFIXES.get(kind, ([""], [""]))[language == "zh"])
    if language == "zh":
        start = rng.choice(_SURNAMES) if kind == "person" else rng.choice(_CHARACTERS)
        return start + "".join(rng.choices(_CHARACTERS, k=rng.randint(1, 4 if kind == "title" else 2))) + suffix

    def word() -> str:
        return "".join(rng.choice(_ONSETS) + rng.choice(_RIMES) for _ in range(2)).title()

    if kind == "title" and rng.random() < 0.6:
        first, second = rng.sample(_TITLE_WORDS, 2)
        shapes = ["The {0} {1}", "{0} {1}", "{0} of the {1}", "{2} {0}", "{2} {3}"]
        return rng.choice(shapes).format(first, second, word(), rng.randint(2, 900))
    return f"{word()} {word()}" if kind == "person" and rng.random() < 0.8 else word() + suffix
