"""The look that all pictures share."""

from theorycheck.core.errors import brief

INK, ACCENT = "#222222", "#1f5fa8"
COLOURS = (INK, ACCENT, "#b5482a", "#3b7d4f", "#7a5195", "#8a6d1d")


def literal(text: object) -> str:
    """Users' text, which matplotlib must not read as mathematics."""
    return brief(text, 70).replace("$", r"\$")
