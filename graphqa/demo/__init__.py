"""A small bilingual KB, and questions for it."""

from pathlib import Path

from graphqa.errors import InputError
from graphqa.kb import KB
from graphqa.loaders import read_triples
from graphqa.paths import data_dir

QUESTIONS = [
    "鲁迅的原名是什么？",
    "Who discovered penicillin?",
    "《红楼梦》的作者出生在哪里？",
    "Where was the author of Frankenstein born?",
    "哪位作家出生于北京并且写了《茶馆》？",
    "Who was born in London and studied at the University of Cambridge?",
    "What is Marie Curie's favourite colour?",
]


def default_folder() -> Path:
    return data_dir() / "demo"


def load(kb: KB) -> None:
    here = Path(__file__).parent
    held = kb.counts()
    if not held.entities:
        kb.load(here / "triples.tsv", aliases=here / "aliases.tsv")
    elif held.triples != len(set(read_triples(here / "triples.tsv"))):
        raise InputError("That KB holds other facts, and the demo adds none to them; give --kb a new folder.")
