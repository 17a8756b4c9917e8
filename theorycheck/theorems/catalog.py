"""Every result in the folder `results`, in the order of the files' names."""

from importlib import import_module
from pkgutil import iter_modules

from theorycheck.theorems import results
from theorycheck.theorems.theorem import Theorem


def theorems() -> list[Theorem]:
    names = sorted(module.name for module in iter_modules(results.__path__))
    return [import_module(f"{results.__name__}.{name}").THEOREM for name in names]
