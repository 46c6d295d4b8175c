"""An executed notebook shows the viewer and a result, in JupyterLab itself."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import nbclient
import nbformat
import pytest
from playwright.sync_api import expect

CELLS = [
    "import gofish_lab as gl\ngl.replay(['sharp', 'casual'], seed=1)",
    "ranking = gl.rank(['random', 'casual', 'sharp'], deals=500, jobs=1)\nranking",
    "ranking.plot()",
]
# Without these, JupyterLab would ask other hosts for news and extensions.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
PATIENCE = 60  # seconds


@pytest.fixture
def address(tmp_path):
    """Execute and trust a notebook, and serve it from a JupyterLab that has its own settings."""
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    nbformat.write(
        nbclient.execute(nbformat.v4.new_notebook(cells=cells, metadata=kernel)), "a.ipynb"
    )
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    env = os.environ | own
    trust = "from nbformat.sign import TrustNotebookApp as app; app.launch_instance()"
    subprocess.run([sys.executable, "-c", trust, "a.ipynb"], env=env, check=True)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with subprocess.Popen([*command, *OFFLINE], env=env) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(Path("RUNTIME").glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            info = json.loads(next(Path("RUNTIME").glob("jpserver-*.json")).read_text())
            yield f"{info['url']}doc/tree/a.ipynb?token={info['token']}"
        finally:
            server.terminate()


@pytest.mark.slow
def test_the_viewer_and_a_result_show(address, browser):
    page = browser.new_page(viewport={"width": 1280, "height": 2400})
    page.goto(address, timeout=1000 * PATIENCE)
    viewer = page.frame_locator(".jp-OutputArea iframe")
    expect(viewer.locator("#status")).to_contain_text("Ask 0 of", timeout=1000 * PATIENCE)
    viewer.locator("#next").click()
    expect(viewer.locator("#status")).to_contain_text("Ask 1 of")
    expect(viewer.locator(".card").first).to_be_visible()

    outputs = page.locator(".jp-OutputArea")
    expect(outputs.locator("h3").first).to_contain_text("Leaderboard")
    expect(outputs.locator("td", has_text="sharp").first).to_be_visible()
    expect(outputs.locator("img")).to_be_visible()
    assert outputs.locator("img").evaluate("picture => picture.naturalWidth") > 300
