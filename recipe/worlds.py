"""Fill a schema with invented entities, and spell its predicates as real graphs do."""

import random
import re
from collections import defaultdict

from names import Real, new_name, new_value
from schemas import LANGUAGES, Move, Relation, Type

from graphqa.loaders import Role, Triple
from graphqa.text import key_of, spell_out, split_qualifier, word_texts

_MUTUAL = re.compile(r"\b(spouse|sibling|friend|neighbou?r|neighbou?ring|rival|twin|sister city|ally)\b")
_TYPE_PREDICATES = {"en": ["type", "type", "instance of", "category", "label"], "zh": ["类型", "type", "类别"]}
_WORD_PREDICATES = {"en": ["keyword", "tags", "note", "topic"], "zh": ["标签", "关键词", "备注"]}


class World:
    def __init__(self, relations: list[Relation], real: Real, rng: random.Random) -> None:
        self.rng, self._real = rng, real
        self.language = rng.choice(LANGUAGES)  # of its names
        self._schema_language = self.language if rng.random() < 0.88 else rng.choice(LANGUAGES)
        self._size = rng.choice([1] * 10 + [3, 8])
        self._underscores = rng.random() < 0.1
        self.predicates: dict[Relation, tuple[str, bool]] = {}  # its spelling; whether it is reversed
        self.next: dict[tuple[Relation, bool], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self.qualified: dict[str, Type] = {}  # namesakes
        self.type_predicate = rng.choice(_TYPE_PREDICATES[self._schema_language]) if rng.random() < 0.4 else None
        self.by_value: Relation | None = None  # its objects are stored as plain values
        self.hidden: set[Relation] = set()
        self._members: dict[Type, list[str]] = {}
        self._keys: set[str | None] = set()
        for relation in relations:
            predicate = self._spell(relation)
            taken = {
                key_of(spell_out(name))
                for name in (self.type_predicate or "", *(p for p, _ in self.predicates.values()))
            }
            if key_of(spell_out(predicate[0])) not in taken:
                self.predicates[relation] = predicate
                self._fill(relation)

    def members(self, type_: Type) -> list[str]:
        if type_ not in self._members:
            count = self.rng.randint(4, 22) * (1 if type_.kind == "place" else self._size)
            words = [member[self.language] for member in type_.members]
            self._keys.update(map(key_of, words))
            self._members[type_] = words or [self.new_member(type_) for _ in range(count)]
        return self._members[type_]

    def new_member(self, type_: Type) -> str:
        if type_.kind in ("person", "title", "org") and self._members and self.rng.random() < 0.05:
            # A namesake of something of another type, told from it by a qualifier.
            twin, noun = self.rng.choice(self.rng.choice(list(self._members.values()))), type_.nouns[self.language][0]
            name = f"{twin} ({noun})" if self.language == "en" else f"{twin}_（{noun}）"
            if twin not in self.qualified and name not in self.qualified:
                self.qualified[name] = type_
                return name
        while key_of(name := new_name(type_.kind, self.language, self._real, self.rng)) in self._keys:
            pass
        self._keys.add(key_of(name))
        return name.replace(" ", "_").lower() if self._underscores else name

    def type_name(self, type_: Type) -> str:
        return type_.nouns[self._schema_language][0].capitalize()

    def reach(self, nodes: list[str], move: Move) -> list[str]:
        steps = self.next[move.relation, move.forward]
        return [end for node in nodes for end in steps.get(node, ())]

    def link(self, relation: Relation, subject: str, target: str) -> None:
        self.next[relation, True][subject].append(target)
        self.next[relation, False][target].append(subject)

    def triples(self, questions: list[str], named: set[str]) -> list[Triple]:
        """Real KBs have entities named by everyday words, so some that no question names take words from them."""
        phrases = list(
            filter(None, (self._phrase(text) for text in questions for _ in range(self.rng.choice([0, 1, 3]))))
        )
        phrases = [phrase for phrase in dict.fromkeys(phrases) if key_of(phrase) not in self._keys]
        things = [name for type_, names in self._members.items() if type_.kind == "title" for name in names]
        spare = [name for name in things if name not in named]
        renamed = dict(zip(self.rng.sample(spare, len(spare) // 2), map(str.title, phrases), strict=False))
        # Some graphs have too many predicates for each to be profiled.
        triples = [Triple("…", f"field {n}", "…") for n in range(50 * (self.rng.random() < 0.25))]
        if things and self.rng.random() < 0.4:
            predicate = self.rng.choice(_WORD_PREDICATES[self._schema_language])
            if predicate not in {name for name, _ in self.predicates.values()}:
                # Some tags spell an entity's name, and are another term.
                names = sorted(name for name in named if isinstance(name, str) and name != name.lower())
                phrases += [name.lower() for name in names if self.rng.random() < 0.15]
                tagged = (self.rng.sample(things, self.rng.randint(1, 3)) for _ in phrases)
                triples += [
                    Triple(t, predicate, phrase) for phrase, some in zip(phrases, tagged, strict=True) for t in some
                ]
        for relation, (predicate, is_reversed) in self.predicates.items():
            once = is_mutual(relation) and self.rng.random() < 0.5
            for subject, targets in self.next[relation, not is_reversed].items() if relation not in self.hidden else ():
                kept = (target for target in targets if not once or subject < target)
                triples += [Triple(subject, predicate, target, relation is self.by_value) for target in kept]
        for type_, names in self._members.items() if self.type_predicate else ():
            triples += [Triple(name, self.type_predicate, self.type_name(type_), role=Role.TYPE) for name in names]
        return [t._replace(subject=renamed.get(t[0], t[0]), object=renamed.get(t[2], t[2])) for t in triples]

    def _phrase(self, text: str) -> str:
        words = word_texts(text)
        start, is_english = self.rng.randrange(len(words)), text.isascii()
        return (" " * is_english).join(
            words[start : start + self.rng.choice([1, 1, 2] if is_english else [1, 2, 2, 2, 3])]
        )

    def _fill(self, relation: Relation) -> None:
        rng, filled, style = self.rng, self.rng.uniform(0.55, 1), self.rng.random()
        for subject in self.members(relation.subject):
            if rng.random() > filled or (is_mutual(relation) and subject in self.next[relation, True]):
                continue
            if relation.object.is_value:
                targets = [new_value(relation.object, self.language, style, rng)]
            else:
                targets = rng.sample(self.members(relation.object), rng.randint(1, 3) if relation.many else 1)
            for target in targets:
                if target != subject and target not in self.next[relation, True].get(subject, ()):
                    self.link(relation, subject, target)
                    if is_mutual(relation):
                        self.link(relation, target, subject)

    def _spell(self, relation: Relation) -> tuple[str, bool]:
        rng, language = self.rng, self._schema_language
        given = [name for name in relation.spellings[language] if name[0] != "~" or not relation.object.is_value]
        if given and rng.random() < 0.65:
            name = rng.choice(given)
            return name.removeprefix("~"), name.startswith("~")
        wording = relation.wording[language]
        verbs = [re.sub("^(was|is) |了$", "", p[:-2].strip()) for p in wording.of_subject if p.endswith("{}")]
        names = wording.roles * 2 + [verb for verb in verbs if 1 < len(verb) < 18]
        words = rng.choice(names + [f"has {wording.roles[0]}"] * (language == "en")).split()
        camel = words[0] + "".join(word.title() for word in words[1:])
        return rng.choice(["_".join(words), "_".join(words).upper(), camel, " ".join(words)]), False


def is_mutual(relation: Relation) -> bool:
    return relation.subject is relation.object and bool(_MUTUAL.search(relation.wording["en"].roles[0]))


def plain_name(entity: str) -> str:
    return split_qualifier(entity)[0]
