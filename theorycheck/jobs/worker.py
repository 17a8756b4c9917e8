"""A process that verifies the cells of a sweep, job by job, from its standard input.

It ends when that input does, so it never outlives the process that started it.
"""

import os
import pickle
import signal
import sys
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from theorycheck.jobs.cells import Outcome, Verifier, message

_IDLE_SECONDS = 60


def _outcomes(verifier: Verifier, pickled: bytes) -> list[Outcome] | str:
    try:
        return verifier.outcomes(pickle.loads(pickled))
    except Exception as error:  # unpickling runs the user's own code
        return message(error)


def _listen(source: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(source))
    finally:
        os._exit(0)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's function may print or read, but not on these channels.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(source, jobs), daemon=True).start()
    verifier = Verifier()
    while True:
        try:
            outcome = _outcomes(verifier, jobs.get(timeout=_IDLE_SECONDS))
        except Empty:
            os._exit(0)
        sys.stdout.flush()
        pickle.dump(outcome, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
