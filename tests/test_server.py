import hashlib
import http.server
import json
import shutil
import socket
import stat
import subprocess
import sys
import threading
import time

import neo4j
import psutil
import pytest

import graphqa
from graphqa import DownloadError, InputError, ServerError, Status
from graphqa.server import jars, process
from graphqa.server.folder import Folder
from graphqa.server.settings import Settings, choose_ports


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A loaded KB whose server is not running."""
    home = tmp_path_factory.mktemp("stopped")
    (home / "facts.tsv").write_text("Ada\tborn in\tLondon\n", encoding="utf-8")
    with graphqa.connect(home / "kb") as kb:
        assert kb.ask("Where was Ada born?").status == Status.EMPTY_KB
        kb.load(home / "facts.tsv")
    return Folder(home / "kb")


def test_safe_defaults(server):
    listening = [c.laddr.ip for c in process.find(server.home).net_connections() if c.status == psutil.CONN_LISTEN]
    assert len(listening) == 2
    assert all(ip.endswith("127.0.0.1") for ip in listening)
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    with graphqa.connect(server.home) as kb:
        settings = dict(map(tuple, kb.driver.execute_query("SHOW SETTINGS YIELD name, value").records))
        assert server.auth[1] not in kb.browser_url
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"
    assert settings["db.transaction.timeout"] == "1m"


def test_two_processes_share_a_server_that_ends_with_its_last_user(stopped):
    assert not stopped.is_running
    program = "import sys, graphqa; kb = graphqa.connect(sys.argv[1]); print(kb.counts().triples, flush=True); input()"
    command = [sys.executable, "-P", "-c", program, stopped.home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        with graphqa.connect(stopped.home) as kb:
            assert kb.counts().triples == int(other.stdout.readline()) == 1
        assert stopped.is_running
        other.kill()
    deadline = time.monotonic() + 60
    while stopped.is_running and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not stopped.is_running


def test_a_copy_runs_beside_its_original(stopped, tmp_path, write):
    shutil.copytree(stopped.home, tmp_path / "copy")
    ports = stopped.uri
    with graphqa.connect(stopped.home) as original, graphqa.connect(tmp_path / "copy") as copy:
        copy.load(write([("Bob", "born in", "Leeds")]))
        assert (original.counts().triples, copy.counts().triples) == (1, 2)
        assert original.ask("Where was Ada born?").values == ["London"]
    assert stopped.uri == ports


def test_a_taken_port(stopped):
    port = Settings.read(stopped.home).http_port
    with (
        socket.create_server(("127.0.0.1", port)),
        pytest.raises(ServerError, match=f"Port {port} is taken.*http_port"),
    ):
        graphqa.connect(stopped.home)


def test_a_folder_with_other_files_is_left_alone(tmp_path, write):
    file = write("mine", "notes.txt")
    with pytest.raises(InputError, match="holds other files"):
        graphqa.connect(tmp_path)
    with pytest.raises(InputError, match="is a file"):
        graphqa.connect(file)
    assert list(tmp_path.iterdir()) == [file]


def test_a_later_folder_format_is_refused(tmp_path):
    (tmp_path / "graphqa.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(graphqa.StoreError, match="upgrade graphqa"):
        graphqa.connect(tmp_path)


def test_a_wrong_password_or_database(server):
    with pytest.raises(ServerError, match="refused the login"):
        graphqa.connect(server.uri, auth=("neo4j", "wrong"))
    with pytest.raises(ServerError, match="no database missing"):
        graphqa.connect(server.uri, auth=server.auth, database="missing")


def test_an_unreachable_server():
    with pytest.raises(ServerError, match="can't be reached"):
        graphqa.connect(f"bolt://127.0.0.1:{choose_ports()[0]}")
    with pytest.raises(InputError, match="not a Neo4j address"):
        graphqa.connect("ftp://127.0.0.1")


def test_the_environment_logs_in_to_a_uri_and_a_folder_ignores_it(server, uri_kb, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", server.auth[1])
    monkeypatch.setenv("GRAPHQA_BROWSER_URL", "https://graph.example/browser/")
    with graphqa.connect(server.uri.replace("bolt", "neo4j")) as kb:
        assert kb.browser_url.startswith("https://graph.example/browser/?dbms=neo4j")
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    monkeypatch.setenv("NEO4J_DATABASE", "missing")
    with graphqa.connect(server.home) as kb:
        assert kb.browser_url.startswith(server.browser)


def test_the_callers_driver_stays_open(server, uri_kb):
    with neo4j.GraphDatabase.driver(server.uri, auth=server.auth) as driver:
        with graphqa.connect(driver) as kb:
            assert kb.driver is driver
        assert driver.execute_query("RETURN 1").records[0][0] == 1
    with pytest.raises(InputError, match="closed"):
        kb.ask("anything")


@pytest.fixture
def mirror():
    """Serves `/whole`, and the same bytes cut short or altered."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "9")
            self.end_headers()
            self.wfile.write({"/whole": b"jar bytes", "/cut": b"jar", "/altered": b"JAR BYTES"}[self.path])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{mirror.server_port}"
        mirror.shutdown()


def test_only_a_whole_download_is_kept(mirror, tmp_path):
    checksum = hashlib.sha256(b"jar bytes").hexdigest()
    for name in ("cut", "altered"):
        with pytest.raises(DownloadError, match="cut short or altered"):
            jars._download(f"{mirror}/{name}", checksum, tmp_path)
    jars._download(f"{mirror}/whole", checksum, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["whole"]


def test_no_network_on_first_use(cli, tmp_path):
    nowhere = f"http://127.0.0.1:{choose_ports()[0]}"
    result = cli("start", "--kb", tmp_path / "kb", GRAPHQA_CACHE=str(tmp_path / "cache"), GRAPHQA_MAVEN_MIRROR=nowhere)
    assert result.returncode == 1
    assert "GRAPHQA_MAVEN_MIRROR" in result.stderr
    result = cli("fetch", HF_HUB_CACHE=str(tmp_path / "hub"), HF_ENDPOINT=nowhere)
    assert result.returncode == 1
    assert "HF_ENDPOINT" in result.stderr


def test_after_fetch_no_network_is_needed(cli, demo_kb):
    graphqa.fetch()
    nowhere = f"http://127.0.0.1:{choose_ports()[0]}"
    assert cli("fetch", HF_ENDPOINT=nowhere, GRAPHQA_MAVEN_MIRROR=nowhere).returncode == 0
