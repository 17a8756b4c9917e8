"""The studies that ship with the package."""

from pathlib import Path

from theorycheck.core.errors import InputError, suggest

_FOLDER = Path(__file__).parent.parent / "examples"


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def path(name: str) -> Path:
    if name not in names():
        raise InputError(f"'{name}' is not a shipped study; {suggest(name, names())}")
    return _FOLDER / f"{name}.toml"


def summary(name: str) -> str:
    """The comment on the file's first line."""
    return path(name).read_text("utf-8").partition("\n")[0].lstrip("# ")
