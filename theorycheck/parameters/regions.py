"""Where a claim holds, from its verdict in each case."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.parameters.partition import Partition
from theorycheck.parameters.wording import in_latex, in_words


@dataclass(frozen=True)
class Region:
    """The claim is proved where `condition` holds. Elsewhere it fails, unless there is a
    `doubt`."""

    condition: sp.Basic
    doubt: str | None

    @staticmethod
    def of[R](partition: Partition[R], verdict: Callable[[R], Verdict]) -> Region:
        doubts = (one.reason for one in map(verdict, partition.answers) if one.basis != "proof")
        return Region(partition.where(lambda answer: verdict(answer).proved), next(doubts, None))

    @property
    def verdict(self) -> Verdict:
        if self.doubt is None and self.condition in (sp.true, sp.false):
            holds = bool(self.condition)
            return proof(holds, f"for {'all values' if holds else 'no value'} of the parameters")
        if self.condition is sp.false:
            return unknown(f"not decided: {self.doubt}")
        how = "exactly" if self.doubt is None else "at least"
        tex = f"This holds {how} when {in_latex(self.condition)}."
        return Verdict("unknown", None, f"holds {how} when {in_words(self.condition)}", tex)


def shown(verdict: Verdict) -> Verdict | str:
    """A proved region has the status unknown, since it is neither all values nor none."""
    is_region = verdict.reason.startswith(("holds exactly when", "holds at least when"))
    return f"{verdict.reason} (proof)" if is_region else verdict
