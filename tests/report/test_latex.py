import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, strategies

from gofish_lab.report.tables.contents import all_tables
from gofish_lab.report.tables.latex import escaped, latex
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.store.reading import read_results
from tests.processes import ROOT

NAMES = ["k ≥ 3", '"plain" “curly”', "a--b---c", "*star", "[1]", "Zoë ß λ 魚", "#$%&~_^\\{}<>|"]
TABLE = TextTable(" ".join(NAMES), ["bot", "[2]"], [[name, "1 ± 2"] for name in NAMES], 1, "50%.")


def test_a_table_has_a_caption_and_a_label():
    text = latex(TABLE, "my_study é-strength")
    assert (text.count(r"\caption{"), text.count(r"\label{tab:my-study-strength}")) == (1, 1)
    for spelling in r"k $\ge$ 3", "a-{}-b-{}-{}-c", "\n{*}star", "\n{[}1{]}", r"Zo\"{e}", "U+9B5A":
        assert spelling in text


@pytest.mark.slow
@given(strategies.text())
def test_any_text_becomes_ascii_with_no_loose_special(text):
    spelt = escaped(text)
    assert spelt.isascii() and spelt.isprintable()
    bare = re.sub(r"\$[^$]+\$", "", re.sub(r"\\[^a-zA-Z]", "", spelt))
    assert bare.count("{") == bare.count("}")
    assert not set(bare) & set("#$%&~_^")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tables_compile_and_fit_the_page():
    every = "".join(map(chr, [*range(32, 0x400), *range(0x2000, 0x2700)]))
    rows = [[every[start : start + 4], "1"] for start in range(0, len(every), 4)]
    texts = [latex(TABLE, "names"), latex(TextTable("All", ["a", "b"], rows, 1, ""), "all")]
    long = TextTable("Long", ["a", "b"], [["x", "1"]] * 36, 1, "A long note. " * 60)
    texts.append(latex(long, "long"))
    for folder in sorted(path.parent for path in ROOT.glob("results/**/manifest.json")):
        tables = all_tables(read_results(folder).estimates)
        texts += [latex(t, f"{folder.name}-{key}") + r"\clearpage" for key, t in tables.items()]
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("paper.tex").write_text("\n".join([head, *texts, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    ran = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-1000:]
    assert not re.findall("Overfull .*|Float too large.*|multiply defined", ran.stdout)
