"""Put a program into words by grammar. The domains' own questions are more natural, and these cover more shapes."""

import random

from schemas import DATE, Move, Program, Relation, Type

_SHAPES = {
    "hop": 14,
    "hop hop": 22,
    "hop back": 7,
    "hop hop hop": 12,
    "hop back hop": 12,
    "hop hop back": 2,
    "hop with": 16,
    "hop with with": 1,
    "hop with hop": 3,
    "hop hop with": 2,
    "hop pick": 5,
    "hop pick hop": 2,
    "hop with pick": 1,
    "hop bound": 6,
    "hop is": 5,
    "hop hop is": 1,
}
# Where every relation joins things of one type, it is the direction that needs teaching.
_LOOP_SHAPES = {"hop": 60, "hop hop": 28, "hop back": 3, "hop hop hop": 6, "hop is": 6}
_BOUNDS = {
    "number": {
        ">": ("over|above|more than|greater than|higher than", "超过{}|大于{}|高于{}|多于{}"),
        "<": ("under|below|less than|lower than", "低于{}|小于{}|不到{}|少于{}"),
        ">=": ("at least|no less than", "不低于{}|至少{}|在{}及以上|达到{}"),
        "<=": ("at most|no more than|up to", "不超过{}|最多{}|在{}以内"),
    },
    "date": {
        ">": ("after|later than", "在{}之后|晚于{}|在{}以后"),
        "<": ("before|earlier than|prior to", "在{}之前|早于{}|在{}以前"),
        ">=": ("since|no earlier than", "不早于{}|从{}起"),
        "=": ("in", "在{}|是{}"),
    },
}


def random_program(relations: list[Relation], rng: random.Random) -> Program | None:
    steps = [Move("hop", relation, forward) for relation in relations for forward in (True, False)]
    moves, here, slots = [], None, iter("BC")
    shapes = _LOOP_SHAPES if all(relation.subject is relation.object for relation in relations) else _SHAPES
    for word in rng.choices(list(shapes), list(shapes.values()))[0].split():
        options = [step for step in steps if here in (None, step.ends[0]) and not step.ends[0].is_value]
        if word in ("pick", "bound"):
            options = [step for step in options if step.ends[1].is_value]
        elif word == "back":
            options = [moves[-1]._replace(forward=not moves[-1].forward)]
        elif word == "with":
            options = [step for step in options if not step.ends[1].is_value or rng.random() < 0.3]
        if not options:
            return None
        move = rng.choice(options + [step for step in options if step.forward and moves and word == "hop"])
        if word == "pick":
            move = move._replace(verb=rng.choice(["max", "min"]))
        elif word == "bound":
            move = move._replace(
                verb=rng.choice([*_BOUNDS[move.ends[1].kind]]), slot="Y" if move.ends[1] is DATE else "N"
            )
        elif word in ("with", "is"):
            move = Move(word, slot=next(slots)) if word == "is" else move._replace(verb=word, slot=next(slots))
        else:
            here = move.ends[1]
        moves.append(move)
    counts = not here.is_value and moves[-1].verb not in ("max", "min") and rng.random() < 0.12
    return Program("A", tuple(moves), "exists" if moves[-1].verb == "is" else "count" if counts else "values")


class Speaker:
    def __init__(self, language: str, rng: random.Random) -> None:
        self._language, self._rng, self._is_english = language, rng, language == "en"

    def question(self, program: Program) -> str:
        *moves, last = program.moves
        if last.verb == "is":
            return self._yes_or_no(moves, last)
        if (
            last.verb == "hop"
            and program.result == "values"
            and not (_turns_back(program.moves) and self._rng.random() < 0.7)
        ):
            return self._ask(last, self._refer(moves))
        if last.verb in ("max", "min"):
            thing, among = self._refer(program.moves), self._refer(moves, True)
            return self._one(
                f"what is {thing}|which is {thing}|{thing}|which of {among} {self._extreme(last)}",
                f"{thing}是哪个|{thing}是什么|{among}里哪个{self._extreme(last)}|{among}中，{self._extreme(last)}的是",
            )
        target, conditions = self._conditions(program.moves, True)
        nouns, wh, described = self._noun(target, True), self._wh(target), self._refer(program.moves, True)
        joined = self._one(" and | and | and also ", "并且|，而且|且").join(conditions)
        if program.result == "count":
            return self._one(
                f"how many {nouns} {joined}|how many {nouns} {joined}|"
                f"what is the number of {described}|count {described}",
                f"有多少{nouns}{joined}|{described}有几个|{described}一共有多少|{described}的数量是多少|几个{nouns}{joined}",
            )
        which = self._which(target)
        return self._one(
            f"{wh} {joined}|{which} {joined}|{which} {joined}|{wh} are {described}|list {described}",
            f"{which}{joined}|{described}有哪些|{described}是{wh}|{described}都有{wh}",
        )

    def _ask(self, move: Move, topic: str) -> str:
        """Where a step leads from the topic."""
        wording, target, forward = move.relation.wording[self._language], move.ends[1], move.forward
        role, wh, which = self._role(move), self._wh(target), self._which(target)
        options = [
            template.format(topic) for template in (wording.asks_object if forward else wording.asks_subject)
        ] * 2
        if phrases := wording.of_object if forward else wording.of_subject:
            phrase = self._rng.choice(phrases).format(topic)
            clause = f"{_attributive(phrase)}{self._noun(target)}"
            options += [
                self._one(f"{wh} {phrase}|{which} {phrase}", f"{which}{phrase}|{clause}有哪些|{clause}是{wh}")
            ] * 2
        if (phrases := wording.of_subject if forward else wording.of_object) and not target.is_value:
            phrase, gap = self._rng.choice(phrases), self._rng.choice([wh, which])
            options += [f"{topic}{' ' * self._is_english}{phrase.format(gap)}"]
            if phrase.startswith(("is ", "was ")):
                verb, rest = phrase.split(" ", 1)
                options += [" ".join(f"{gap} {verb} {topic} {rest.format('')}".split())]
        if forward:
            plain = (
                f"{wh} is the {role} of {topic}|what is the {role} of {topic}|what is {topic}'s {role}|"
                f"{topic}'s {role}|the {role} of {topic}|{wh} are the {_plural(role)} of {topic}|"
                f"what {role} does {topic} have|{wh} is {topic}'s {role}|"
                f"name the {role} of {topic}|what is the name of the {role} of {topic}",
                f"{topic}的{role}是{wh}|{topic}的{role}是{wh}|{topic}的{role}|{wh}是{topic}的{role}|{topic}的{role}有哪些|"
                f"{topic}有什么{role}|{topic}的{role}叫什么",
            )
        else:
            plain = (
                f"whose {role} is {topic}|{wh} is {topic} the {role} of|{topic} is the {role} of {which}|"
                f"{which} has {topic} as its {role}|{which} has the {role} {topic}",
                f"{topic}是{which}的{role}|{topic}是{which}的{role}|{which}的{role}是{topic}|"
                f"{role}是{topic}的{self._noun(target)}有哪些",
            )
        return self._rng.choice(options + [self._one(*plain)] * (1 + 3 * forward))

    def _yes_or_no(self, moves: list[Move], last: Move) -> str:
        other, thing = f"{{{last.slot}}}", self._refer(moves)
        condition = self._condition(moves[-1], self._refer(moves[:-1]))
        verb, _, rest = condition.partition(" ")
        inverted = f"{verb} {other} {rest}" if verb in ("is", "was") else f"is it true that {other} {condition}"
        return self._one(
            f"is {other} {thing}|is {thing} {other}|{inverted}|{inverted}",
            f"{other}是{thing}吗|{thing}是不是{other}|{other}{condition}吗|{other}是否{condition}",
        )

    def _refer(self, moves: list[Move] | tuple[Move, ...], plural: bool = False) -> str:
        """A noun phrase for where the moves lead."""
        if not moves:
            return "{A}"
        *before, last = moves
        if last.verb in ("max", "min"):
            target, conditions = self._conditions(before, False)
            words = last.relation.degrees[(2 if self._is_english else 4) + (last.verb == "min")]
            if words and self._rng.random() < 0.6:
                word, noun = self._rng.choice(words), self._noun(target)
                return self._one(
                    f"the {word} {noun} that {' and '.join(conditions)}", f"{self._refer(before)}中最{word}的{noun}"
                )
            return self._describe(target, [*conditions, self._extreme(last)], False)
        if last.verb == "hop" and not _turns_back(moves):
            topic, role, nouns = self._refer(before), self._role(last), self._noun(last.ends[1], True)
            if last.forward and self._rng.random() < 0.8:
                role = _plural(role) if last.relation.many and self._is_english and self._rng.random() < 0.5 else role
                owned = f"|{topic}'s {role}" * 2 * (" that " not in topic)
                return self._one(f"the {role} of {topic}|the {role} of {topic}{owned}", f"{topic}的{role}")
            if not last.forward and not before and last.relation.is_main and self._rng.random() < 0.25:
                return self._one(f"{topic}'s {nouns}|{topic} {nouns}|the {nouns} of {topic}", f"{topic}的{nouns}")
        return self._describe(*self._conditions(moves, plural), plural or self._rng.random() < 0.5)

    def _conditions(self, moves: list[Move] | tuple[Move, ...], plural: bool) -> tuple[Type, list[str]]:
        """The type that the moves end at, and verb phrases that are true of what they find."""
        *before, last = moves
        if last.verb != "hop":
            target, conditions = self._conditions(before, plural)
            reverse = last._replace(forward=not last.forward)
            more = self._condition(reverse, f"{{{last.slot}}}") if last.verb == "with" else self._bound(last)
            return target, self._rng.sample([*conditions, more], len(conditions) + 1)
        if _turns_back(moves) and self._rng.random() < 0.85:
            return last.ends[1], [self._sharing(before[-1], self._refer(before[:-1]))]
        if len(moves) > 1 and not last.forward and before[-1].verb == "hop" and self._rng.random() < 0.3:
            inner, role = self._conditions(before, False)[1][0], self._role(last)
            return last.ends[1], [self._one(f"whose {role} {inner}", f"{role}{inner}")]
        return last.ends[1], [self._condition(last, self._refer(before))]

    def _condition(self, move: Move, topic: str) -> str:
        wording, role = move.relation.wording[self._language], self._role(move)
        phrases = [phrase.format(topic) for phrase in (wording.of_object if move.forward else wording.of_subject)]
        plain = (
            (f"is the {role} of {topic}", f"是{topic}的{role}")
            if move.forward
            else (f"has the {role} {topic}", f"{role}是{topic}")
        )
        return self._rng.choice([self._one(*plain), *phrases, *phrases])

    def _sharing(self, out: Move, topic: str) -> str:
        """Of the others that a step out and back leads to."""
        role, noun, back = self._role(out), self._noun(out.ends[1]), out._replace(forward=not out.forward)
        if out.forward:
            also = self._condition(out, topic)
            return self._one(
                f"has the same {role} as {topic}|shares {_plural(role)} with {topic}|"
                f"share the same {role} with {topic}|"
                f"has a {role} in common with {topic}|whose {role} also {also}|"
                f"{self._condition(back, f'the same {noun}')} as {topic}",
                f"和{topic}{role}相同|与{topic}有同一个{role}|跟{topic}的{role}一样|和{topic}同{role}|{role}也{also}",
            )
        same, some = (
            self._condition(back, self._one(*words))
            for words in ((f"the same {noun}", f"同一个{noun}"), (self._noun(out.ends[1], True), noun))
        )
        return self._one(
            f"{same} as {topic}|{some} together with {topic}|{some} with {topic}|"
            f"is a co-{role} of {topic}|is a fellow {role} of {topic}",
            f"和{topic}{same}|与{topic}一起{some}|跟{topic}共同{some}",
        )

    def _bound(self, move: Move) -> str:
        english, chinese = _BOUNDS[move.ends[1].kind][move.verb]
        limit, role = f"{{{move.slot}}}", self._role(move)
        if self._is_english:
            phrases = [p for p in move.relation.wording["en"].of_subject if p.endswith((" in {}", " on {}"))]
            word = self._rng.choice(english.split("|"))
            return self._rng.choice([f"has a {role} {word} {limit}", *(f"{p[:-5]}{word} {limit}" for p in phrases * 2)])
        return role + self._rng.choice(chinese.split("|")).format(limit + "年" * (move.slot == "Y"))

    def _extreme(self, move: Move) -> str:
        words = [("lowest|smallest", "低|小"), ("highest|largest|greatest", "高|大")]
        word = self._one(
            *([("earliest", "早"), ("latest|most recent", "晚|近")] if move.ends[1] is DATE else words)[
                move.verb == "max"
            ]
        )
        return self._one(f"has the {word} {self._role(move)}", f"{self._role(move)}最{word}")

    def _describe(self, target: Type, conditions: list[str], plural: bool) -> str:
        noun = self._noun(target, plural)
        if not self._is_english:
            return _attributive(self._rng.choice(["且", "并且", "、", "又"]).join(conditions)) + noun
        clause = " and ".join(conditions)
        if len(conditions) == 1 and clause.startswith(("is ", "was ")) and clause.split()[1] not in ("the", "a"):
            clause = self._rng.choice([clause.split(" ", 1)[1]] * 2 + [f"that {clause}"])
        elif not clause.startswith("whose"):
            clause = f"{'who' if target.kind == 'person' else 'that'} {clause}"
        return f"the {noun} {clause}"

    def _role(self, move: Move) -> str:
        return self._rng.choice(move.relation.wording[self._language].roles)

    def _noun(self, type_: Type, plural: bool = False) -> str:
        noun = self._rng.choice(type_.nouns[self._language])
        return _plural(noun) if plural and self._is_english else noun

    def _wh(self, target: Type) -> str:
        chinese = {"person": "谁", "place": "哪里", "number": "多少", "date": "什么时候"}.get(target.kind, "什么")
        return self._one("who" if target.kind == "person" else "what", chinese)

    def _which(self, target: Type) -> str:
        if target.kind == "person" and self._rng.random() < 0.5:
            return self._wh(target)
        return self._one("which |which |what ", "哪个|哪些|什么") + self._noun(target, self._rng.random() < 0.4)

    def _one(self, english: str, chinese: str) -> str:
        return self._rng.choice((english if self._is_english else chinese).split("|"))


def finish(question: str, language: str, rng: random.Random) -> str:
    """Vary what says nothing of the meaning."""
    is_whole = question.endswith(tuple("?？.。!！"))
    bare = question.rstrip("?？.。!！ ")
    if language == "zh":
        start = "" if is_whole else rng.choice(["", "", "", "", "", "请问", "我想知道"])
        return rng.choice([question, start + bare + "？", start + bare, bare + "?"])
    question = rng.choice([question, bare + "?", bare + "?", bare, bare + " ?"])
    question = question.replace("'s ", " 's ") if rng.random() < 0.1 else question
    return question if rng.random() < 0.4 else question[0].upper() + question[1:]


def _turns_back(moves: list[Move] | tuple[Move, ...]) -> bool:
    return len(moves) > 1 and moves[-1].verb == "hop" and moves[-2] == moves[-1]._replace(forward=not moves[-1].forward)


def _plural(noun: str) -> str:
    if " of " in noun or noun.endswith("s"):
        return noun
    if noun == "person":
        return "people"
    return (
        noun[:-1] + "ies"
        if noun.endswith("y") and noun[-2] not in "aeou"
        else noun + "e" * noun.endswith(("ch", "sh", "x")) + "s"
    )


def _attributive(phrase: str) -> str:
    return phrase.removeprefix("是").removesuffix("的") + "的"
