import csv
import io
import json
import subprocess
import sys
import tomllib

import pytest

import gofish_lab as gl
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.learned.feature_names import GROUPS
from gofish_lab.cli.main import main
from gofish_lab.experiment import resolve

PROMISED = """game bot field players rules seed deals games strength ci_low ci_high mean_books
    mean_asks tie_rate stalled"""


def test_reproduce_judges_each_claim_from_its_own_run(cli):
    found = cli("reproduce", "--deals", 20_000, "--format", "json").json
    assert list(found) == ["format_version", "rows", "comparisons", "claims"]
    assert (len(found["rows"]), len(found["comparisons"])) == (24, 18)
    assert set(PROMISED.split()) <= set(found["rows"][0])
    published = [(c["published"], c["verdict"]) for c in found["claims"][:3]]
    assert published == [(130, "holds"), (240, "holds"), (345, "holds")]
    tiny = cli("reproduce", "--deals", 1, "--format", "json").json
    assert {claim["verdict"] for claim in tiny["claims"]} == {"too few deals"}


def test_reproduce_exits_1_when_a_claim_fails(cli, write, monkeypatch):
    wrong = write("wrong.toml", resolve.REPRODUCE.read_text().replace("about = 240", "about = 180"))
    monkeypatch.setattr("gofish_lab.api.run.REPRODUCE", wrong)
    ran = cli("reproduce", "--deals", 500)
    assert (ran.code, "1 fail" in ran.err) == (1, True)
    assert max(map(len, ran.out.splitlines())) <= 100


def test_formats_agree(cli):
    args = "match", "Sharp", "casual", "--players", "2,3", "--deals", "1e3", "--format"
    rows = cli(*args, "json").json["rows"]
    as_csv = list(csv.DictReader(cli(*args, "csv").out.splitlines()))
    assert as_csv == [{key: str(value) for key, value in row.items()} for row in rows]
    assert f"{rows[1]['strength']:.1f} ±" in cli(*args, "table").out


@pytest.mark.parametrize("format", ["csv", "json"])
def test_data_is_utf_8_whatever_the_locale(cli, write, monkeypatch, format):
    write("Żaneta.py", "def bot(view):\n    return view.legal")
    args = f"gofish-lab match Żaneta.py:bot --deals 5 --jobs 1 --format {format}"
    printed = io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "argv", args.split())
        patch.setattr(sys, "stdout", io.TextIOWrapper(printed, "cp1252", write_through=True))
        with pytest.raises(SystemExit):
            main()
        text = printed.getvalue().decode("utf-8")
    rows = json.loads(text)["rows"] if format == "json" else csv.DictReader(text.splitlines())
    assert [row["bot"] for row in rows] == ["Żaneta.py:bot"]


def test_a_difference_shows_its_own_deals_in_every_format(cli):
    args = "match", "sharp", "--baseline", "casual", "--players", 4, "--within", 2, "--margin", 1
    found = cli(*args, "--format", "json").json
    (compared,), deals = found["comparisons"], found["rows"][0]["deals"]
    assert compared["deals"] < deals
    assert f"stronger  {compared['deals']:,}" in cli(*args).out
    row, baseline = csv.DictReader(cli(*args, "--format", "csv").out.splitlines())
    (record,) = gl.match("sharp", baseline="casual", players=4, within=2, margin=1).to_dict(
        "records"
    )
    assert row == {key: str(value) for key, value in record.items()}
    assert (record["deals"], record["difference_deals"]) == (deals, compared["deals"])
    assert (baseline["bot"], baseline["difference"]) == ("casual", "")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("match shrap", "did you mean 'sharp'"),
        ("match sharp --players 1", "from 2 to 6"),
        ("match sharp --players 7", "from 2 to 6"),
        ("match sharp --deals 0", "deals must be"),
        ("match sharp --jobs 0", "jobs must be"),
        ("match sharp --timeout 0", "timeout must be"),
        ("match sharp --wait nan", "wait must be"),
        ("match sharp --seed -1", "seed must be"),
        ("match memory(events=-1)", "events must be"),
        ("match sharp --rules pears", "did you mean 'pairs'"),
        ("match sharp --rules standard(hand_size=9) --players 6", "54 cards"),
        ("match absent.py:bot", "no bot file"),
        ("match sharp --game quantum", "no bot 'sharp'"),
        ("reproduce --deals 0", "error: deals must be"),
        ("match sharp --scheduler foo://127.0.0.1:1", "not an address"),
        ("run absent.toml", "absent.toml"),
        ("report absent", "not a results folder"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_2(cli, args, words):
    ran = cli(*args.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


def test_bots_lists_both_games(cli):
    assert "sharp" in cli("bots").out
    assert "best_response" in cli("bots", "--game", "quantum").out


def test_help_imports_nothing_slow():
    code = "import sys, gofish_lab.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pandas", "matplotlib", "pydantic"} & set(loaded)


def test_help_agrees_with_what_it_cannot_import(cli):
    deals = tomllib.loads(resolve.REPRODUCE.read_text())["deals"]
    assert f"[default: {deals:,.0f}]" in " ".join(cli("reproduce", "--help").out.split())
    assert listed(GROUPS, "or") in " ".join(cli("train", "--help").out.split())
