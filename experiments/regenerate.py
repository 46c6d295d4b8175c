"""Play every shipped experiment again, and rewrite the tables and figures in the docs.

Run `python -m experiments.regenerate`. With `--resume`, it plays only what is missing.
"""

import argparse
import shutil

import gofish_lab as gl
from experiments import difficulty, explanation, exploits, hit_chances, recovery, tiny_deck
from experiments.doc_tables import PAGES, ROOT, filled
from experiments.examples import follow_tutorial
from experiments.tuning import tune

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="keep the stored results")
    resume = parser.parse_args().resume
    print(tune(ROOT / "results/tuning", force=not resume).best, flush=True)
    for config in sorted(ROOT.glob("experiments/*.toml")):
        if not resume:
            shutil.rmtree(ROOT / "results" / config.stem, ignore_errors=True)
        print(gl.run(config, out=ROOT / "results").path.name, flush=True)
    if not (resume and explanation.PARTS.exists()):
        explanation.explain()
    exploits.exploit(resume)
    if not (resume and tiny_deck.STRENGTHS.exists()):
        tiny_deck.compare()
    if not (resume and recovery.FITS.exists()):
        recovery.recover()
    if not (resume and hit_chances.TENTHS.exists()):
        hit_chances.check()
    if not (resume and difficulty.LEVELS.exists()):
        difficulty.calibrate()
    follow_tutorial()
    for page in PAGES:
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8")
    figure = gl.load(ROOT / "results/memory-curve").plot()
    figure.savefig(ROOT / "docs/images/memory.png", dpi=110, metadata={"Software": None})
