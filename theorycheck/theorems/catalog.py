"""Every result in the folder `results`, the lettered theorems first."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from theorycheck.theorems import results
from theorycheck.theorems.theorem import Theorem


def theorems() -> tuple[Theorem, ...]:
    return _found_in(*results.__path__)


@cache
def _found_in(*folders: str) -> tuple[Theorem, ...]:
    names = sorted(module.name for module in iter_modules(folders))
    names.sort(key=lambda name: not name.startswith("theorem"))
    return tuple(import_module(f"{results.__name__}.{name}").THEOREM for name in names)
