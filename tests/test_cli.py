import json

import pytest

from graphqa import demo
from graphqa.server.folder import Folder


def test_load_ask_status_and_stop(cli, write, tmp_path):
    kb = ("--kb", tmp_path / "my kb")
    assert json.loads(cli("status", "--json", *kb).stdout)["triples"] == 0
    assert not kb[1].exists()

    facts = write("姚明\t妻子\t叶莉\n叶莉\t星座\t天蝎座\n", encoding="gb18030")
    loaded = cli("load", facts, "--aliases", write("大姚\t姚明\t1\n"), *kb, LC_ALL="C")
    assert "2 triples" in loaded.stdout
    assert "graphqa stop" in loaded.stderr
    status = json.loads(cli("status", "--json", *kb).stdout)
    assert [status[name] for name in ("running", "triples", "entities", "predicates")] == [True, 2, 3, 2]

    asked = cli("ask", "--json", "--file", write("大姚的妻子的星座是什么？\n\n乔丹是谁？\n"), *kb, LC_ALL="C")
    first, second = map(json.loads, asked.stdout.splitlines())
    assert (asked.returncode, first["values"], second["status"]) == (0, ["天蝎座"], "no_entity")
    assert {"labels", "confidence", "path", "alternatives", "cypher", "browser_url"} < first.keys()

    assert cli("stop", *kb).returncode == 0
    assert not Folder(kb[1]).is_running


def test_demo(cli, demo_kb):
    result = cli("demo")
    assert result.returncode == 0
    assert result.stdout.count("/browser/?") == len(demo.QUESTIONS) - 1
    assert result.stdout.count("No answer") == 1


def test_browse_says_how_to_log_in_without_showing_the_password(cli, demo_kb):
    folder = Folder(demo.default_folder())
    result = cli("browse", "Who wrote Frankenstein?", "--kb", folder.home)
    assert result.stdout.strip() == demo_kb.ask("Who wrote Frankenstein?").browser_url
    assert str(folder.password_file) in result.stderr
    assert folder.auth[1] not in result.stdout + result.stderr


def test_eval(cli, demo_kb, write, tmp_path):
    rows = [
        {"question": "鲁迅的原名是什么？", "answers": ["周树人"]},
        {"question": "老舍的原名是什么？", "answers": ["x"]},
    ]
    file = write("\n".join(map(json.dumps, rows)))
    result = cli("eval", file, "--json", "--errors", tmp_path / "errors.jsonl", "--kb", demo.default_folder())
    assert json.loads(result.stdout)["f1"] == 0.5
    assert json.loads((tmp_path / "errors.jsonl").read_bytes())["values"] == ["舒庆春"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["load", "missing.txt"], "missing.txt does not exist"),
        (["load"], "nothing to load"),
        (["ask", " "], "question is empty"),
        (["ask"], "either a question or --file"),
        (["ask", "Who?", "--model", "missing"], "no readable manifest.json"),
        (["stop", "--kb", "bolt://127.0.0.1:1"], "only a folder's server"),
    ],
)
def test_an_error_is_one_line(cli, arguments, message):
    result = cli(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_dry_run_reads_stdin_and_makes_no_kb(cli, tmp_path):
    result = cli("load", "-", "--dry-run", "--kb", tmp_path / "kb", stdin="实体;属性;值\n姚明;妻子;叶莉\n")
    assert result.stdout.splitlines() == [
        "stdin: separated by semicolons, in utf-8",
        "  columns: subject: 实体, predicate: 属性, object: 值",
        "  records: 1",
        "  e.g. 姚明 | 妻子 | 叶莉",
    ]
    assert not (tmp_path / "kb").exists()


def test_skip_bad_and_export(cli, uri_kb, server, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEO4J_PASSWORD", server.auth[1])
    write("mine", "bad-rows.jsonl")
    result = cli("load", write("a\tp\tb\nbroken\nc\tp\td\n"), "--skip-bad", "--kb", server.uri)
    assert "1 bad rows skipped" in result.stdout
    assert json.loads((tmp_path / "bad-rows-2.jsonl").read_bytes())["line"] == 2
    assert cli("export", "kb.jsonl", "--kb", server.uri).returncode == 0
    assert len((tmp_path / "kb.jsonl").read_bytes().splitlines()) == 2
