"""What a certificate must show for each verdict on a split C_t = A_t + E_t."""

import sympy as sp

from theorycheck.checker.families import Sequence, check_at_least, check_at_most
from theorycheck.checker.limits import check_apart, check_limit, check_slow
from theorycheck.checker.monomials import Monomial
from theorycheck.checker.rejection import require
from theorycheck.core.forms import Record
from theorycheck.formula.balls import compare


def check_bounded(certificate: Record, a: Sequence, holds: bool) -> None:
    if holds:
        order = check_at_most(certificate, a)
        require(order is None or order.trend <= 0, "the bound does not grow")
    else:
        require(check_at_least(certificate, a).trend > 0, "the entry grows")


def check_vanishing(certificate: Record, e: Sequence, eps: sp.Expr | None) -> None:
    """Every exponent below `eps` works; with None, no positive one does."""
    if eps is None:
        require(not _decays(check_at_least(certificate, e)), "the entry falls like no power")
    else:
        _require_exponent(check_at_most(certificate, e), eps)


def check_converging(certificate: Record, a: Sequence, point: list[sp.Expr], q: sp.Expr) -> None:
    _require_exponent(check_limit(certificate, a, point), q)


def check_not_converging(certificate: Record, a: Sequence) -> bool:
    """Returns whether the gaps are too large for any E_t to mend (Lemma "No split")."""
    if certificate.get("kind") == "slow":
        order, units = check_slow(certificate, a)
        require(not _decays(order), "the distance falls like no power")
    else:
        units = check_apart(certificate, a)
    return not any(map(_decays, units))


def _decays(order: Monomial) -> bool:
    return compare(order.exponent, 0) < 0


def _require_exponent(order: Monomial | None, claimed: sp.Expr) -> None:
    reaches = order is None or compare(-order.exponent, claimed) >= 0
    require(reaches and compare(claimed, 0) > 0, f"the order has the exponent {claimed}")
