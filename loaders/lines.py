"""Turn a file into numbered lines."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import charset_normalizer

from graphqa.errors import InputError

StrPath = str | os.PathLike[str]
Line = tuple[int, str]

MAX_LINE_LENGTH = 16_000_000
_SAMPLE_BYTES = 1 << 20


def read_lines(file: StrPath, encoding: str | None = None) -> Iterator[Line]:
    """Yield each line with its number and its line ending."""
    path = Path(file).expanduser()
    number = 0
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            encoding = encoding or _detect_encoding(stream.read(_SAMPLE_BYTES), path)
            stream.seek(0)
            text = io.TextIOWrapper(stream, encoding, newline="")
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise bad_row(path, number, f"it is longer than {MAX_LINE_LENGTH:,} characters")
                yield number, line.removeprefix("\ufeff")
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist; check the path.") from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} text after line {number}; name its encoding with --encoding."
        ) from error
    except LookupError as error:
        raise InputError(f"There is no encoding named {encoding}; use a name such as utf-8 or gb18030.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} can't be read ({error}); give a whole, readable text or .gz file.") from error


def bad_row(file: StrPath, number: int, cause: str) -> InputError:
    return InputError(f"{file}, line {number}: {cause}; fix or remove that line.")


def _detect_encoding(sample: bytes, path: Path) -> str:
    if len(sample) == _SAMPLE_BYTES and (end := sample.rfind(b"\n")) > 0:
        sample = sample[: end + end % 2]  # a whole number of characters, in UTF-16 too
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if match is None:
        raise InputError(f"{path} is not text in a known encoding; name its encoding with --encoding.")
    return match.encoding
