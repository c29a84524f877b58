"""Start, find and stop the Java processes of one folder. Callers hold the folder's lock."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from graphqa.errors import ServerError
from graphqa.resources import memory_share, require_disk
from graphqa.server.java import java_command
from graphqa.server.settings import HOST, SETTINGS_FILE, Settings, is_free, write_conf

RESERVE = 8_000_000  # bytes. On a full disk, Neo4j and its importer spin for ever
_START_TIMEOUT_S = 600  # recovery after a crash replays the transaction log


def find(home: Path) -> psutil.Process | None:
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((home / "server.pid").read_bytes()))
        # A process id alone may be stale, or belong to the folder that this one was copied from.
        if _is_alive(process) and f"--home-dir={home}" in process.cmdline():
            return process
    return None


def spawn(command: list[str], home: Path, log: Path) -> subprocess.Popen[bytes]:
    """Run a command that outlives this process and its Ctrl-C."""
    with log.open("wb") as output:
        child = subprocess.Popen(
            command,
            cwd=home,
            env=_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie
    return child


def start(home: Path, settings: Settings) -> None:
    for name, port in (("bolt_port", settings.bolt_port), ("http_port", settings.http_port)):
        if not is_free(port):
            raise ServerError(
                f"Port {port} is taken by another program; stop that program, or change {name} in "
                f"{home / SETTINGS_FILE}."
            )
    require_disk(home, RESERVE, "Neo4j")
    write_conf(home, settings)
    command = java_command("org.neo4j.server.CommunityEntryPoint", f"-Xmx{memory_share(0.15, 4096)}m")
    log = home / "logs" / "console.log"
    server = spawn([*command, f"--home-dir={home}", f"--config-dir={home / 'conf'}"], home, log)
    (home / "server.pid").write_text(str(server.pid), encoding="ascii")
    try:
        await_ready(home, settings, server)
    except BaseException:
        server.kill()
        raise


def await_ready(home: Path, settings: Settings, child: subprocess.Popen[bytes] | None = None) -> None:
    deadline = time.monotonic() + _START_TIMEOUT_S
    # For a moment a new process has no command line to be found by.
    while (child.poll() is None if child else find(home)) and time.monotonic() < deadline:
        # HTTP opens last, after the databases and Bolt.
        with contextlib.suppress(OSError), socket.create_connection((HOST, settings.http_port), timeout=1):
            return
        time.sleep(0.05)
    raise ServerError(f"Neo4j did not start; the cause is in {home / 'logs' / 'console.log'}.")


def stop(home: Path) -> bool:
    server = find(home)
    if server:
        with contextlib.suppress(psutil.NoSuchProcess):
            server.terminate()
        while _is_alive(server):
            time.sleep(0.02)
    (home / "server.pid").unlink(missing_ok=True)
    return server is not None


@contextlib.contextmanager
def killed_if_disk_fills(home: Path) -> Iterator[None]:
    """A kill loses nothing that was committed."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(0.5):
            if shutil.disk_usage(home).free < RESERVE / 8 and (server := find(home)):
                server.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def run_admin(home: Path, *arguments: str) -> None:
    """Run neo4j-admin on the configuration in `home`. Paths in the arguments are relative to it."""
    command = java_command("org.neo4j.cli.AdminTool", f"-Xmx{memory_share(0.1, 2048)}m")
    tether = [sys.executable, "-I", "-S", str(Path(__file__).with_name("tether.py"))]
    log = home / "logs" / "admin.log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [*tether, *command, *arguments],
            cwd=home,
            env=_environment(home),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        ) as admin,
    ):
        while admin.poll() is None:
            require_disk(home, RESERVE)
            time.sleep(0.05)
    if admin.returncode:
        cause = " ".join(log.read_text(encoding="utf-8", errors="replace").split())[:400] or "it was killed"
        raise ServerError(f"neo4j-admin failed ({cause}); check free disk space and memory, then try again.")


def _environment(home: Path) -> dict[str, str]:
    # Java decodes paths by the locale, and a folder may have a Chinese name.
    return os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf"), "LC_ALL": "C.UTF-8"}


def _is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False
