"""What all results have in common: JSON, a picture, and a view for notebooks."""

import math
from importlib import import_module
from typing import Any, ClassVar

from theorycheck import __version__
from theorycheck.core.verdict import Verdict

FORMAT = 1


class Result:
    """Base of every result. `present/` draws it, and is loaded only when asked to."""

    kind: ClassVar[str]

    def fields(self) -> dict[str, Any]:
        raise NotImplementedError

    def deciding(self) -> list[Verdict]:
        """The verdicts that set the exit status."""
        return []

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": __version__, "kind": self.kind} | plain(self.fields())

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the result on matplotlib axes, new ones by default, and return them."""
        return import_module("theorycheck.present.plots").plot(self, ax, **options)

    def save_plot(self, path: Any, **options: Any) -> None:
        """Save the picture as PNG, SVG or PDF, by the file's ending."""
        import_module("theorycheck.present.plots").save(self, path, **options)

    def to_latex(self) -> str:
        """The checks as text for an appendix."""
        return import_module("theorycheck.present.appendix").appendix(self)

    def _repr_html_(self) -> str:
        return import_module("theorycheck.present.page").fragment(self)

    def __repr__(self) -> str:
        return import_module("theorycheck.present.terminal").as_text(self)


def plain(value: Any) -> Any:
    """`value` in JSON's types: exact numbers become strings, and non-finite floats null."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return exact_text(value)


def exact_text(value: Any) -> str:
    if hasattr(value, "denominator"):
        # Python refuses to print integers past 4,300 digits, which large games exceed.
        from gmpy2 import mpq

        return str(mpq(int(value.numerator), int(value.denominator)))
    return str(value)
