"""What to say of each result, once for the terminal, the page and LaTeX."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context
from typing import Any

from theorycheck.core.errors import brief
from theorycheck.core.result import exact_text
from theorycheck.core.verdict import Verdict, evidence
from theorycheck.formula.writing import latex, pretty


@dataclass(frozen=True)
class Fact:
    text: str
    math: str | None = None


@dataclass
class Section:
    title: str
    rows: list[tuple[str, Verdict | Fact]] = field(default_factory=list)
    notes: tuple[str, ...] = ()

    def add(self, label: str, content: Any, math: str | None = None) -> None:
        if content is not None:
            self.rows.append(
                (label, content if isinstance(content, Verdict) else Fact(str(content), math))
            )


def sections(result: Any) -> list[Section]:
    return globals()[f"_{result.kind}"](result)


def _formula(section: Section, label: str, expr: Any) -> None:
    section.add(
        label, pretty(expr).replace("oo", "∞") if expr.is_infinite else pretty(expr), latex(expr)
    )


def _number(value: Any) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else exact_text(value)
    return text if len(text) <= 24 else f"≈{float(value):.6g}"


def _rounded_up(bound: float) -> str:
    """Six digits that are still an upper bound."""
    return f"{float(Context(prec=6, rounding=ROUND_CEILING).create_decimal(bound)):.6g}"


def _vector(values: Any, most: int = 8) -> str:
    more = f", … {len(values) - most} more" if len(values) > most else ""
    return f"({', '.join(map(_number, values[:most]))}{more})"


def _schedule(result: Any) -> list[Section]:
    section = Section("Schedule (the step is 1/λ_t)", notes=result.notes)
    _formula(section, "λ_t", result.formula)
    section.add("Assumption 1", result.assumption1)
    section.add("  steps diverge", result.steps_diverge)
    section.add("  squares converge", result.squares_converge)
    section.add("  drift converges", result.drift_converges)
    section.add("monotone", result.monotone)
    if result.region is not None:
        _formula(section, "region", result.region)
    if result.recommended is not None:
        _formula(section, "recommended", result.recommended)
    _formula(section, "λ_t/t", result.predicted_rate)
    return [section]


def _nash(result: Any) -> list[Section]:
    m, n = result.matrix.shape
    section = Section(f"Nash set of a {m}×{n} game ({result.convention})")
    section.add("value", _number(result.value))
    section.add("dimension", result.dimension)
    vertices = result.vertices or []
    for k, vertex in enumerate(vertices[:12], 1):
        section.add(f"vertex {k}", _vector(vertex))
    if len(vertices) > 12:
        section.add("vertices", f"{len(vertices):,} in all; the JSON lists them")
    section.add("opponent", _vector(result.opponent))
    if result.sharpness is not None:
        section.add(
            "sharpness", f"{result.sharpness:.12g}".replace("inf", "∞: every strategy is optimal")
        )
    if result.point is not None:
        section.add("distance", f"{result.distance(result.point):.12g}")
        section.add("projection", _vector(result.project(result.point)))
    section.notes = tuple(result.notes)
    return [section]


def _rate(rate: Any) -> str | None:
    if rate is None:
        return None
    if hasattr(rate, "low"):
        return (
            "∞ (fitted)"
            if rate.low > 1e9
            else f"{rate.value:.2f} (fitted, {rate.low:.2f} to {rate.high:.2f})"
        )
    text = pretty(rate.decay).replace("oo", "∞")
    return (
        f"at least {text}" if not rate.exact else text if rate.attained else f"{text}, not attained"
    )


def _split(section: Section, family: Any) -> None:
    for label, part in (("A_t", family.a), ("E_t", family.e)):
        small = part.shape[0] * part.shape[1] <= 400 or all(term.name for term in part.terms)
        written = part.to_dict() if small else None
        section.add(
            label, brief(str(written).replace("'", ""), 300) if written else "too large to show"
        )


def _family(result: Any) -> list[Section]:
    section = Section("Game family (the row player minimises)", notes=result.notes)
    if not result.family.split:
        _split(section, result.family)
    section.add("decomposable", result.decomposable)
    section.add("  A_t bounded", result.bounded)
    section.add("  E_t vanishes", result.vanishing)
    section.add("  Nash sets converge", result.converging)
    section.add("ε", _rate(result.eps_rate))
    section.add("q", _rate(result.q_rate))
    if result.bound is not None:
        section.add("M", f"{_rounded_up(result.bound)} (a bound on the entrywise ℓ₁ norm)")
    elif result.bounded.status == "holds":
        section.add("M", "no number is proved")
    section.add("limit point", result.limit_point and _vector(result.limit_point))
    section.add("structure", ", ".join(result.structure.names) or None)
    if result.alternative is None:
        return [section]
    offer = Section("A split that works")
    _split(offer, result.alternative.family)
    offer.add("decomposable", result.alternative.decomposable)
    return [section, offer]


def _simulate(result: Any) -> list[Section]:
    section = Section(f"Run: {result.learner.title}", notes=result.notes)
    precision = f"{result.digits} digits" if result.digits else "float64"
    ending = "" if result.stopped == "rounds" else f" (ended: {result.stopped})"
    section.add("rounds", f"{result.first_round:,} to {result.rounds:,} in {precision}{ending}")
    window = result.windows[-1]
    noise = ", below the rounding level" if window.below_floor else ""
    section.add(
        "last gap", brief(result.number(result.gap), 70) if result.digits else f"{result.gap:.6g}"
    )
    section.add(
        "largest late gap", f"{float(window.max_gap):.6g} from round {window.first:,} on{noise}"
    )
    if window.max_duality_gap is not None:
        section.add("duality gap", f"at most {float(window.max_duality_gap):.6g} in those rounds")
    section.add("x", _vector([float(weight) for weight in result.x]))
    certainty = result.certainty
    checked = "" if result.digits else f"; agrees with mpmath up to {certainty.checked_until:,}"
    ties = f"; {certainty.ties:,} ties" if certainty.ties else ""
    section.add("path", f"certain up to round {certainty.certain_until:,}{checked}{ties}")
    if (inequality := result.inequality) is not None:
        reason = (
            f"the slack is {inequality.slack:.4g}, and its least was {inequality.least_slack:.4g}"
        )
        section.add("inequality (A)", evidence(inequality.holds, reason))
    return [section]


def _fit(result: Any) -> list[Section]:
    section = Section("Fitted rate")
    if result.columns:
        rounds = result.columns["round"] or "the number of the row"
        section.add("columns", f"round: {rounds}; gap: {result.columns['gap']}")
    section.add("gap = o(λ_t/t)", result.rate)
    if result.slope:
        section.add(
            "exponent", "{:.3f} ({:.3f} to {:.3f})".format(result.exponent, *result.interval)
        )
    if result.predicted is not None:
        section.add("exponent of λ_t/t", f"{result.predicted:.3f}")
    return [section]


def _rounds_needed(result: Any) -> str:
    needed = [(gap, result.rounds_for(gap)) for gap in result.targets]
    reached = ", ".join(f"{gap:g} by t = {rounds:,}" for gap, rounds in needed if rounds)
    parts = [f"by (A), some round has a gap of at most {reached}"] if reached else []
    parts += [f"no horizon is proved for {gap:g}" for gap, rounds in needed if not rounds][:1]
    return "; ".join(parts)


def _verify(result: Any) -> list[Section]:
    answer, details = Section(f"Answer for {result.study.name}"), result.details
    answer.add("paper's hypotheses", result.hypotheses)
    answer.add("gap = o(λ_t/t)", result.theorem)
    answer.add("your rate", result.claim)
    basis = f", by {' and '.join(details.results)}" if details.results else ""
    why = "" if details.level == "last-iterate" else f": {details.reason}"
    answer.add("guarantee", f"{details.level}{basis}{why}")
    answer.add("missing", details.missing)
    if details.rate is not None:
        answer.add(
            "proved rate", f"O({pretty(details.rate)})", rf"O\left({latex(details.rate)}\right)"
        )
    if details.level != "none":
        answer.add("rounds for a gap", _rounds_needed(result))
    (run,) = _simulate(result.run)
    run.rows.insert(0, ("hypothesis (S)", result.standing))
    return [answer, *_schedule(result.schedule), *_family(result.family), run, *_fit(result.fit)]


def _falsify(result: Any) -> list[Section]:
    section = Section(f"Search for a counterexample to {result.name}")
    section.add("statement", result.statement)
    section.add("claim", result.claim)
    section.add("tried", ", ".join(f"{count} {kind}" for kind, count in result.tried.items()))
    if result.verification is None:
        return [section]
    section.add("counterexample", result.study.to_toml().strip())
    return [section, _verify(result.verification)[0]]


def _sweep(result: Any) -> list[Section]:
    section = Section(f"Sweep of {result.study.name}: gap = o(λ_t/t)?")
    for cell in result.cells:
        label = ", ".join(
            f"{name}={brief(value, 30)}" for name, value in cell["parameters"].items()
        )
        if "error" in cell:
            section.add(label, f"error: {cell['error']}")
            continue
        theorem, exponent = cell["result"]["theorem"], cell["result"]["fit"]["exponent"]
        fitted = "" if exponent is None else f"; fitted exponent {exponent:.2f}"
        reason = f"guarantee: {cell['result']['guarantee']}{fitted}"
        section.add(label, Verdict(theorem["status"], theorem["basis"], reason))
    reused = f"{result.reused} of {len(result.cells)} cells were already saved"
    section.notes = (*[reused] * bool(result.reused), *result.notes)
    return [section]


def _recheck(result: Any) -> list[Section]:
    section = Section("Recheck")
    section.add("certificates", result.certificates)
    for label, verdict in result.checks:
        section.add(f"  {label}", verdict)
    return [section]
