"""A KB folder: its server, and who is using it.

Each user holds a file lock under `users/`, which the OS frees however that user ends. The server stops when no lock is
held, unless the file `keep` says that it was started to stay.
"""

import contextlib
import dataclasses
import os
import secrets
import shutil
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from graphqa.errors import InputError
from graphqa.progress import say, step
from graphqa.server import process
from graphqa.server.settings import HOST, SETTINGS_FILE, Settings, choose_ports, is_free, write_conf

USER = "neo4j"
_LOCK_FILE = "graphqa.lock"


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.home = Path(path).expanduser().resolve()
        self.password_file = self.home / "password"
        self._keep = self.home / "keep"
        self._lease: FileLock | None = None

    @property
    def exists(self) -> bool:
        return (self.home / SETTINGS_FILE).exists()

    @property
    def is_running(self) -> bool:
        return process.find(self.home) is not None

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{Settings.read(self.home).bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{Settings.read(self.home).http_port}/browser/"

    @property
    def auth(self) -> tuple[str, str]:
        return USER, self.password_file.read_text(encoding="utf-8").strip()

    def join(self) -> None:
        """Become a user of the server, creating the folder and starting the server as needed."""
        self._claim_folder()
        with self._locked():
            if not self.exists:
                self._create()
            if not self.is_running:
                self._keep.unlink(missing_ok=True)
            self._ensure_running()
            self._lease = FileLock(self.home / "users" / uuid.uuid4().hex, thread_local=False)
            self._lease.acquire()

    def leave(self) -> None:
        if self._lease:
            self._lease.release()
            self._lease = None
            self.stop_if_unused()

    def keep_running(self) -> bool:
        """Let the server outlive its users. Return whether that is new."""
        kept = self._keep.exists()
        self._keep.touch()
        return not kept

    def stop(self) -> bool:
        if not self.exists:
            return False
        with self._locked():
            self._keep.unlink(missing_ok=True)
            return process.stop(self.home)

    def stop_if_unused(self) -> bool:
        """Return whether the server still depends on its users."""
        if not self.exists:
            return False
        with self._locked():
            if self._keep.exists():
                return False
            if not self._has_users():
                process.stop(self.home)
            return self.is_running

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """Room for one load at a time, on the KB's own disk."""
        lock = FileLock(self.home / "load.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            say("Waiting for another load into this KB to end")
            lock.acquire()
        scratch = self.home / "scratch"
        try:
            self._clear_unfinished(scratch)
            scratch.mkdir()
            yield scratch
        finally:
            try:
                self._clear_unfinished(scratch)
            finally:
                lock.release()

    @contextlib.contextmanager
    def joined(self) -> Iterator[None]:
        self.join()
        try:
            yield
        finally:
            self.leave()

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        with self._locked():
            process.stop(self.home)
            try:
                yield
            finally:
                self._start()

    def revive(self) -> None:
        """Wait out a restart, or start a server that died."""
        if self._lease and self.exists:
            with self._locked():
                self._ensure_running()

    def _ensure_running(self) -> None:
        if self.is_running:
            process.await_ready(self.home, Settings.read(self.home))
        else:
            self._start()

    def _clear_unfinished(self, scratch: Path) -> None:
        """Remove what a load leaves, whether it ended or was killed."""
        Folder(scratch).stop()
        for path in (scratch, *self.home.glob("data-[01]")):
            if path.name != Settings.read(self.home).data:
                shutil.rmtree(path, ignore_errors=True)

    def _locked(self) -> FileLock:
        return FileLock(self.home / _LOCK_FILE)

    def _claim_folder(self) -> None:
        if self.home.is_file():
            raise InputError(f"{self.home} is a file; name a folder for the KB, then load the file into it.")
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        names = {path.name for path in self.home.iterdir()}
        if names and names.isdisjoint({SETTINGS_FILE, _LOCK_FILE}):
            raise InputError(f"{self.home} holds other files and no KB; name a new or empty folder.")

    def _create(self) -> None:
        self.home.chmod(0o700)
        settings = Settings(*choose_ports(), ports_chosen_for=str(self.home))
        write_conf(self.home, settings)
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(secrets.token_hex(16), encoding="utf-8")
        # From a file, so that the password never shows in the process list.
        process.run_admin(self.home, "dbms", "set-initial-password", f"@{self.password_file.name}")
        settings.write(self.home)

    def _start(self) -> None:
        settings = Settings.read(self.home)
        if settings.ports_chosen_for != str(self.home):
            bolt, http = settings.bolt_port, settings.http_port
            if not (is_free(bolt) and is_free(http)):
                bolt, http = choose_ports()
            settings = dataclasses.replace(settings, bolt_port=bolt, http_port=http, ports_chosen_for=str(self.home))
            settings.write(self.home)
        (self.home / "logs").mkdir(exist_ok=True)
        # First, so that a user killed during the start leaves no server behind. It waits for the folder's lock.
        watchdog = [sys.executable, "-P", "-m", "graphqa.server.watchdog", str(self.home)]
        process.spawn(watchdog, self.home, self.home / "logs" / "watchdog.log")
        with step("Starting Neo4j"):
            process.start(self.home, settings)

    def _has_users(self) -> bool:
        for lease in (self.home / "users").glob("*"):
            try:
                with FileLock(lease, timeout=0):
                    pass
            except Timeout:
                return True
            lease.unlink(missing_ok=True)
        return False
