"""Every result in the folder `results`, the lettered theorems first."""

from importlib import import_module
from pkgutil import iter_modules

from theorycheck.theorems import results
from theorycheck.theorems.theorem import Theorem


def theorems() -> list[Theorem]:
    names = sorted(module.name for module in iter_modules(results.__path__))
    names.sort(key=lambda name: not name.startswith("theorem"))
    return [import_module(f"{results.__name__}.{name}").THEOREM for name in names]
