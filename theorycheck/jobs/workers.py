"""Run the cells of a sweep in other processes. A job carries its data, so no files are shared.

On a cluster too, each cell runs in a child process, so that one which crashes harms no other.
"""

import logging
import os
import pickle
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Lock
from typing import TYPE_CHECKING

import cloudpickle
from loky import cpu_count

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.jobs.cells import Job, Outcome

if TYPE_CHECKING:
    import distributed

# An outcome for each study, or one message for all.
Answer = list[Outcome] | str
Answers = Iterator[tuple[int, Answer]]


class Processes:
    """Runs of worker.py, started when none is idle. They do not rerun the user's script."""

    def __init__(self) -> None:
        self._idle: list[Popen[bytes]] = []
        self._started: set[Popen[bytes]] = set()
        self._lock, self._closed = Lock(), False

    def verify(self, pickled: bytes) -> Answer:
        # A process may have ended while idle, so a cell is blamed only for a fresh one's death.
        for fresh in (False, True):
            process = self._take(fresh)
            assert process.stdin and process.stdout
            try:
                pickle.dump(pickled, process.stdin)
                process.stdin.flush()
                outcome = pickle.load(process.stdout)
            except EOFError, OSError, pickle.UnpicklingError:
                self._end(process)
            else:
                self._idle.append(process)
                return outcome
        return f"the cell ended its process, with the status {process.returncode}"

    def _take(self, fresh: bool) -> Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError("the sweep has ended")
            if self._idle and not fresh:
                return self._idle.pop()
            threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
            path = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
            command = [sys.executable, "-P", "-m", "theorycheck.jobs.worker"]
            process = Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | threads | path)
            self._started.add(process)
            return process

    def _end(self, process: Popen[bytes]) -> None:
        self._started.discard(process)
        with suppress(OSError), process:
            process.kill()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._started):
            process.kill()
        while self._idle:
            self._end(self._idle.pop())


def _pickled(job: Job) -> bytes | str:
    try:
        return cloudpickle.dumps(job)
    except Exception as error:  # pickling runs the user's own code
        return f"the cell cannot be sent to another process: {error!r}"


def on_cores(jobs: dict[int, Job], workers: int | None) -> Answers:
    def outcome(job: Job) -> Answer:
        pickled = _pickled(job)
        return processes.verify(pickled) if isinstance(pickled, bytes) else pickled

    processes, threads = Processes(), ThreadPoolExecutor(workers or cpu_count())
    try:
        futures = {threads.submit(outcome, job): k for k, job in jobs.items()}
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        processes.close()
        threads.shutdown(cancel_futures=True)


_ON_THIS_WORKER = Processes()


def _verify_on_worker(pickled: bytes) -> Answer:
    return _ON_THIS_WORKER.verify(pickled)


def on_cluster(jobs: dict[int, Job], address: str) -> Answers:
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
        futures = {}
        for k, job in jobs.items():
            if isinstance(pickled := _pickled(job), bytes):
                futures[client.submit(_verify_on_worker, pickled, pure=False)] = k
            else:
                yield k, pickled
        finished = distributed.as_completed(futures, loop=client.loop)
        while not finished.is_empty():
            _wait(finished, client, address)
            future = next(finished)
            try:
                outcome = future.result()
            except Exception as error:  # whatever befell the worker
                outcome = f"the worker failed: {error!r}"
            yield futures[future], outcome


def _wait(finished: distributed.as_completed, client: distributed.Client, address: str) -> None:
    """Until a cell is done; but not in silence, nor for ever, on a cluster without workers."""
    deserted = 0
    while not finished.has_ready():
        try:
            deserted = 0 if client.nthreads() else deserted + 1
        except (OSError, RuntimeError) as error:
            raise InputError(f"the scheduler at {address} is lost ({error}); run again") from None
        if deserted == 10:
            logging.getLogger("theorycheck").warning("waiting: %s has no workers", address)
        if deserted > 10 * limits.WORKER_SECONDS:
            raise InputError(
                f"the scheduler at {address} has had no workers for {limits.WORKER_SECONDS:g} s; "
                "start some, and run again"
            )
        time.sleep(0.1)
