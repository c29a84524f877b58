"""How names and questions are compared.

Stored keys are made by `key_of`, so a change to its result is a change to the store's format.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote

MAX_KEY_LENGTH = 120

# Scripts written without spaces, in which every character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(
    rf"(?=\w)[{_UNSPACED}]|\d+(?:\.\d+)*|[^\W\d_{_UNSPACED}]+(?:[+#]+(?![^\W{_UNSPACED}]))?|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_SPACE_BY_UNSPACED = re.compile(rf" (?=[{_UNSPACED}])|(?<=[{_UNSPACED}]) ")
# Most names are their own keys, which this finds in a third of the time.
_IS_KEY = re.compile(r"(?:[\u4e00-\u9fa5]++|(?:[0-9]++|[a-z]++)(?![0-9a-z]))++")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_IRI = re.compile(r"(?:https?://|file:///|urn:)\S*\Z")
_LOCAL_NAME = re.compile(r"(?:\w+://[^/]*+(?=/)|urn(?=:)).*[/#]([^/#]+)|urn:.*:([^:]+)")
_PAGE = re.compile(r"\?|\.(?:html?|php|aspx?|jpe?g|png|gif|svg|pdf)\Z", re.IGNORECASE)
_QUALIFIED = re.compile(r"(.+?)(?:_（(.+)）|[_ ]?（([^（）]+)）|[_ ]\(([^()]+)\))", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # folded
    start: int  # offsets into the original text
    end: int


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """A `str.translate` table that fills itself. Folding a character at a time keeps offsets easy to map back."""

    def __missing__(self, code: int) -> str:
        folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", folded))
        if is_unspaced(folded):
            folded = _simplifier().convert(folded)
        self[code] = folded
        return folded


_FOLDING = _Folding()


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def fold(text: str) -> str:
    """Remove differences of case, width, accents and traditional script."""
    return text.translate(_FOLDING)


def words_of(text: str) -> list[Word]:
    origin = [offset for offset, char in enumerate(text) for _ in fold(char)]
    return [Word(word[0], origin[word.start()], origin[word.end() - 1] + 1) for word in _WORD.finditer(fold(text))]


def word_texts(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def key_of(text: str) -> str | None:
    """The form under which a name is looked up, or None for text that is too long or has no words."""
    if len(text) > 2 * MAX_KEY_LENGTH:
        return None
    key = fold(text)
    if not _IS_KEY.fullmatch(key):
        key = _SPACE_BY_UNSPACED.sub("", " ".join(_WORD.findall(key)))
    return key if 0 < len(key) <= MAX_KEY_LENGTH else None


def split_qualifier(name: str) -> tuple[str, str]:
    """Part `李娜_（歌手）` or `Mercury (planet)` into the name and what tells it from its namesakes."""
    match = _QUALIFIED.fullmatch(name) if name.endswith((")", "）")) and len(name) <= 4 * MAX_KEY_LENGTH else None
    return (match[1], match[2] or match[3] or match[4]) if match else (name, "")


def spell_out(identifier: str) -> str:
    """`dateOfIssue` and `DATE_OF_ISSUE` as the words that a person would write."""
    return _CAMEL_HUMP.sub(" ", identifier).replace("_", " ").lower().strip()


def is_iri(term: str) -> bool:
    return _IRI.match(term) is not None


def local_name(iri: str) -> str:
    """`http://dbpedia.org/resource/New_York` as `New York`. The address of a page or picture stays whole."""
    match = _LOCAL_NAME.fullmatch(iri)
    return unquote(match[1] or match[2]).replace("_", " ") if match and not _PAGE.search(iri) else iri
