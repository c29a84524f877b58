"""Real kills, of Python and of Java, at each stage of a load."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
import time

import psutil
import pytest

import graphqa
from graphqa import Counts, StoreError
from graphqa.server import process
from graphqa.server.folder import Folder

QUESTION = "姚明的妻子是谁？"
OLD, NEW = [("姚明", "妻子", "某人")], [("姚明", "妻子", "叶莉")]
ROWS = 25_000


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("dump") / "new.tsv"
    rows = [*NEW, *((f"e{n}", "next", f"e{n + 1}") for n in range(ROWS))]
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def folder_kb(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("kills") / "kb")
    with graphqa.connect(folder.home) as kb:
        kb.add(OLD)
        yield folder, kb


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def running_in(home, text):
    found = []
    for candidate in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if text in " ".join(candidate.cmdline()) and candidate.cwd().startswith(str(home)):
                found.append(candidate)
    return found


@contextlib.contextmanager
def loading(target, dump, *options, password=""):
    command = [sys.executable, "-P", "-m", "graphqa", "load", dump, "--kb", target, *options]
    environment = os.environ | {"NEO4J_PASSWORD": password}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as loader:
        yield loader


@pytest.mark.parametrize("stage", ["AdminTool", "CommunityEntryPoint"], ids=["importing", "indexing"])
@pytest.mark.parametrize("victim", ["python", "java"])
def test_a_killed_replacement_of_a_folder(folder_kb, dump, stage, victim):
    folder, kb = folder_kb
    with loading(folder.home, dump, "--replace") as loader:
        java = wait_for(lambda: [p for p in running_in(folder.home / "scratch", stage) if p.name() == "java"])[0]
        (loader if victim == "python" else java).kill()
        assert loader.wait() != 0
        assert "Traceback" not in loader.stderr.read()
    wait_for(lambda: not running_in(folder.home / "scratch", ""))
    assert (kb.counts(), kb.ask(QUESTION).values) == (Counts(1, 2, 1), ["某人"])


def test_a_full_disk_is_found_before_anything_is_written(folder_kb, dump, monkeypatch):
    folder, kb = folder_kb
    usage = shutil.disk_usage(folder.home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=3_000_000))
    with pytest.raises(StoreError, match="free some space"):
        kb.load(dump, replace=True)
    assert kb.counts() == Counts(1, 2, 1)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    Folder(disk / "kb").stop()
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_disk_that_fills_during_a_load(small_disk, dump):
    folder, ballast = Folder(small_disk / "kb"), small_disk / "ballast"

    def terms():
        return kb.driver.execute_query("MATCH (t:Term) RETURN count(t)").records[0][0]

    with graphqa.connect(folder.home) as kb:
        kb.add(OLD)
        for options, left, has_begun in [
            (["--replace"], 0, lambda: running_in(folder.home / "scratch", "AdminTool")),
            ([], 50_000_000, lambda: terms() > 2),
        ]:
            with loading(folder.home, dump, *options) as loader:
                wait_for(has_begun)
                with contextlib.suppress(OSError):
                    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - left))
                assert loader.wait(100) != 0
                assert "free some space" in loader.stderr.read()
            assert (kb.counts(), kb.ask(QUESTION).values) == (Counts(1, 2, 1), ["某人"])
            ballast.unlink()
        assert kb.add(NEW) == Counts(2, 3, 1)


def test_readers_are_served_through_a_replacement(folder_kb, dump):
    folder, kb = folder_kb
    seen = set()
    with loading(folder.home, dump, "--replace") as loader:
        while loader.poll() is None:
            seen.add(tuple(kb.ask(QUESTION).values))
            time.sleep(0.2)
    assert loader.returncode == 0
    assert seen | {("叶莉",)} == {("某人",), ("叶莉",)}
    assert (kb.counts(), kb.ask(QUESTION).values) == (Counts(ROWS + 1, ROWS + 3, 2), ["叶莉"])
    assert len([*folder.home.glob("data-*"), *folder.home.glob("scratch")]) == 1


@pytest.mark.parametrize(("victim", "options"), [("python", ["--replace"]), ("java", ["--replace"]), ("java", [])])
def test_a_killed_load_into_a_uri(uri_kb, server, dump, victim, options):
    def edges():
        return uri_kb.driver.execute_query("MATCH ()-[r]->() RETURN count(r)").records[0][0]

    uri_kb.add(OLD)
    with loading(server.uri, dump, *options, password=server.auth[1]) as loader:
        wait_for(lambda: edges() > 1)
        (loader if victim == "python" else process.find(server.home)).kill()
        assert loader.wait() != 0
        assert "Traceback" not in loader.stderr.read()
    server.revive()
    assert (uri_kb.counts(), uri_kb.ask(QUESTION).values) == (Counts(1, 2, 1), ["某人"])

    seen, done = set(), threading.Event()

    def read():
        while not done.wait(0.3):
            seen.add(tuple(uri_kb.ask(QUESTION).values))

    reader = threading.Thread(target=read)
    reader.start()
    counts = uri_kb.load(dump, replace=bool(options)).counts
    done.set()
    reader.join()
    kept = 0 if options else 1
    assert (counts, edges()) == (Counts(ROWS + 1 + kept, ROWS + 3 + kept, 2), ROWS + 1 + kept)
    assert seen <= {("某人",), ("叶莉",) if options else ("叶莉", "某人")}
