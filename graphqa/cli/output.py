"""Results, as text for a person or JSON for a program."""

import json
import re
from typing import Any

from graphqa import Answer


def show(answer: Answer, with_question: bool) -> None:
    lines = [answer.question] * with_question + [f"{'  ' * with_question}{answer}"]
    if answer:
        lines += [f"  path: {answer.path}", f"  confidence: {answer.confidence:.2f}", f"  {answer.browser_url}"]
    print("\n".join(map(printable, lines)) + "\n" * with_question)


def print_fields(fields: dict[str, Any], as_json: bool) -> None:
    def spell(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name} {spell(item)}" for name, item in value.items())
        if isinstance(value, tuple):
            return " to ".join(map(spell, value))
        return f"{value:.4f}" if isinstance(value, float) else str(value)

    lines = []
    for name, value in fields.items():
        if isinstance(value, list):
            lines += [f"{name.replace('_', ' ')}:"] * bool(value) + [f"  {spell(row)}" for row in value]
        elif value not in (None, {}):
            lines.append(f"{name.replace('_', ' ')}: {spell(value)}")
    print(to_json(fields) if as_json else "\n".join(map(printable, lines)))


def to_json(value: Any) -> str:
    # Some readers of JSON lines also split at these.
    return re.sub(
        "[\x7f-\x9f\u2028\u2029]", lambda char: f"\\u{ord(char[0]):04x}", json.dumps(value, ensure_ascii=False)
    )


def printable(text: str) -> str:
    """A KB's text must not steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda char: repr(char[0])[1:-1], text)
