"""Why measures' figures may mislead. Every table of them says so, as each may be read alone."""

from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.labels import distinct


def doubts(found: Estimates) -> list[str]:
    """Return sentences on the measures whose means are in doubt."""
    sentences = []
    if found.unsteady:
        names = listed(found.unsteady)
        sentences.append(f"The figures for {names} cannot be trusted: one game gave two values.")
    if found.namesakes:
        names = listed(found.namesakes)
        sentences.append(
            f"These studies define {names} differently, so take care in comparing them."
        )
    return sentences


def with_caveats(note: str, found: Estimates) -> str:
    """Return a table's note, with the doubts and any interval that rests on a guess."""
    sentences = [note, *doubts(found)]
    level = (r for r in found.measures if r.mean == r.ci_low == 0 or r.mean == r.ci_high == 1)
    if names := distinct(level, "measure"):
        sentences.append(
            f"Where the measure {listed(names, 'or')} was always 0 or always 1, its "
            "interval takes it for a rate, and would be too narrow for a count."
        )
    return " ".join(sentences)
