"""Find a Java that Neo4j supports, or install one in the cache."""

import asyncio
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from filelock import FileLock

from graphqa.errors import DownloadError
from graphqa.paths import cache_dir
from graphqa.progress import say
from graphqa.server.jars import fetch_jars

_FLAGS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dfile.encoding=UTF-8",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+UseParallelGC",  # the heaps are small, so its pauses are short, and it leaves more CPU than G1 does
)


def java_command(main_class: str, *flags: str) -> list[str]:
    return [find_java(), "-cp", str(fetch_jars() / "*"), *_FLAGS, *flags, main_class]


@cache
def find_java() -> str:
    prefix = cache_dir() / "java"
    homes = [os.environ["JAVA_HOME"]] if os.environ.get("JAVA_HOME") else []
    for java in [*(shutil.which("java", path=Path(home) / "bin") for home in homes), shutil.which("java")]:
        if java and _is_supported(java):
            return java
    with FileLock(cache_dir() / "java.lock"):
        if not (prefix / "complete").exists():
            _install(prefix)
    return str(prefix / ("Library/lib/jvm/bin/java.exe" if os.name == "nt" else "lib/jvm/bin/java"))


def _is_supported(java: str) -> bool:
    banner = subprocess.run([java, "-version"], capture_output=True, check=False).stderr
    return re.search(rb'version "(17|21)\b', banner) is not None


def _install(prefix: Path) -> None:
    import rattler

    async def install() -> None:
        records = await rattler.solve(["conda-forge"], ["openjdk=21"], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    say("Fetching Java 21 from conda-forge (once)")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        # A notebook already runs an event loop on this thread.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, install()).result()
    except Exception as error:  # rattler's exceptions share no base class
        raise DownloadError(
            f"No Java 17 or 21 was found and downloading one failed ({type(error).__name__}); "
            "check the network, or install Java and set JAVA_HOME."
        ) from error
    (prefix / "complete").touch()
