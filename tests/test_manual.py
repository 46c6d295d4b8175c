"""The manual builds as a site with no warning, and works in a browser with no network."""

import functools
import http.server
import inspect
import re
import shutil
import subprocess
import sys
import threading

import pytest

import gofish_lab as gl
from tests.cli.commands import COMMANDS
from tests.processes import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("manual")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Build a copy of the docs, since a build writes pages among its sources."""
    top = tmp_path_factory.mktemp("manual")
    for folder in "docs", "notebooks", "starters":
        shutil.copytree(ROOT / folder, top / folder)
    subprocess.check_call([sys.executable, "-m", "sphinx", "-q", "-W", "docs", "site"], cwd=top)
    return top / "site"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def address(site):
    handler = functools.partial(QuietHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def text_of(page):
    article = re.search(r"<article.*</article>", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.sub(r"<[^>]*>", "", article[0])


def test_each_command_has_a_page_with_all_its_flags(site):
    for name, command in COMMANDS.items():
        page = site / f"reference/commands/{name.replace(' ', '-')}.html"
        terms = re.findall(r"<dt>.*?</dt>", page.read_text(encoding="utf-8"))
        listed = set(re.findall(r"--[\w-]+", " ".join(terms)))
        flags = [p.opts + p.secondary_opts for p in command.params if p.param_type_name == "option"]
        assert listed == {"--help"}.union(*flags), name
        assert command.epilog.splitlines()[-1].strip() in text_of(page).replace("&#39;", "'")


def test_a_function_s_page_gives_each_argument_its_type(site):
    text = text_of(site / "reference/python/gofish_lab.match.html")
    assert all(f"\n{name}" in text for name in inspect.signature(gl.match).parameters)
    assert "playersPlayers | None" in text
    assert "jobsint | None" in text


def test_a_class_s_page_has_its_public_members_and_no_others(site):
    def members(name):
        page = site / f"reference/python/gofish_lab.{name}-class.html"
        return set(re.findall(rf'<dt[^>]* id="gofish_lab\.{name}\.(\w+)"', page.read_text("utf-8")))

    assert members("Bot") == {"name", "compiled", "__call__"}
    assert members("Results") == {name for name in dir(gl.Results) if not name.startswith("_")}
    assert members("Event") == set()


def test_the_list_of_names_says_which_are_in_another_module(site):
    lines = text_of(site / "reference/python.html").splitlines()
    assert {"match", "Rules", "quantum.Rules", "env.BatchEnv"} <= set(lines)


def test_no_two_pages_differ_only_in_letter_case(site):
    pages = [page.as_posix().lower() for page in site.rglob("*.html")]
    assert len(set(pages)) == len(pages)


def test_the_gallery_has_every_notebook(site):
    gallery = (site / "findings/notebooks.html").read_text(encoding="utf-8")
    shown = re.findall(r'<img [^>]*src="../_images/([^"]*)\.png"', gallery)
    assert shown == sorted(notebook.stem for notebook in ROOT.glob("notebooks/*.ipynb"))


def test_no_page_loads_anything_from_elsewhere(site):
    loads = re.compile(r'<(?:script|link|img|iframe)\b[^>]*(?:src|href)="(?:https?:)?//[^"]*')
    for page in site.rglob("*.html"):
        assert not loads.findall(page.read_text(encoding="utf-8")), page


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("cluster", "Run on a cluster"),
        ("house rules", "Play under house rules"),
        ("built-in bots", "Specs and built-in bots"),
        ("gl.match", "gl.match"),
    ],
)
def test_search_finds_the_page(browser, address, words, title):
    page = browser.new_page()
    page.goto(f"{address}/search.html?q={words}")
    page.get_by_text("Search finished").wait_for()
    assert title in page.locator("ul.search > li > a").all_inner_texts()[:2]


@pytest.mark.parametrize(
    "name",
    [
        "tutorial",
        "reference/rules",
        "reference/python/gofish_lab.train",
        "findings/strong-bots",
        "findings/notebooks/2-exploring-results",
    ],
)
def test_a_page_fits_a_phone(browser, address, name):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    assert page.goto(f"{address}/{name}.html").ok
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
