"""Questions over invented graphs: both directions, chains and joins, which the public sets lack in English."""

import random
from collections import defaultdict
from typing import Any

import phrasing
from schemas import LANGUAGES, Relation, read_domains
from worlds import World, make_world

from graphqa.text import split_qualifier

Move = tuple[Relation, bool]  # forward or not
Facts = list[tuple[str, str, str]]
Question = dict[str, Any]

# How often each shape is asked: the number of arms, and whether a hop follows.
_SHAPES = {(1, False): 46, (1, True): 32, (2, False): 15, (2, True): 5, (3, False): 2}
_PER_WORLD = 80


def generate(count: int, held_out: bool, rng: random.Random, taken: set[str]) -> tuple[Facts, list[Question]]:
    domains = read_domains(held_out)
    facts: Facts = []
    questions: list[Question] = []
    while len(questions) < count:
        world = make_world(domains, rng, taken)
        facts += world.triples()
        questions += ask_world(world, rng)
    return facts, questions[:count]


def ask_world(world: World, rng: random.Random) -> list[Question]:
    moves: dict[str, dict[Move, list[str]]] = defaultdict(lambda: defaultdict(list))
    for relation, pairs in world.pairs.items():
        for subject, target in pairs:
            moves[subject][relation, True].append(target)
            moves[target][relation, False].append(subject)
    return list(filter(None, (_question(world, moves, rng) for _ in range(_PER_WORLD))))


def _question(world: World, moves: dict[str, dict[Move, list[str]]], rng: random.Random) -> Question | None:
    arm_count, has_hop = rng.choices(list(_SHAPES), list(_SHAPES.values()))[0]
    language = world.language if rng.random() < 0.8 else rng.choice(LANGUAGES)
    # Start from a relation, so that rare ones are asked as often as common ones.
    relation = rng.choice([relation for relation in world.relations if world.pairs[relation]])
    forward = arm_count == 1 and rng.random() < (0.9 if relation.object.is_value else 0.58)
    start, middle = rng.choice(world.pairs[relation])[:: 1 if forward else -1]
    middle_type = relation.object if forward else relation.subject
    arms = [(start, relation, forward)]
    others = [(end, r, not f) for (r, f), ends in moves[middle].items() for end in ends if end != start]
    if len({end for end, _, _ in others}) < arm_count - 1:
        return None
    arms += rng.sample(others, arm_count - 1)
    if len({end for end, _, _ in arms}) < arm_count:
        return None
    rng.shuffle(arms)
    met = set.intersection(*(set(moves[end][r, f]) for end, r, f in arms))
    variable = "?y" if has_hop else "?x"
    pattern = [_edge(world, (r, f), end, variable) for end, r, f in arms]
    spoken = [(r, f, _mention(world, end, language, rng), language, rng) for end, r, f in arms]
    conditions = [phrasing.condition(*arm) for arm in spoken]

    if has_hop:
        hop = rng.choice([move for move in moves[middle] for _ in range(3 if move[1] else 1)])
        came_by = {end for end, r, f in arms if (r, not f) == hop}
        if middle_type.is_value or (came_by and rng.random() < 0.6):
            return None
        answers = {end for node in met for end in moves[node].get(hop, [])} - came_by
        pattern.append(_edge(world, hop, "?y", "?x"))
        topic = (
            phrasing.refer(*spoken[0]) if arm_count == 1 else phrasing.describe(middle_type, conditions, language, rng)
        )
        text = phrasing.ask(*hop, topic, language, rng)
    else:
        answers = met
        text = (
            phrasing.ask(*spoken[0]) if arm_count == 1 else phrasing.ask_for_all(middle_type, conditions, language, rng)
        )
    kind = f"{language} {arm_count} arm{' and hop' * has_hop}"
    question = {"question": phrasing.finish(text, language, rng), "answers": sorted(answers), "pattern": pattern}
    return question | {"kind": kind} if answers else None


def _edge(world: World, move: Move, start: str, end: str) -> tuple[str, str, str]:
    return world.triple(move[0], *((start, end) if move[1] else (end, start)))


def _mention(world: World, entity: str, language: str, rng: random.Random) -> str:
    name = split_qualifier(entity)[0]
    if entity in world.qualified and rng.random() < 0.7:
        noun = world.qualified[entity].nouns[language][0]
        return f"the {noun} {name}" if language == "en" else noun + name
    if name.isascii() and len(name) > 8 and not any(map(str.isdigit, name)) and rng.random() < 0.05:
        slip = rng.randrange(1, len(name) - 1)
        return rng.choice([name[:slip] + name[slip + 1 :], name[:slip] + rng.choice("aeiourn") + name[slip + 1 :]])
    return name
