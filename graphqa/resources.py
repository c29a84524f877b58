"""How much memory and disk there is to work with."""

import contextlib
import os
import shutil
from pathlib import Path

import psutil

from graphqa.errors import InputError, StoreError


def memory_share(fraction: float, at_most_mb: int) -> int:
    """Megabytes."""
    return int(min(at_most_mb, max(256, _memory_mb() * fraction)))


def require_disk(folder: Path, needed: float, who: str = "The load") -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise StoreError(
            f"{who} needs about {needed / 1e6:,.0f} MB on the disk of {folder}, which has {free / 1e6:,.0f} MB; "
            "free some space and run it again."
        )


def _memory_mb() -> float:
    if stated := os.environ.get("GRAPHQA_MEMORY_MB"):
        if not stated.isdecimal():
            raise InputError("GRAPHQA_MEMORY_MB must be a whole number of megabytes.")
        return int(stated)
    limits = [psutil.virtual_memory().total]
    # psutil sees the host's memory, not a container's or a service's share of it.
    with contextlib.suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
            group = Path(line.split(":", 2)[2])
            for root, name in (("/sys/fs/cgroup", "memory.max"), ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")):
                for level in (group, *group.parents):
                    with contextlib.suppress(OSError, ValueError):
                        limits.append(int(Path(f"{root}{level}", name).read_bytes()))
    return min(limits) / 2**20
