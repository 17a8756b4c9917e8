"""Run the cells of a sweep in other processes. A job carries its data, so no files are shared."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, as_completed
from functools import partial
from typing import Any

from loky import ProcessPoolExecutor, cpu_count

from theorycheck.core.errors import InputError
from theorycheck.studies.document import Document
from theorycheck.studies.study import Study

Job = tuple[Document, str]
Outcomes = Iterator[tuple[int, dict[str, Any]]]


def verify_cell(job: Job) -> dict[str, Any]:
    from theorycheck.jobs.verify import verify

    try:
        result = verify(Study.from_dict(job[0], name=job[1]))
    except Exception as error:
        return {"error": str(error) if isinstance(error, InputError) else repr(error)}
    return (
        {"error": "interrupted"} if result.run.stopped != "rounds" else {"result": result.to_dict()}
    )


def on_cores(jobs: dict[int, Job], workers: int | None) -> Outcomes:
    """loky's workers do not rerun the user's script, and can be sent lambdas."""
    waiting, alone = dict(jobs), False
    while waiting:
        # A dead worker takes the pool with it. One worker then shows which cell is to blame.
        size = 1 if alone else min(workers or cpu_count(), len(waiting))
        pool = ProcessPoolExecutor(size, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
        try:
            futures = {pool.submit(verify_cell, job): k for k, job in waiting.items()}
            for future in futures if alone else as_completed(futures):
                k, error = futures[future], future.exception()
                if isinstance(error, BrokenExecutor) and not alone:
                    continue
                del waiting[k]
                yield k, {"error": f"the worker failed: {error!r}"} if error else future.result()
                if isinstance(error, BrokenExecutor):
                    break
        finally:
            pool.shutdown(kill_workers=True)
        alone = not alone


def on_cluster(jobs: dict[int, Job], address: str) -> Outcomes:
    """The scheduler hands the cells of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise InputError('a scheduler needs Dask; install the extra "cluster"') from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        # Dask looks inside tuples and dicts for tasks; a partial keeps the job opaque.
        futures = {
            client.submit(partial(verify_cell, job), pure=False): k for k, job in jobs.items()
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except Exception as error:
                outcome = {"error": f"the worker failed: {error!r}"}
            yield futures[future], outcome
