"""One function for each command. Each imports only what it needs, to start quickly."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import theorycheck as tc
from theorycheck.core.errors import InputError, at
from theorycheck.core.files import write
from theorycheck.core.numbers import NUMBER, rational


def _items(text: str) -> list[str]:
    """Split at the commas outside brackets."""
    items, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "," and not depth:
            items.append("")
        else:
            items[-1] += char
    return [item.strip() for item in items if item.strip()]


def _value(text: str, depth: int = 0) -> Any:
    if text.startswith("[") and text.endswith("]") and depth < 3:
        return [_value(item, depth + 1) for item in _items(text[1:-1])]
    if re.fullmatch(r"-?\d{1,18}", text, re.ASCII):
        return int(text)
    if len(text) < 20 and NUMBER.fullmatch(text) and "/" not in text:
        return float(text) if Decimal(repr(float(text))) == Decimal(text) else text
    return {"true": True, "false": False}.get(text, text)


def _assignments(texts: list[str], option: str) -> dict[str, str]:
    found = {}
    for name, sign, value in (text.partition("=") for text in texts):
        if not sign or name.strip() in found:
            raise InputError(f"{option} takes NAME=VALUE once for each name, such as alpha=0.6")
        found[name.strip()] = value.strip()
    return found


def _study(args: Namespace) -> Any:
    study = tc.load_study(args.study)
    changes = {name: _value(text) for name, text in _assignments(args.set, "--set").items()}
    return study.replace(changes) if changes else study


def _watched(job: Callable[..., Any], unit: str, *positional: Any, **options: Any) -> Any:
    from theorycheck.present.terminal import progress_bar

    with progress_bar(unit) as progress:
        return job(*positional, progress=progress, **options)


def _schedule_or_step(formula: str | None, step: Any) -> tuple[Any, Any]:
    """--step takes the formula, or marks the one that is given."""
    if step is True and formula is None:
        raise InputError("--step needs a formula")
    return (None, formula) if step is True else (formula, step)


def schedule(args: Namespace) -> Any:
    formula, step = _schedule_or_step(args.formula, args.step)
    return tc.check_schedule(formula, step=step, eps=args.eps, q=args.q)


def nash(args: Namespace) -> Any:
    return tc.nash_set(args.file, maximize=args.maximize, point=args.point)


def family(args: Namespace) -> Any:
    return tc.check_family(_study(args))


def simulate(args: Namespace) -> Any:
    options = {"rounds": args.rounds, "digits": args.digits, "series": bool(args.series)}
    result = _watched(tc.simulate, "rounds", _study(args), **options)
    if args.series:
        result.to_csv(args.series)
    return result


def fit(args: Namespace) -> Any:
    from theorycheck.theorem.logs import read_log

    formula, step = _schedule_or_step(args.schedule, args.step)
    return tc.fit_rate(*read_log(args.file, args.column), schedule=formula, step=step)


def verify(args: Namespace) -> Any:
    with at("--gap"):
        gaps = {} if args.gap is None else {"gaps": [rational(args.gap)]}
    return _watched(
        tc.verify, "rounds", _study(args), rounds=args.rounds, digits=args.digits, **gaps
    )


def falsify(args: Namespace) -> Any:
    kinds = {
        key: text and _items(text)
        for key, text in (("games", args.games), ("schedules", args.schedules))
    }
    options = {"method": args.method, "seed": args.seed, "examples": args.examples}
    result = _watched(tc.falsify, "studies", args.claim, **kinds, **options)
    if args.study_out and result.study:
        result.study.save(args.study_out)
    return result


def sweep(args: Namespace) -> Any:
    axes = _assignments(args.vary, "--vary")
    grid = {name: [_value(item) for item in _items(text)] for name, text in axes.items()}
    options = {key: getattr(args, key) for key in ("rounds", "digits", "workers", "scheduler")}
    result = _watched(tc.sweep, "cells", _study(args), grid, args.out, **options)
    if failed := sum("error" in cell for cell in result.cells):
        print(f"{failed} of {len(result.cells)} cells ended in an error", file=sys.stderr)
    return result


def recheck(args: Namespace) -> Any:
    return tc.recheck(args.file)


def examples(args: Namespace) -> None:
    from theorycheck.studies import shipped

    if args.name is None:
        summaries = {name: shipped.summary(name) for name in shipped.names()}
        lines = (f"{name:<25}{summary}" for name, summary in summaries.items())
        print(json.dumps(summaries, indent=1) if args.json else "\n".join(lines))
        return
    text = shipped.path(args.name).read_text("utf-8")
    if args.study_out is None:
        print(json.dumps({args.name: text}) if args.json else text.rstrip())
    elif Path(args.study_out).exists():
        raise InputError(f"{args.study_out} exists; name a new file")
    else:
        write(args.study_out, text)
