"""One function for each command. Each imports only what it needs, to start quickly."""

import json
import re
from argparse import Namespace
from contextlib import AbstractContextManager
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

import theorycheck as tc
from theorycheck.cli import streams
from theorycheck.cli.destinations import spare_inputs
from theorycheck.core.errors import InputError
from theorycheck.core.numbers import NUMBER
from theorycheck.io import outputs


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


def _value(text: str, depth: int = 0) -> object:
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


def _freed(text: str, study: tc.Study) -> tuple[str, object]:
    name, sign, span = (part.strip() for part in text.partition("="))
    if study.locate(name)[0] != "parameters" or (sign and span.count("..") != 1):
        raise InputError("--free takes a name from [parameters], as in beta or beta=0..2")
    low, _, high = span.partition("..")
    return name, {"free": [low or "-oo", high or "oo"]}


def _study(args: Namespace) -> tc.Study:
    study = tc.load_study(args.study)
    changes = {name: _value(text) for name, text in _assignments(args.set, "--set").items()}
    changes |= dict(_freed(text, study) for text in getattr(args, "free", ()))
    study = study.replace(changes) if changes else study
    spare_inputs(args, study.files.opened)
    if args.picture == "path" and study.family.c.shape[0] != 3:
        raise InputError("a path is drawn for games with three rows; choose another picture")
    return study


def _progress(unit: str) -> AbstractContextManager[tc.Progress | None]:
    from theorycheck.present.terminal import progress_bar

    return progress_bar(unit)


def _schedule_or_step(
    formula: str | None, step: str | Literal[True] | None
) -> tuple[str | None, str | None]:
    """--step takes the formula, or marks the one that is given."""
    if step is True and formula is None:
        raise InputError("--step needs a formula")
    return (None, formula) if step is True else (formula, step)


def _lists(args: Namespace) -> dict[str, Any]:
    """The gaps and the rounds that are asked for."""
    given = {"gaps": args.gap, "at": getattr(args, "at", None)}
    for text in filter(None, given.values()):
        if re.search(r"\d,0\d*(,|$)|(^|,)0,", text):
            raise InputError(f"commas separate the numbers in '{text}'; write 10000 or 0.01")
    return {key: _items(text) for key, text in given.items() if text is not None}


def schedule(args: Namespace) -> tc.Result:
    formula, step = _schedule_or_step(args.formula, args.step)
    return tc.check_schedule(formula, step=step, eps=args.eps, q=args.q)


def nash(args: Namespace) -> tc.Result:
    return tc.nash_set(args.file, maximize=args.maximize, point=args.point)


def family(args: Namespace) -> tc.Result:
    return tc.check_family(_study(args))


def simulate(args: Namespace) -> tc.Result:
    with _progress("rounds") as progress:
        options = {"rounds": args.rounds, "digits": args.digits, "series": args.series or False}
        return tc.simulate(_study(args), progress=progress, **options, **_lists(args))


def tune(args: Namespace) -> tc.Result:
    with _progress("trials") as progress:
        return tc.tune(_study(args), gap=args.gap, rounds=args.rounds, progress=progress)


def fit(args: Namespace) -> tc.Result:
    formula, step = _schedule_or_step(args.schedule, args.step)
    return tc.fit_rate(
        args.file, schedule=formula, step=step, column=args.column, round_column=args.round_column
    )


def verify(args: Namespace) -> tc.Result:
    with _progress("rounds") as progress:
        options = {"rounds": args.rounds, "digits": args.digits, **_lists(args)}
        return tc.verify(_study(args), progress=progress, **options)


def falsify(args: Namespace) -> tc.Result:
    games, schedules = (_items(text) if text else None for text in (args.games, args.schedules))
    options = {"method": args.method, "seed": args.seed, "examples": args.examples}
    with _progress("studies") as progress:
        result = tc.falsify(
            args.claim, games=games, schedules=schedules, progress=progress, **options
        )
    if args.counterexample and result.study:
        text = outputs.COUNTEREXAMPLE_MARK + result.study.to_toml()
        outputs.write(args.counterexample, text, outputs.COUNTEREXAMPLE)
    return result


def sweep(args: Namespace) -> tc.Result:
    axes = _assignments(args.vary, "--vary")
    grid = {name: [_value(item) for item in _items(text)] for name, text in axes.items()}
    options = {key: getattr(args, key) for key in ("rounds", "digits", "workers", "scheduler")}
    with _progress("cells") as progress:
        result = tc.sweep(
            _study(args), grid, args.out, progress=progress, **options, **_lists(args)
        )
    if failed := sum("error" in cell for cell in result.cells):
        streams.message(f"{failed} of {len(result.cells)} cells ended in an error")
    return result


def recheck(args: Namespace) -> tc.Result:
    return tc.recheck(args.file, allow_files=args.allow_files)


def examples(args: Namespace) -> None:
    from theorycheck.studies import shipped

    if args.name is None:
        if args.copy is not None:
            raise InputError("name the study to copy, as in: examples paper --out paper.toml")
        summaries = {name: shipped.summary(name) for name in shipped.names()}
        lines = "\n".join(f"{name:<25}{summary}" for name, summary in summaries.items())
        streams.output((json.dumps(summaries, indent=1) if args.json else lines) + "\n")
        return
    text = shipped.path(args.name).read_text("utf-8")
    if args.copy is None:
        streams.output((json.dumps({args.name: text}) if args.json else text.rstrip()) + "\n")
    elif Path(args.copy).is_file():
        raise InputError(f"{args.copy} exists; name a new file")
    else:
        outputs.write(args.copy, text, outputs.STUDY)
