"""Run a prover in every case of the parameters, and join the cases that have one answer."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.parameters.case import Case, Ranges, Split
from theorycheck.parameters.systems import Atom, System, bounds, feasible, with_sign


@dataclass(frozen=True)
class Partition[R]:
    """Each point of the ranges lies in one case. The answer is None for a case that does not
    count."""

    cases: list[tuple[Case, R | None]]

    @staticmethod
    def of(
        ranges: Ranges,
        work: Callable[[Case], R | None],
        undecided: Callable[[str], R],
        most: int = limits.CASES,
    ) -> Partition[R]:
        return _explore([(Case.of(ranges), undecided)], work, most)

    def refined(self, work: Callable[[Case], R]) -> Partition[R]:
        """A part for which the further work is not finished keeps its answer."""
        counted = [(case, answer) for case, answer in self.cases if answer is not None]
        return _explore(
            [(case, partial(_kept, answer)) for case, answer in counted], work, limits.CASES
        )

    @property
    def answers(self) -> list[R]:
        return [answer for _, answer in self.cases if answer is not None]

    def only(self, counts: Callable[[R], bool]) -> Partition[R]:
        return Partition([(c, a if a is not None and counts(a) else None) for c, a in self.cases])

    def where(self, test: Callable[[R], bool]) -> sp.Basic:
        """A short condition, which says nothing of the ranges."""
        return self._condition(
            [c for c, answer in self.cases if answer is not None and test(answer)]
        )

    def joined(self, covers: Callable[[R, R, Case], bool]) -> list[tuple[sp.Basic, R]]:
        """Conditions with their answers. One answer `covers` another, in that one's case, if it
        says the same there."""
        groups: list[tuple[R, list[Case]]] = []
        for case, answer in sorted(self.cases, key=lambda pair: -len(pair[0].free)):
            if answer is not None:
                group = next((cases for one, cases in groups if covers(one, answer, case)), None)
                if group is None:
                    groups.append((answer, group := []))
                group.append(case)
        worded = ((self._condition(cases), answer) for answer, cases in groups)
        return [(condition, answer) for condition, answer in worded if condition is not sp.false]

    def within_the_ranges(self, condition: sp.Basic) -> sp.Basic:
        """The same condition, false outside them."""
        return sp.And(_conjunction(self.cases[0][0].domain), condition)

    def _condition(self, inside: list[Case]) -> sp.Basic:
        """The cases' own facts are exact too, and serve where shortening them takes too long."""
        terms = [case.facts for case in inside]
        if (left := self._deadline - time.thread_time()) > 0:
            with suppress(Undecided):
                terms = within(left, partial(self._short_terms, inside))
        return sp.Or(*map(_conjunction, terms))

    @cached_property
    def _deadline(self) -> float:
        return time.thread_time() + limits.WORDING_SECONDS

    def _short_terms(self, inside: list[Case]) -> list[System]:
        outside = [case for case in self._possible if case not in inside]
        inside = [case for case in inside if case in self._possible]
        # What holds in many of the cases is likely to be a border of them all, and is kept longest.
        votes = {atom: sum(_holds(atom, case) for case in inside) for atom in self._borders}
        terms: list[System] = []
        for case in sorted(inside, key=lambda case: -len(case.free)):
            if not any(_lies_in(case, term) for term in terms):
                terms.append(_widened(case, self._possible[case], votes, outside))
        for term in reversed(terms.copy()):
            others = [other for other in terms if other != term]
            if all(any(_lies_in(case, other) for other in others) for case in inside):
                terms = others
        return terms

    @cached_property
    def _possible(self) -> dict[Case, System]:
        """The cases that count, with the borders that hold in each. One in which these contradict
        each other has no point, although the splitting could not tell."""
        known = {
            case: frozenset(atom for atom in self._borders if _holds(atom, case))
            for case, answer in self.cases
            if answer is not None
        }
        return {case: term for case, term in known.items() if feasible(term | case.domain)}

    @cached_property
    def _borders(self) -> set[Atom]:
        """Each side of all that the cases were split on, and of the values that they fix."""
        exprs = {atom.expr for case, _ in self.cases for atom in case.facts}
        exprs |= {s - x for case, _ in self.cases for s, x in case.values.items() if x.is_number}
        return {
            Atom.of(side * e, strict) for e in exprs for side in (1, -1) for strict in (False, True)
        }


def _kept[R](answer: R, doubt: str) -> R:
    return answer


def _explore[R](
    starts: list[tuple[Case, Callable[[str], R]]], work: Callable[[Case], R | None], most: int
) -> Partition[R]:
    """Each case comes with what to say of a part that is not decided."""
    waiting, deadline = deque(starts), time.thread_time() + limits.CASES_SECONDS
    found: list[tuple[Case, R | None]] = []
    while waiting:
        case, undecided = waiting.popleft()
        try:
            if len(found) + len(waiting) > most or time.thread_time() > deadline:
                raise Undecided("the parameters fall into too many cases")
            try:
                found.append((case, work(case)))
            except Split as sign:
                waiting += [(part, undecided) for part in case.split(sign.expr)]
        except Undecided as error:
            found.append((case, undecided(str(error))))
    return Partition(found)


def _in_case(case: Case, atoms: Iterable[Atom]) -> System:
    return frozenset(
        Atom.of(e.xreplace(case.values), strict) for e, strict in atoms if _is_real(e, case)
    )


def _is_real(expr: sp.Expr, case: Case) -> bool:
    return not expr.xreplace(case.values).has(sp.nan, sp.zoo, sp.I)


def _meets(case: Case, term: System) -> bool:
    if any(atom.negated() in case.facts for atom in term):
        return False
    return feasible(case.system | _in_case(case, term)) and feasible(case.facts | term)


@lru_cache(maxsize=1 << 16)
def _holds(atom: Atom, case: Case) -> bool:
    if Atom(atom.expr, True) in case.facts or Atom(-atom.expr, True) in case.facts:
        return Atom(atom.expr, True) in case.facts
    return atom in case.facts or not feasible(case.system | _in_case(case, [atom.negated()]))


def _lies_in(case: Case, term: System) -> bool:
    return all(_holds(atom, case) for atom in term)


def _widened(case: Case, term: System, votes: dict[Atom, int], outside: list[Case]) -> System:
    """The `term` that holds in the case, less each inequality that keeps none of the others out."""

    def keeps_out(other: Case, term: System) -> bool:
        return any(_holds(atom.negated(), other) for atom in term) or not _meets(other, term)

    def worth(atom: Atom) -> tuple:
        is_linear = all(term.as_coeff_Mul()[1].is_Atom for term in sp.Add.make_args(atom.expr))
        return is_linear, votes[atom], -atom.strict, -len(atom.expr.free_symbols), str(atom)

    for atom in sorted(term, key=worth):
        if all(keeps_out(other, term - {atom}) for other in outside):
            term -= {atom}
    if not all(_is_total(atom.expr) for atom in term):
        return case.facts  # they say first where such a formula has a value
    return _with_equations(term, case.domain)


def _is_total(expr: sp.Expr) -> bool:
    """It has a real value at every point."""
    varying = [node for node in sp.preorder_traversal(expr) if node.free_symbols]
    powers = (node for node in varying if node.is_Pow and node.base.free_symbols)
    return not any(isinstance(node, sp.log) for node in varying) and all(
        node.exp.is_Integer and node.exp > 0 for node in powers
    )


def _with_equations(term: System, domain: System) -> System:
    """Where it leaves a parameter one value, it says so, and uses that value."""
    for symbol in sorted({s for atom in term for s in atom.expr.free_symbols}, key=str):
        (low, _), (high, _) = bounds(term | domain, symbol)
        if low == high:
            others = {Atom.of(expr.xreplace({symbol: low}), strict) for expr, strict in term}
            if not feasible(frozenset(others)):
                return term  # it has no point, and the equation alone would give it some
            term = with_sign(symbol - low, 0) | {one for one in others if one.expr.free_symbols}
    return term


def _conjunction(term: System) -> sp.Basic:
    return sp.And(*(_relation(atom, term) for atom in term))


def _relation(atom: Atom, term: System) -> sp.Basic:
    expr, strict = atom
    if expr.as_independent(*expr.free_symbols, as_Add=True)[1].could_extract_minus_sign():
        expr, relation = -expr, sp.Lt if strict else sp.Le
    else:
        relation = sp.Gt if strict else sp.Ge
    if not strict and Atom(-atom.expr, False) in term:
        relation = sp.Eq
    constant, variable = expr.as_independent(*expr.free_symbols, as_Add=True)
    content, variable = variable.as_content_primitive()
    return relation(variable, -constant / content, evaluate=False)
