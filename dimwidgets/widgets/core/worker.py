"""The one way in which a view does slow work: on a thread, where the newest job wins."""

import threading
from collections.abc import Iterator

_FINISHED = object()


class Worker:
    """A job is a generator that does its work in pieces and catches its own errors.

    A newer job takes over between two pieces. No thread exists while there is nothing to do.
    """

    def __init__(self) -> None:
        self._job: Iterator[None] | None = None
        self._idle = threading.Condition()

    def start(self, job: Iterator[None]) -> None:
        with self._idle:
            if self._job is None:
                threading.Thread(target=self._work, daemon=True, name="dimwidgets-view").start()
            self._job = job

    def join(self, seconds: float | None = None) -> None:
        """Wait until there is no job, or for `seconds`."""
        with self._idle:
            self._idle.wait_for(lambda: self._job is None, seconds)

    def _work(self) -> None:
        job, is_finished = None, False
        while True:
            with self._idle:
                if is_finished and job is self._job:
                    self._job = None
                    self._idle.notify_all()
                    return
                job = self._job
            is_finished = next(job or iter(()), _FINISHED) is _FINISHED


def as_error(raised: BaseException) -> Exception:
    """A student's sys.exit() must neither end a worker in silence nor, when raised again, the kernel."""
    return raised if isinstance(raised, Exception) else RuntimeError(f"The run raised {raised!r}.")
