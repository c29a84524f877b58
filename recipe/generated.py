"""Questions over invented graphs, of every kind that graphqa answers, and those that it must refuse."""

import random
import re

import names
from phrasing import Speaker, finish, random_program
from schemas import DATES, LANGUAGES, NUMBERS, Domain, Move, Program, Relation
from teaching import Act, Asked
from worlds import World, is_mutual, plain_name

from graphqa.loaders import Triple
from graphqa.pattern import Result
from graphqa.stages.readings import COMPARISONS, Verb
from graphqa.text import is_unspaced

_VERBS = {"hop": Verb.HOP, "with": Verb.WITH, "is": Verb.IS, "max": Verb.GREATEST, "min": Verb.LEAST}
_VERBS |= {"most": Verb.MOST, "fewest": Verb.FEWEST} | {sign: verb for verb, sign in COMPARISONS.items()}
_PER_WORLD = 40


def generate(
    domain: Domain, other: Domain, real: names.Real, rng: random.Random, natural: float
) -> tuple[list[Triple], list[Asked]]:
    """`natural` is the share of the domain's own questions. Part of another domain may lie in the graph too."""
    world = World(domain.relations + other.relations[: rng.choice([0, 0, 0, 5, 16])], real, rng)
    own = [relation for relation in domain.relations if relation in world.predicates]
    world.hidden = set(rng.sample(own, min(len(own) // 3, rng.choice([0, 0, 1, 1, 2, 3]))))
    special, asked = rng.choice(own), []
    joins_things = special.subject is not special.object and not special.object.is_value
    if natural < 1 and special not in world.hidden and joins_things and rng.random() < 0.5:
        asked = _typed(world, special) if world.type_predicate else _by_value(world, special, own)
        own.remove(special)
    for _ in range(_PER_WORLD):
        language = _language(world)
        if domain.questions and rng.random() < natural:
            program, text = rng.choice([row for row in domain.questions if _language_of(row[1]) == language])
        elif program := random_program(own, rng):
            text = Speaker(language, rng).question(program)
        if program and all(move.relation in (None, *own) for move in program.moves):
            asked += filter(None, [_instance(world, program, text)])
    named = {term for each in asked for term in (*each.start, *(act.other for act in each.acts))}
    return world.triples([each.text for each in asked], named), asked


def _language(world: World) -> str:
    return world.language if world.rng.random() < 0.8 else world.rng.choice(LANGUAGES)


def _language_of(text: str) -> str:
    return "zh" if any(map(is_unspaced, text)) else "en"


def _instance(world: World, program: Program, text: str, slots: dict[str, str] | None = None) -> Asked | None:
    language = _language_of(text)
    slots = slots or next(filter(None, (_slots(world, program, language) for _ in range(6))), {})
    if slots.keys() != program.slots:
        return None
    stranger = _stranger(world, program)
    slots |= {"A": stranger} if stranger else {}
    is_answerable = not stranger and not any(move.relation in world.hidden for move in program.moves)
    text, places = _fill(world, finish(text, language, world.rng), slots, language)
    acts = tuple(_act(world, move, places.get(move.slot, slots.get(move.slot))) for move in program.moves)
    shape = " ".join([program.start or "all", *(move.verb for move in program.moves), program.result])
    kind = shape.removesuffix(" values") if is_answerable else "unanswerable"
    start = tuple(slots[slot] for slot in program.start)
    return Asked(text, start, acts, Result[program.result.upper()], is_answerable, kind)


def _stranger(world: World, program: Program) -> str | None:
    """Now and then, a topic that the graph lacks, or that lacks the first relation."""
    first, type_ = program.moves[0], program.moves[0].ends[0]
    if program.start != "A" or program.result == "exists" or type_.is_value:
        return None
    if (draw := world.rng.random()) >= 0.14 or len(program.slots) > 1:
        return None
    if draw < 0.03 and type_.kind != "word":
        return world.new_member(type_)
    lacking = [member for member in world.members(type_) if not world.reach([member], first)]
    return world.rng.choice(lacking) if lacking else None


def _slots(world: World, program: Program, language: str) -> dict[str, str] | None:
    """Things and numbers under which the program mostly has answers."""
    rng, first = world.rng, program.moves[0]
    nodes = list(world.next[first.relation, first.forward])
    if len(nodes) < 2:
        return None
    if program.start:
        nodes = rng.sample(nodes, len(program.start))
    slots, last, came_from = dict(zip(program.start, nodes, strict=False)), None, []
    here = first.ends[0]
    for move in program.moves:
        if move.verb == "hop":
            turns_back = last == move._replace(forward=not move.forward) and len(came_from) == 1
            reached = [node for node in world.reach(nodes, move) if not (turns_back and node in came_from)]
            came_from, nodes, last, here = nodes, sorted(set(reached)), move, move.ends[1]
        elif move.verb == "is":
            slots[move.slot] = rng.choice(nodes if here.is_value or rng.random() < 0.4 else world.members(here))
        else:
            nodes = [node for node in nodes if world.reach([node], move)]
            if move.slot and nodes:
                slots[move.slot] = _limit(world, move, nodes, language, set(slots.values()))
        if not nodes or "" in slots.values():
            return None
    return slots if len(set(map(plain_name, slots.values()))) == len(slots) else None


def _limit(world: World, move: Move, nodes: list[str], language: str, used: set[str]) -> str:
    rng = world.rng
    if move.verb == "with":
        anything = list(world.next[move.relation, not move.forward])
        options = [end for end in (anything if rng.random() < 0.3 else world.reach(nodes, move)) if end not in used]
        choice = rng.choice(options or [""])
        nodes[:] = [node for node in nodes if choice in world.reach([node], move)] or nodes
        return choice
    if move.slot in NUMBERS:
        return names.spell_number(names.number_in(move.ends[1], rng), language, rng)
    if move.slot == "D":
        return names.spell_date(language, rng)
    if move.slot in DATES:
        return rng.choice(world.reach(nodes, move))[:4] if move.verb == "=" else str(rng.randint(1950, 2020))
    return rng.choice(list(world.next[move.relation, True]))


def _fill(world: World, text: str, slots: dict[str, str], language: str) -> tuple[str, dict[str, int]]:
    """The question, and where its numbers are."""
    rng, filled, places = world.rng, "", {}
    lower = rng.random() < 0.12
    for n, part in enumerate(re.split(r"{(\w)}", text)):
        if n % 2 and part in NUMBERS + DATES:
            places[part], part = len(filled) + len(slots[part]) - 1, slots[part]
        elif n % 2:
            entity, part = slots[part], names.as_typed(plain_name(slots[part]), rng)
            part = part.replace("_", " ") if rng.random() < 0.6 else part
            if entity in world.qualified and rng.random() < 0.6:
                noun = world.qualified[entity].nouns[language][0]
                part = f"the {noun} {part}" if language == "en" else noun + part
            elif rng.random() < 0.06 and not filled.endswith(("《", '"', "“")):
                part = f"《{part}》" if language == "zh" else f'"{part}"'
        filled += part
    return filled.lower() if lower else filled, places


def _act(world: World, move: Move, other: str | int | None) -> Act:
    if move.relation is None:
        return Act(Verb.IS, other=other)
    predicate, is_reversed = world.predicates[move.relation]
    return Act(_VERBS[move.verb], predicate, None if is_mutual(move.relation) else move.forward == is_reversed, other)


def _typed(world: World, relation: Relation) -> list[Asked]:
    """Things of another type have the relation too, so that the question's noun is one of its conditions."""
    rng, others = (
        world.rng,
        [r.subject for r in world.predicates if r.subject not in (relation.subject, relation.object)],
    )
    targets, asked = list(world.next[relation, False]), []
    for subject in world.members(rng.choice(others)) if others and targets else ():
        world.link(relation, subject, rng.choice(targets))
    move, name = Move("hop", relation, False), world.type_name(relation.subject)
    for target in targets[:3] if others else ():
        program = Program("A", (move,), rng.choice(["values", "values", "count"]))
        each = _instance(world, program, Speaker(_language_of(name), rng).question(program), {"A": target})
        if each.is_answerable and name.lower()[:-1] in each.text.lower():
            asked.append(
                each._replace(acts=(*each.acts, Act(Verb.WITH, world.type_predicate, False, name)), kind="typed")
            )
    return asked


def _by_value(world: World, relation: Relation, own: list[Relation]) -> list[Asked]:
    """The relation's objects are stored as plain values, so a chain goes on by their names."""
    onward = [r for r in own if r.subject is relation.object and r not in world.hidden]
    if world.predicates[relation][1] or not onward:
        return []
    world.by_value, asked = relation, []
    for _ in range(5):
        program = Program("A", (Move("hop", relation), Move("hop", world.rng.choice(onward))))
        each = _instance(world, program, Speaker(_language(world), world.rng).question(program))
        if each and each.is_answerable:
            asked.append(
                each._replace(acts=(each.acts[0], each.acts[1]._replace(verb=Verb.HOP_BY_NAME)), kind="by name")
            )
    return asked
