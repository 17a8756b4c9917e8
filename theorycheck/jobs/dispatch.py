"""Which cells of a sweep are played together, and where: here, unless other processes repay their
start."""

import time
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from contextlib import suppress

from loky import cpu_count

from theorycheck.dynamics.kernels.fast.engine import FEWEST_LANES
from theorycheck.dynamics.together import company
from theorycheck.families.terms import Family
from theorycheck.jobs.cells import REMEMBERED, Job, Outcome, Verifier
from theorycheck.jobs.workers import on_cluster, on_cores
from theorycheck.studies.document import Document
from theorycheck.studies.study import Study

# In seconds: the start of a worker, and the longest cell that this process takes on.
_START, _LIGHT = 1.5, 2.0
_LANES = 64


class Waiting:
    """Cells are kept as their documents, since the games that they build may be large."""

    def __init__(self, name: str, gaps: tuple[float, ...]) -> None:
        self.name, self.gaps = name, gaps
        self.documents: dict[int, Document] = {}
        self.seconds: dict[int, float] = {}
        self.groups: dict[Hashable, list[int]] = defaultdict(list)
        self.families: deque[tuple[int, Family]] = deque(maxlen=REMEMBERED)
        # A user's code could end the process that runs it.
        self.has_code = False

    def add(self, k: int, cell: Study) -> None:
        self.documents[k], self.seconds[k] = cell.document, _seconds(cell)
        self.has_code |= cell.has_function
        kind = _company(cell) if self.seconds[k] < _LIGHT else None
        self.groups[k if kind is None else (self._first_with(cell.family, k), kind)].append(k)

    def _first_with(self, family: Family, k: int) -> int:
        for first, known in self.families:
            if known.equals(family):
                return first
        self.families.appendleft((k, family))
        return k

    def _batches(self, size: int) -> Iterator[list[int]]:
        for group in self.groups.values():
            for batch in (group[k : k + size] for k in range(0, len(group), size)):
                yield from [batch] if len(batch) >= FEWEST_LANES else ([k] for k in batch)

    def _job(self, batch: list[int]) -> Job:
        return [self.documents[k] for k in batch], self.name, self.gaps

    def outcomes(self, workers: int | None, scheduler: str | None) -> Iterator[tuple[int, Outcome]]:
        workers, costs = workers or cpu_count(), self.seconds.values()
        saved = 1 - 1 / workers
        is_light = sum(costs) * saved < _START and max(costs, default=0) < _LIGHT
        is_here = is_light and not self.has_code and not scheduler
        share = _LANES if is_here else max(1, min(_LANES, -(-len(costs) // workers)))
        # How many workers a cluster has is not known, so each cell may get its own.
        batches = deque(self._batches(1 if scheduler else share))
        verifier, start = Verifier(), time.process_time()
        # Proofs may take far longer than expected.
        while is_here and batches and (time.process_time() - start) * saved < _START:
            batch = batches.popleft()
            yield from zip(batch, verifier.outcomes(self._job(batch)))
        jobs = dict(enumerate(map(self._job, left := list(batches))))
        for j, answer in on_cluster(jobs, scheduler) if scheduler else on_cores(jobs, workers):
            yield from zip(left[j], [answer] * len(left[j]) if isinstance(answer, str) else answer)


def _company(cell: Study) -> Hashable | None:
    with suppress(Exception):  # such a cell plays alone, and reports its fault then
        if cell.rounds and not (cell.has_function or cell.digits or cell.free or cell.length):
            return company(cell.family.c, cell.match, cell.rounds)
    return None


def _seconds(cell: Study) -> float:
    """A rough guess."""
    rows, columns = cell.family.c.shape
    per_round = (rows * columns + 1500) * 5e-11 * (200 if cell.digits else 1)
    return 0.07 + (cell.rounds or 0) * per_round * (10 if cell.family.c.sampled else 1)
