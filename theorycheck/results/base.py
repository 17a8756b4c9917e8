"""What all results have in common. Libraries that draw are loaded only when a result is shown."""

# `inspect.signature` would otherwise look up the names that only type checkers import.
from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from theorycheck.core.errors import InputError, suggest
from theorycheck.core.records import FORMAT, Json, plain
from theorycheck.core.verdict import Verdict
from theorycheck.core.version import VERSION
from theorycheck.io.text import PathLike
from theorycheck.present.document import Document
from theorycheck.present.sections import Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Options = Mapping[str, object]


class Result:
    """The base of every result. Each key of its JSON is an attribute too."""

    kind: ClassVar[str]
    format: ClassVar[int] = FORMAT
    version: ClassVar[str] = VERSION
    pictures: ClassVar[tuple[str, ...]] = ()
    _title: ClassVar[str] = ""
    # The attributes that are saved; the optional ones only where they are not None.
    _keys: ClassVar[tuple[str, ...]]
    _optional_keys: ClassVar[tuple[str, ...]] = ()

    def to_dict(self) -> dict[str, Json]:
        """The result as JSON holds it."""
        return self._record()

    def _record(self, *left_out: str) -> dict[str, Json]:
        present = (key for key in self._optional_keys if getattr(self, key) is not None)
        keys = ("format", "version", "kind", *self._keys, *present)
        return {key: plain(self._saved(key)) for key in keys if key not in left_out}

    def _saved(self, key: str) -> object:
        return getattr(self, key)

    def deciding(self) -> list[Verdict]:
        """The verdicts that set the exit status."""
        return []

    def sections(self) -> list[Section]:
        """What the terminal, a notebook and the report show."""
        raise NotImplementedError

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        raise InputError("this result has no picture")

    def plot(self, ax: Axes | None = None, *, kind: str | None = None, **options: object) -> Axes:
        """Draw one of the `pictures` on matplotlib axes, new ones by default, and return them."""
        from theorycheck.present.figures import prepared

        if kind is not None and self.pictures and kind not in self.pictures:
            raise InputError(f"there is no picture '{kind}'; {suggest(kind, self.pictures)}")
        self._draw(ax := prepared(ax), kind, options)
        return ax

    def save_plot(self, path: PathLike, *, kind: str | None = None, **options: object) -> None:
        """Save the picture as PNG, SVG or PDF, by the file's ending."""
        from theorycheck.present.figures import save

        save(lambda ax: self.plot(ax, kind=kind, **options), path)

    def to_latex(self) -> str:
        """What is proved, as a proposition with its proof, for an appendix."""
        from theorycheck.present import appendix

        document = self._proof()
        return (
            appendix.proof(self._title, document) if document else appendix.listing(self.sections())
        )

    def _proof(self) -> Document:
        return []

    def _repr_html_(self) -> str:
        from theorycheck.present.page import fragment

        return fragment(self.sections(), self._proof())

    def __repr__(self) -> str:
        from theorycheck.present.terminal import as_text

        return as_text(self.sections())


def nested(result: Result) -> dict[str, Json]:
    """Within another result, which records the same inputs."""
    return result._record("inputs")
