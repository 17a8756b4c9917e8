"""The form of a saved result: every part that a check reads, apart from merely comparing it.

Once a record has this form, an exception in a check is a fault of ours, and says nothing of it.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

# A saved result. Its form is checked when it is read, and so is not known to a type checker.
Record = dict[str, Any]


class Either(NamedTuple):
    one: object
    other: object


# A form is a type, a pattern for a string, None, an Either, a list of the items' form, or a dict of
# the values' forms. A key that ends in "?" may be absent.
_FRACTION = re.compile(r"-?\d+(/0*[1-9]\d*)?", re.ASCII)
_NUMBER, _VERDICT = Either(int, float), {"status": str, "basis": Either(str, None)}
_RUN = {"rounds": int, "digits": Either(int, None)}
_GROWTH = {
    "inputs": {"formula": str},
    "certificates": {"classes": [{"rounds": str, "growth": str}]},
}
_VERIFY = {
    "kind": re.compile("verify"),
    "inputs": dict,
    "schedule": _GROWTH,
    "run": _RUN,
    "rounds_needed": [{"gap": _NUMBER}],
    "theorem": _VERDICT,
    "hypotheses": _VERDICT,
    "claim?": _VERDICT,
}
FORMS: dict[str, object] = {
    "nash": {
        "inputs": {"matrix": list, "maximize": bool, "point": Either(list, None)},
        "value": _FRACTION,
        "certificates": {"strategy": [_FRACTION], "opponent": [_FRACTION]},
        "vertices": Either([[_FRACTION]], None),
    },
    "schedule": _GROWTH | {"inputs": {"formula": str, "eps": object, "q": object}},
    "fit": {"inputs": {"schedule": str, "windows": [[Either(_NUMBER, None)]]}},
    "family": {"inputs": dict},
    "simulate": {"inputs": dict} | _RUN,
    "verify": _VERIFY,
    "falsify": {
        "inputs": dict,
        "claim": _VERDICT,
        "study": Either(dict, None),
        "verification": Either(_VERIFY, None),
    },
    "sweep": {"inputs": {"study": dict}, "cells": [{"parameters": dict, "result?": _VERIFY}]},
}


class Malformed(Exception):
    """The message names the part of the record."""


def faults(value: object, form: object, place: str = "record") -> Iterator[str]:
    """Where `value` departs from `form`."""
    if isinstance(form, Either):
        if any(faults(value, form.other, place)):
            yield from faults(value, form.one, place)
    elif isinstance(form, dict) and isinstance(value, Mapping):
        for key, inner in form.items():
            if (name := key.removesuffix("?")) in value:
                yield from faults(value[name], inner, f"{place}.{name}")
            elif name == key:
                yield f"{place}.{name} is missing"
    elif isinstance(form, list) and isinstance(value, list):
        for k, item in enumerate(value):
            yield from faults(item, form[0], f"{place}.{k}")
    elif not _fits(value, form):
        yield f"{place} has the wrong form"


def _fits(value: object, form: object) -> bool:
    if isinstance(form, re.Pattern):
        return isinstance(value, str) and bool(form.fullmatch(value))
    return isinstance(value, form) if isinstance(form, type) else value is form
