"""The form of something read from JSON.

Once it has its form, an exception in code that reads it is a fault of ours, and says nothing of it.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

# Its form is checked when it is read, and so is not known to a type checker.
Record = dict[str, Any]
FRACTION = re.compile(r"-?\d+(/0*[1-9]\d*)?", re.ASCII)


class Either(NamedTuple):
    one: object
    other: object


def faults(value: object, form: object, place: str = "record") -> Iterator[str]:
    """Where `value` departs from `form`.

    A form is a type, a pattern for a string, None, an Either, a list of the items' form, or a dict
    of the values' forms. A key that ends in "?" may be absent.
    """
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
