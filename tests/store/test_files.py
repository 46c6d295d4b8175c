"""The manifest and the sums file, byte for byte and as other releases would write them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import gofish_lab as gl
from gofish_lab.store.layout import checksum
from gofish_lab.store.manifest import Manifest, manifest_bytes, read_manifest
from gofish_lab.store.sums_file import read_sums, sums_bytes
from gofish_lab.tournament import sums as summing
from tests.processes import ROOT

FOLDERS = [
    path.parent for root in ("results", "tests") for path in (ROOT / root).rglob("manifest.json")
]
CONFIG = {"name": "a", "bots": ["steady", "sharp"], "deals": 1001}
FOLDER = Path("results/a")


@pytest.mark.slow
def test_every_stored_folder_is_written_back_as_it_was():
    assert len(FOLDERS) > 20
    for folder in FOLDERS:
        manifest, sums = folder / "manifest.json", folder / "sums.parquet"
        assert manifest_bytes(read_manifest(manifest)) == manifest.read_bytes(), folder
        Path("again.parquet").write_bytes(sums_bytes(read_sums(sums)))
        assert pq.read_table("again.parquet").equals(pq.read_table(sums), check_metadata=True)


def assert_as_a_fresh_run(config):
    shutil.rmtree("fresh", ignore_errors=True)
    found, fresh = gl.run(config), gl.run(config, out="fresh")
    for name in "summary", "comparisons", "chairs":
        pd.testing.assert_frame_equal(getattr(found, name), getattr(fresh, name), check_exact=True)


def stored_columns():
    cells, sums = (
        read_manifest(FOLDER / "manifest.json").study.cells,
        read_sums(FOLDER / "sums.parquet"),
    )
    return {cell.bots[0]: sums[cell.key].columns for cell in cells}


def test_a_release_that_sums_one_more_column_reads_and_extends_older_results(monkeypatch, caplog):
    before, usual = gl.run(CONFIG).summary, summing.COLUMNS
    monkeypatch.setattr(summing, "COLUMNS", more := (*usual[:3], "lucky_draws", *usual[3:]))
    assert gl.load(FOLDER).summary.equals(before)
    for deals in 2001, 1500:
        assert_as_a_fresh_run(CONFIG | {"bots": ["casual", "sharp"], "deals": deals})
    columns = stored_columns()
    assert (set(columns["casual"]), set(columns["sharp"])) == (set(more), set(usual))
    assert "damaged" not in caplog.text


def test_results_with_a_column_from_a_later_release_are_read_and_extended(monkeypatch, caplog):
    with monkeypatch.context() as later:
        later.setattr(summing, "COLUMNS", ("lucky_draws", *summing.COLUMNS))
        before = gl.run(CONFIG).summary
    assert gl.load(FOLDER).summary.equals(before)
    assert_as_a_fresh_run(CONFIG | {"deals": 2001})
    assert "damaged" not in caplog.text


def test_force_fills_in_a_new_column(monkeypatch):
    gl.run(CONFIG)
    monkeypatch.setattr(summing, "COLUMNS", (*summing.COLUMNS, "lucky_draws"))
    gl.run(CONFIG, force=True)
    assert set(stored_columns().values()) == {summing.COLUMNS}


def test_a_new_column_leaves_the_checksum_that_release_0_1_knows(monkeypatch):
    usual = pq.read_schema(gl.run(CONFIG, out="usual").path / "sums.parquet").metadata
    monkeypatch.setattr(summing, "COLUMNS", ("lucky_draws", *summing.COLUMNS))
    assert usual.items() < pq.read_schema(gl.run(CONFIG).path / "sums.parquet").metadata.items()


@pytest.mark.parametrize(
    "names", [{"books": "boots"}, {"books": "hits", "hits": "books"}, {"lucky_draws": "luck"}]
)
def test_a_column_under_a_wrong_name_is_damage(monkeypatch, names):
    monkeypatch.setattr(summing, "COLUMNS", (*summing.COLUMNS, "lucky_draws"))
    table = pq.read_table(gl.run(CONFIG).path / "sums.parquet")
    renamed = table.rename_columns([names.get(name, name) for name in table.column_names])
    pq.write_table(renamed.replace_schema_metadata(table.schema.metadata), FOLDER / "sums.parquet")
    with pytest.raises(gl.UsageError, match="is damaged"):
        gl.load(FOLDER)


def test_a_summary_with_fewer_columns_is_brought_up_to_date_without_alarm(caplog):
    summary = gl.run(CONFIG).path / "summary.csv"
    whole = summary.read_text()
    summary.write_text("".join(f"{line.rpartition(',')[0]}\n" for line in whole.splitlines()))
    gl.run(CONFIG)
    assert (summary.read_text(), caplog.text) == (whole, "")


def test_a_new_field_at_its_default_is_not_written():
    class Later(Manifest):
        pool: tuple[str, ...] = ()

    manifest = FOLDERS[0] / "manifest.json"
    assert manifest_bytes(Later(**dict(read_manifest(manifest)))) == manifest.read_bytes()


@pytest.mark.parametrize(("change", "opens"), [({"colour": "red"}, True), ({"study": 7}, False)])
def test_a_manifest_may_gain_keys_but_not_nonsense(change, opens):
    gl.run(CONFIG)
    body = json.loads((FOLDER / "manifest.json").read_text()) | change
    del body["checksum"]
    body["checksum"] = checksum(json.dumps(body, sort_keys=True).encode())
    (FOLDER / "manifest.json").write_text(json.dumps(body))
    if opens:
        assert len(gl.load(FOLDER).summary) == 2
    else:
        with pytest.raises(gl.UsageError, match="is damaged"):
            gl.load(FOLDER)
