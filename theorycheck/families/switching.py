"""Games that follow a Markov chain (Lemma "Switching"), and what a verdict says about chance."""

from dataclasses import replace
from operator import methodcaller

import sympy as sp

from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict
from theorycheck.families.chance import Gaussian, Noise, Switch
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.nodes import is_smooth

State = dict[sp.Symbol, sp.Expr]


def with_indicators(total: Sum) -> tuple[Sum, list[State]]:
    """The sum with a symbol for being in each state, and their values in the states that recur."""
    switched = [term for term in total.terms if isinstance(term.matrix, Switch)]
    if not switched:
        return total, [{}]
    chain, *others = {term.matrix.chain for term in switched}
    if others or chain.lasting is None:
        raise Undecided("there is more than one chain, or chance decides which of its states recur")
    if not (chain.mixes or all(is_smooth(term.coefficient) for term in total.terms)):
        raise Undecided("a periodic chain may keep in step with a formula")
    symbols = [sp.Dummy(real=True) for _ in chain.transition]
    terms = [term for term in total.terms if term not in switched]
    for term in switched:
        terms += [Term(term.coefficient * s, m) for s, m in zip(symbols, term.matrix.matrices)]
    states = [{s: sp.Integer(s == symbols[k]) for s in symbols} for k in chain.lasting]
    return total.with_terms(terms), states


def in_each_state(total: Sum) -> list[Sum]:
    general, states = with_indicators(total)
    return [general.mapped(methodcaller("xreplace", at)) if at else total for at in states]


def qualified(verdict: Verdict, total: Sum) -> Verdict:
    """A proof about a random sum says which draws it covers."""
    sources = [f.matrix for f in total.terms if isinstance(f.matrix, Noise | Gaussian | Switch)]
    if verdict.basis != "proof" or not sources:
        return verdict
    is_sure = verdict.proved and all(
        source.chain.has_no_transient if isinstance(source, Switch) else isinstance(source, Noise)
        for source in sources
    )
    return replace(
        verdict, reason=f"{verdict.reason} ({'for every draw' if is_sure else 'almost surely'})"
    )
