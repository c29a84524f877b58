"""Open answers in Neo4j Browser, in headless Chromium."""

import os
import shutil
from urllib.parse import urlsplit

import cases
import pytest
from playwright.sync_api import Error, expect, sync_playwright

from graphqa import demo
from graphqa.server.folder import Folder


@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed")
        yield browser
        browser.close()


def log_in(page, url, folder):
    page.goto(url)
    page.get_by_test_id("password").fill(folder.auth[1])
    page.get_by_test_id("connect").click()


def draw(page):
    """Run the editor's query, and return the captions of the nodes and of the edges."""
    expect(page.get_by_test_id("activeEditor")).to_contain_text("RETURN", timeout=60_000)
    expect(page.get_by_text(":config autoComplete").first).to_be_visible(timeout=60_000)
    page.get_by_test_id("editor-Run").click()
    page.locator("g.relationship text").first.wait_for()
    page.wait_for_timeout(1500)  # Browser would add other edges in this time
    captions = (page.locator(selector).all_text_contents() for selector in ("g.node", "g.relationship text"))
    return [sorted(text.strip() for text in texts) for texts in captions]


def test_a_link_draws_the_path_and_calls_no_other_host(chromium, demo_kb):
    page = chromium.new_page(viewport={"width": 1200, "height": 760})
    hosts = set()
    page.on("response", lambda response: hosts.add(urlsplit(response.url).hostname))
    page.on("requestfailed", lambda request: request.failure == "csp" or hosts.add(urlsplit(request.url).hostname))
    log_in(page, demo_kb.ask("《红楼梦》的作者出生在哪里？").browser_url, Folder(demo.default_folder()))
    assert draw(page) == [sorted(["红楼梦", "曹雪芹", "南京"]), sorted(["作者", "出生地"])]
    assert hosts - {None} == {"127.0.0.1"}
    if screenshot := os.environ.get("GRAPHQA_SCREENSHOT"):
        page.screenshot(path=screenshot)

    # The login is remembered. These two are each other's spouse, and only the supporting fact is drawn.
    page.goto(demo_kb.ask("Who is the spouse of Marie Curie?").browser_url)
    assert draw(page)[1] == ["spouse"]


def test_awkward_names_survive_the_link_and_rare_predicates_have_captions(chromium, cases_kb, cases_folder):
    page = chromium.new_page()
    log_in(page, cases_kb.ask("What is the warranty of Gizmo?").browser_url, cases_folder)
    assert draw(page)[1] == ["warranty"]
    for name, value in cases.QUOTED.items():
        page.goto(cases_kb.ask(f"What is the category of {name}?").browser_url)
        nodes, edges = draw(page)
        assert (len(nodes), edges) == (2, ["category"])
        assert any(caption and value.startswith(caption.rstrip("…")) for caption in nodes)
