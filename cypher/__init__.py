"""Every query, as a file that can be pasted into Browser once its parameters are set."""

from functools import cache
from importlib import resources


@cache
def query(name: str) -> str:
    return resources.files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
