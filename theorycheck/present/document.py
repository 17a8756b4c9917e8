"""A piece of mathematical writing, for LaTeX and for the page alike."""

from dataclasses import dataclass

from theorycheck.present.typeset import Math, Text, prose


@dataclass(frozen=True)
class Paragraph:
    """Its `label`, such as "Proof.", leads it in bold."""

    text: Text
    label: str = ""


# Math by itself is displayed.
Document = list[Paragraph | Math]


def say(*parts: str | Text, label: str = "") -> Paragraph:
    """A string is text of our own, with formulas between dollar signs."""
    pieces = (prose(part) if isinstance(part, str) else part for part in parts)
    return Paragraph([piece for part in pieces for piece in part], label)
