"""Put a walk over relations into words. `forward` goes from a relation's subject to its object."""

import random

from schemas import Relation, Type


def ask(relation: Relation, forward: bool, topic: str, language: str, rng: random.Random) -> str:
    """A question about where the relation leads from the topic."""
    wording, target = relation.wording[language], relation.object if forward else relation.subject
    role, noun, wh = rng.choice(wording.roles), rng.choice(target.nouns[language]), _wh(target, language)
    which = _which(target, language, rng)
    options = [template.format(topic) for template in (wording.asks_object if forward else wording.asks_subject)] * 2
    if phrases := wording.of_object if forward else wording.of_subject:
        phrase = rng.choice(phrases).format(topic)
        if language == "en":
            options += [
                f"{wh} {phrase}",
                f"{which} {phrase}",
                rng.choice([f"{which} {phrase}", f"name a {noun} that {phrase}"]),
            ]
        else:
            clause = _attributive(phrase)
            options += [f"{which}{phrase}", f"{clause}{noun}{rng.choice(['有哪些', '是' + wh])}", f"{clause}是{wh}"]
    if phrases := wording.of_subject if forward else wording.of_object:
        if language == "zh" and not target.is_value:
            options += [topic + rng.choice(phrases).format(gap) for gap in (wh, which)]
        elif (phrase := rng.choice(phrases)).startswith(("is ", "was ")) and not target.is_value:
            verb, rest = phrase.split(" ", 1)
            options += [f"{rng.choice([wh, which])} {verb} {topic} {rest.format('')}".strip()]
    if forward and language == "en":
        options += [f"{wh} is the {role} of {topic}", f"{wh} is {topic}'s {role}"]
        options += [
            rng.choice(
                [
                    f"{topic}'s {role}",
                    f"{role} of {topic}",
                    f"tell me the {role} of {topic}",
                    f"what is the {role} of {topic}",
                ]
            )
        ]
        options += [f"what {role} does {topic} have"] * (rng.random() < 0.4)
    elif forward:
        options += [f"{topic}的{role}是{wh}"] * 2
        options += [
            rng.choice([f"{topic}的{role}", f"{wh}是{topic}的{role}", f"{topic}的{role}有哪些", f"{topic}有什么{role}"])
        ]
    elif language == "en":
        options += [rng.choice([f"whose {role} is {topic}", f"{wh} is {topic} the {role} of"])]
        options += [
            rng.choice(
                [
                    f"{topic} is the {role} of {which}",
                    f"{which} has {topic} as its {role}",
                    f"{which} has the {role} {topic}",
                ]
            )
        ]
    else:
        owner = wh if target.kind == "person" else which
        options += [
            f"{topic}是{owner}的{role}",
            rng.choice([f"{owner}的{role}是{topic}", f"{role}是{topic}的{noun}有哪些"]),
        ]
    return rng.choice(options)


def refer(relation: Relation, forward: bool, topic: str, language: str, rng: random.Random) -> str:
    """A noun phrase for where the relation leads from the topic."""
    target = relation.object if forward else relation.subject
    role = rng.choice(relation.wording[language].roles)
    if forward and rng.random() < 0.75:
        return rng.choice([f"the {role} of {topic}", f"{topic}'s {role}"]) if language == "en" else f"{topic}的{role}"
    return describe(target, [condition(relation, forward, topic, language, rng)], language, rng)


def condition(relation: Relation, forward: bool, topic: str, language: str, rng: random.Random) -> str:
    """A verb phrase that is true of where the relation leads from the topic."""
    wording = relation.wording[language]
    role = rng.choice(wording.roles)
    if language == "en":
        plain = f"is the {role} of {topic}" if forward else f"has the {role} {topic}"
    else:
        plain = f"是{topic}的{role}" if forward else f"{role}是{topic}"
    phrases = [phrase.format(topic) for phrase in (wording.of_object if forward else wording.of_subject)]
    return rng.choice([plain, *phrases, *phrases])


def describe(target: Type, conditions: list[str], language: str, rng: random.Random) -> str:
    noun = rng.choice(target.nouns[language])
    if language == "zh":
        return _attributive(rng.choice(["且", "并且", "、", "又"]).join(conditions)) + noun
    clause = " and ".join(conditions)
    if len(conditions) == 1 and clause.startswith(("is ", "was ")) and " the " not in clause and rng.random() < 0.5:
        return f"the {noun} {clause.split(' ', 1)[1]}"
    return f"the {noun} {'who' if target.kind == 'person' else 'that'} {clause}"


def ask_for_all(target: Type, conditions: list[str], language: str, rng: random.Random) -> str:
    """A question about what meets every condition."""
    wh, which, (first, *rest) = _wh(target, language), _which(target, language, rng), conditions
    described = describe(target, conditions, language, rng)
    if language == "en":
        joined = rng.choice([" and ", " and ", " and also "]).join(conditions)
        narrowed = f"which of {describe(target, [first], language, rng)} {' and '.join(rest)}"
        return rng.choice(
            [f"{wh} {joined}", f"{which} {joined}", f"{which} {joined}", f"{wh} is {described}", narrowed]
        )
    asker = wh if target.kind == "person" else which
    narrowed = f"{describe(target, [first], language, rng)}{rng.choice(['中，', '里', '有'])}{asker}{'且'.join(rest)}"
    joined = rng.choice([f"既{'又'.join(conditions)}", "并且".join(conditions), "，而且".join(conditions)])
    return rng.choice([f"{asker}{joined}", f"{described}是{wh}", f"{described}有哪些", narrowed])


def finish(question: str, language: str, rng: random.Random) -> str:
    if language == "zh":
        return rng.choice(["", "", "", "", "请问", "我想知道"]) + question + rng.choice(["？", "？", "", "?", "呢？"])
    question = rng.choice([question[0].upper() + question[1:]] * 3 + [question, question.lower()])
    return question + rng.choice(["?", "?", "?", ""])


def _wh(target: Type, language: str) -> str:
    if language == "en":
        return "who" if target.kind == "person" else "what"
    return {"person": "谁", "place": "哪里", "number": "多少", "date": "什么时候"}.get(target.kind, "什么")


def _which(target: Type, language: str, rng: random.Random) -> str:
    noun = rng.choice(target.nouns[language])
    if language == "zh":
        return "谁" if target.kind == "person" and rng.random() < 0.6 else rng.choice(["哪个", "哪些", "什么"]) + noun
    plural = "people" if noun == "person" else noun[:-1] + "ies" if noun.endswith("y") else noun.removesuffix("s") + "s"
    return f"{rng.choice(['which', 'which', 'what'])} {rng.choice([noun, noun, plural])}"


def _attributive(phrase: str) -> str:
    return phrase.removeprefix("是").removesuffix("的") + "的"
