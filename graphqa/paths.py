"""Where downloads and default KBs live."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    path = Path(os.environ.get("GRAPHQA_CACHE") or platformdirs.user_cache_path("graphqa")).absolute()
    path.mkdir(parents=True, exist_ok=True)
    return path


def data_dir() -> Path:
    return Path(os.environ.get("GRAPHQA_HOME") or platformdirs.user_data_path("graphqa"))
