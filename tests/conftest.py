import csv
import itertools
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import graphqa
from graphqa import demo
from graphqa.server.folder import Folder

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test sees the developer's own KBs or logins, and none leaves a server running."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAPHQA_HOME", str(tmp_path_factory.mktemp("home")))
        # These servers are short-lived, so Java's optimising compiler would only take CPU from them.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        for name in ("NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "GRAPHQA_BROWSER_URL"):
            patch.delenv(name, raising=False)
        yield
    for settings_file in tmp_path_factory.getbasetemp().rglob("graphqa.json"):
        Folder(settings_file.parent).stop()


@pytest.fixture
def write(tmp_path):
    """Write rows as a spreadsheet would, or text as it is."""
    names = (f"file{n}.csv" for n in itertools.count())

    def write(content, name=None, encoding="utf-8"):
        path = tmp_path / (name or next(names))
        with path.open("w", encoding=encoding, newline="") as file:
            if isinstance(content, str):
                file.write(content)
            else:
                csv.writer(file).writerows(content)
        return path

    return write


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real Neo4j that the tests reach by its URI, as they would a user's own."""
    folder = Folder(tmp_path_factory.mktemp("server"))
    folder.join()
    yield folder
    folder.leave()


@pytest.fixture
def uri_kb(server):
    """An empty KB on that server."""
    with graphqa.connect(server.uri, auth=server.auth, browser=server.browser) as kb:
        kb.driver.execute_query("MATCH (n) DETACH DELETE n")
        yield kb


@pytest.fixture(scope="session")
def demo_kb(private_home):
    with graphqa.connect(demo.default_folder()) as kb:
        demo.load(kb)
        yield kb


@pytest.fixture(scope="session")
def cases_folder(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("cases") / "知识 库")


@pytest.fixture(scope="session")
def cases_kb(cases_folder):
    """The awkward facts of cases.py, through the bulk importer."""
    import cases

    with graphqa.connect(cases_folder.home) as kb:
        cases.load(kb, cases_folder.home.parent)
        yield kb


@pytest.fixture
def cli():
    def run(*arguments, stdin="", **environment):
        command = [sys.executable, "-P", "-m", "graphqa", *map(str, arguments)]
        result = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment, timeout=300
        )
        assert "Traceback" not in result.stderr
        return result

    return run
