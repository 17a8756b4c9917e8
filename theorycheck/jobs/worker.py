"""A process that verifies the cells of a sweep, one at a time, from its standard input.

It ends when that input does, so it never outlives the process that started it.
"""

import os
import pickle
import signal
import sys
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

_IDLE_SECONDS = 60


def verify_cell(pickled: bytes) -> object:
    """The JSON of `verify`, or the message of an error."""
    from theorycheck.core.errors import InputError
    from theorycheck.jobs.verify import verify
    from theorycheck.studies.study import Study

    try:
        document, name, gaps = pickle.loads(pickled)
        return verify(Study.from_dict(document, name=name), gaps=gaps).to_dict()
    except Exception as error:  # reported as this cell's error, and never as a verdict
        return str(error) if isinstance(error, InputError) else repr(error)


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
    while True:
        try:
            outcome = verify_cell(jobs.get(timeout=_IDLE_SECONDS))
        except Empty:
            os._exit(0)
        sys.stdout.flush()
        pickle.dump(outcome, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
