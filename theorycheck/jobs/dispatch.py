"""Where the cells of a sweep are verified: here, unless other processes repay their start."""

import time
from collections import deque
from collections.abc import Iterator

from loky import cpu_count

from theorycheck.dynamics.kernels.fast.engine import FEWEST_LANES
from theorycheck.jobs.cells import Outcome, Verifier, companies
from theorycheck.jobs.workers import on_cluster, on_cores
from theorycheck.studies.study import Study

# In seconds: the start of a worker, and the longest cell that this process takes on.
_START, _LIGHT = 1.5, 2.0
_LANES = 64


def outcomes_of(
    cells: dict[int, Study], gaps: tuple[float, ...], workers: int | None, scheduler: str | None
) -> Iterator[tuple[int, Outcome]]:
    workers, costs = workers or cpu_count(), list(map(_seconds, cells.values()))
    saving = sum(costs) * (1 - 1 / workers)
    # A user's code could end the process that runs it.
    is_safe = not any(cell.has_function for cell in cells.values())
    is_here = is_safe and not scheduler and saving < _START and max(costs, default=0) < _LIGHT
    size = _LANES if is_here else max(1, min(_LANES, -(-len(cells) // workers)))
    # How many workers a cluster has is not known, so each cell may get its own.
    batches = deque(_batches(cells, 1 if scheduler else size))
    verifier, start = Verifier(), time.process_time()
    # Proofs may take far longer than expected.
    while is_here and batches and (time.process_time() - start) * (1 - 1 / workers) < _START:
        batch = batches.popleft()
        yield from zip(batch, verifier.outcomes([cells[k] for k in batch], gaps))
    jobs = {
        j: ([cells[k].document for k in batch], cells[batch[0]].name, gaps)
        for j, batch in enumerate(batches)
    }
    cells.clear()
    for j, answer in on_cluster(jobs, scheduler) if scheduler else on_cores(jobs, workers):
        yield from zip(
            batches[j], [answer] * len(batches[j]) if isinstance(answer, str) else answer
        )


def _batches(cells: dict[int, Study], size: int) -> Iterator[list[int]]:
    """Long cells play alone, so that each is saved as soon as it can be."""
    for group in companies(cells):
        step = size if _seconds(cells[group[0]]) < _LIGHT else 1
        for batch in (group[k : k + step] for k in range(0, len(group), step)):
            yield from [batch] if len(batch) >= FEWEST_LANES else ([k] for k in batch)


def _seconds(cell: Study) -> float:
    """A rough guess."""
    rows, columns = cell.family.c.shape
    per_round = (rows * columns + 1500) * 5e-11 * (200 if cell.digits else 1)
    return 0.07 + (cell.rounds or 0) * per_round * (10 if cell.family.c.sampled else 1)
