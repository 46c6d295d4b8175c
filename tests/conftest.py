import compileall
import functools
import gc
import logging
import os
import shutil
import sys
import textwrap
from io import StringIO
from json import loads
from pathlib import Path
from typing import NamedTuple

import pytest
import typer.main
from hypothesis import settings

import gofish_lab
from gofish_lab.cli.main import main
from tests.startup import sitecustomize

# Tests run in several processes already, and BLAS threads would only fight them for the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Dask's workers would sample their own stacks a hundred times a second.
os.environ.setdefault("DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED", "False")

_paths = [str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _paths))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Tests start many processes, and where Python writes no bytecode each would compile anew."""
    compileall.compile_dir(Path(gofish_lab.__file__).parent, quiet=2)


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    """Take the test's name out of the environment, so that runs reuse workers as a user's do.

    A run starts new workers whenever the environment has changed. A test that needs new ones asks
    for `new_workers`.
    """
    os.environ.pop("PYTEST_CURRENT_TEST", None)


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return loads(self.out)


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """Each test works in an empty folder, away from the user's data."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GOFISH_LAB_DATA", "data")  # The same for all, or workers would start anew.
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def new_workers(tmp_path, monkeypatch):
    """Make the test's first run start its own workers, with this working folder and `sys.path`."""
    monkeypatch.setenv("WORKERS_OF_TEST", str(tmp_path))


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of a report's time."""
    monkeypatch.setattr("gofish_lab.report.pages.writing._figures", lambda charts: ({}, {}))


@pytest.fixture
def no_curves(monkeypatch):
    """Save a stub for the picture of a training or a search, which is slow to draw."""
    monkeypatch.setattr("gofish_lab.report.figures.figure.picture_of", lambda *_: b"\x89PNG")


@pytest.fixture(scope="module")
def _chromium():
    """Start Chromium for one file only, as Playwright holds this thread's event loop meanwhile."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=os.geteuid() != 0,
            args=["--disable-gpu", "--disable-software-rasterizer"],  # or it emulates a GPU
        )


@pytest.fixture
def browser(_chromium):
    """Give Chromium with nothing open. Each new page has its own cookies, storage and cache."""
    yield _chromium
    for context in _chromium.contexts:
        context.close()


# Typer builds its parser from every command's signature at each call. It keeps nothing of a call.
_parser_of = functools.cache(typer.main.get_command)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process."""
    monkeypatch.setattr(typer.main, "get_command", _parser_of)

    def run(*args, typed=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["gofish-lab", *map(str, args)])
        monkeypatch.setattr(sys, "stdin", StringIO(typed) if isinstance(typed, str) else typed)
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        notices = ("Compiling the simulator",)
        lines = [line for line in err.splitlines(True) if not line.startswith(notices)]
        return Ran(stop.value.code or 0, out, "".join(lines))

    yield run
    logger = logging.getLogger("gofish_lab")
    logger.handlers.clear()
    logger.propagate = True
    logger.setLevel(logging.NOTSET)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write
