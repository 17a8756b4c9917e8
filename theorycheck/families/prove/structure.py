"""The structures of A_t under which the last iterate is proved to converge."""

from dataclasses import dataclass
from math import lcm

from theorycheck.asymptotics.monotone import decreases
from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.size import Size, size_on
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit
from theorycheck.families.prove.regimes import Games


@dataclass(frozen=True)
class Structure:
    """Each field is set only where it is proved, and for all large t.

    settles: the order of A_t's distance from a fixed or periodic game with this `period`.
    scaled:  A_t = a_t·A with a_t ≥ 0 non-increasing.
    sharp:   the order of the error with which the gap grows linearly away from a fixed set,
             which is a single strategy if `single`; `by_basis` if no limit game is degenerate.
    """

    settles: Size | None = None
    period: int = 1
    scaled: bool = False
    sharp: Size | None = None
    single: bool = False
    by_basis: bool = False

    @property
    def settling(self) -> str:
        """The name of the game to which A_t settles; empty if there is none."""
        if self.settles is None:
            return ""
        kind = "fixed" if self.period == 1 else "periodic"
        return kind if self.settles.upper is None else f"asymptotically {kind}"

    @property
    def names(self) -> list[str]:
        names = self.settling, "scaled" * self.scaled, "sharp" * (self.sharp is not None)
        return list(filter(None, names))


def find_structure(games: Games, limit: Limit) -> Structure:
    found: dict = {}
    for finder in (
        (_settles, _scaled, _sharp)
        if not games.terms or games.variants == [games.coefficients]
        else (_sharp,)
    ):
        try:
            found |= finder(games, limit)
        except Undecided:
            continue
    return Structure(**found)


def _settles(games: Games, _: Limit) -> dict:
    limits, sizes = set(), []
    for tail, coefficients in games.branches:
        parts = [tail.parts(f) for f in coefficients]
        if any(large or constant.free_symbols for large, constant, _ in parts):
            return {}
        limits.add(tuple(constant for _, constant, _ in parts))
        sizes += [size_on(tail, f - constant) for f, (_, constant, _) in zip(coefficients, parts)]
    tails = [tail for tail, _ in games.branches]
    size = Size.largest(sizes)
    if size.decay == 0 or (len(limits) > 1 and any(tail.guards or tail.sparse for tail in tails)):
        return {}
    return {"settles": size, "period": lcm(*(t.period for t in tails)) if len(limits) > 1 else 1}


def _scaled(games: Games, _: Limit) -> dict:
    regimes = games.regimes
    if len(games.terms) != 1 or len({regime.coefficients for regime in regimes}) != 1:
        return {}
    weight = games.terms[0].coefficient * regimes[0].coefficients[0]
    return {"scaled": bool(weight.free_symbols) and decreases(-weight) is None}


def _sharp(games: Games, limit: Limit) -> dict:
    """Hoffman's bound makes each limit game sharp about its own Nash set."""
    regimes = games.regimes
    if not games.terms:
        return {"sharp": Size()}
    if games.magnitude != ONE:
        return {}
    if len(regimes) == 1 and regimes[0].limit is None and regimes[0].constant:
        return {"sharp": Size()}
    sets = {regime.limit for regime in regimes if regime.limit is not None}
    if any(regime.limit is None for regime in regimes):
        return {}
    if all(one.solution.nondegenerate for one in sets):
        return {"sharp": limit.distance, "single": True, "by_basis": True}
    corners = {tuple(one.polytope.vertices()) for one in sets} if len(sets) > 1 else {()}
    size = Size.largest(regime.remainder for regime in regimes)
    if len(corners) > 1 or size.decay == 0:
        return {}
    return {"sharp": size, "single": sets.pop().dimension == 0}
