"""Fetch Neo4j's and Browser's jars, once. They are GPL, so they are never bundled."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path, PurePosixPath

from filelock import FileLock

from graphqa.errors import DownloadError
from graphqa.paths import cache_dir
from graphqa.progress import track

NEO4J_VERSION = "5.26.30"


def fetch_jars() -> Path:
    """Return the folder that holds every jar, downloading the ones that it lacks."""
    listing = resources.files("graphqa.server").joinpath("jars.sha256").read_text(encoding="utf-8")
    checksums = {path: digest for digest, path in (line.split() for line in listing.splitlines() if line[0] != "#")}
    lib = cache_dir() / f"neo4j-{NEO4J_VERSION}"
    lib.mkdir(exist_ok=True)
    with FileLock(lib / "download.lock"):
        missing = [path for path in checksums if not (lib / PurePosixPath(path).name).exists()]
        if missing:
            from jgo.constants import MAVEN_CENTRAL_URL

            repository = (os.environ.get("GRAPHQA_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
            with ThreadPoolExecutor(8) as pool:
                downloads = pool.map(lambda path: _download(f"{repository}/{path}", checksums[path], lib), missing)
                list(track(downloads, f"Fetching Neo4j {NEO4J_VERSION} and Browser (137 MB, once)", len(missing)))
    return lib


def _download(url: str, sha256: str, lib: Path) -> None:
    import requests

    name = url.rpartition("/")[2]
    damaged = f"The download of {name} was cut short or altered; run the command again, which keeps what has arrived."
    try:
        response = requests.get(url, timeout=(15, 180))
        response.raise_for_status()
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError(damaged) from error
    except requests.RequestException as error:
        raise DownloadError(
            f"Neo4j is downloaded on first use, but {name} could not be fetched ({type(error).__name__}); "
            "check the network or set GRAPHQA_MAVEN_MIRROR, then run `graphqa fetch`."
        ) from error
    if hashlib.sha256(response.content).hexdigest() != sha256:
        raise DownloadError(damaged)
    partial = lib / f"{name}.part"
    partial.write_bytes(response.content)
    partial.replace(lib / name)
