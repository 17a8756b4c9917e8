"""The form of a saved result: every part that a check reads, apart from merely comparing it."""

import re
from collections.abc import Mapping

from theorycheck.core.forms import FRACTION, Either

_NUMBER = Either(int, float)
_VERDICT = {
    "status": re.compile("holds|fails|unknown"),
    "basis": Either(re.compile("proof|evidence"), None),
    "certificate?": Either(dict, None),
}
_RUN = {"rounds": int, "digits": Either(int, None), "reached?": [{"gap": _NUMBER}]}
_SERIES = "steps_diverge", "squares_converge", "drift_converges"
_SCHEDULE = {
    "inputs": {"formula": str, "eps": str, "q": str},
    **dict.fromkeys((*_SERIES, "assumption1", "monotone"), _VERDICT),
}
_SPLIT = {
    "decomposable": _VERDICT,
    "clauses": dict.fromkeys(("bounded", "vanishing", "converging"), _VERDICT),
    **dict.fromkeys(("eps", "q"), Either(str, Either(_NUMBER, None))),
    "limit_point": Either(list, None),
}
_FAMILY = _SPLIT | {"alternative?": _SPLIT}
_VERIFY = {
    "kind": re.compile("verify"),
    "inputs": dict,
    "schedule": _SCHEDULE,
    "family": _FAMILY,
    "run": _RUN,
    "rounds_needed": [{"gap": _NUMBER}],
    "bounds?": [{"at": int}],
    "some_round?": [{"by": int}],
    "theorem": _VERDICT,
    "hypotheses": _VERDICT,
    "claim?": _VERDICT,
}
FORMS: dict[str, object] = {
    "nash": {
        "inputs": {"matrix": list, "maximize": bool, "point": Either(list, None)},
        "value": FRACTION,
        "certificates": {"strategy": [FRACTION], "opponent": [FRACTION]},
        "vertices": Either([[FRACTION]], None),
    },
    "schedule": _SCHEDULE,
    "fit": {"inputs": {"schedule": str, "windows": [[Either(_NUMBER, None)]]}},
    "family": _FAMILY | {"inputs": dict},
    "simulate": {"inputs": dict} | _RUN,
    "verify": _VERIFY,
    "tune": {"inputs": {"study": dict, "gap": _NUMBER, "rounds": int}},
    "falsify": {
        "inputs": dict,
        "claim": _VERDICT,
        "study": Either(dict, None),
        "verification": Either(_VERIFY, None),
    },
    "sweep": {
        "inputs": {"study": dict, "vary": dict},
        "cells": [{"parameters": dict, "result?": _VERIFY}],
    },
}


def has_cases(record: Mapping[str, object]) -> bool:
    return record["kind"] in ("family", "verify") and "cases" in record


def form_of(record: Mapping[str, object]) -> object:
    return {"inputs": dict, "cases": list} if has_cases(record) else FORMS[str(record["kind"])]


class Malformed(Exception):
    """The message names the part of the record."""
