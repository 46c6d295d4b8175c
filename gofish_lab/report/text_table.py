"""A table of text, in no format yet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # How many columns, from the left, hold text and not numbers.
    note: str
