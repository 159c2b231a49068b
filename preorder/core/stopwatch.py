"""CPU time, which unlike wall time is comparable between jobs that share a machine."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._last = time.process_time()

    def lap(self, name: str) -> None:
        """Put the time of all threads since the last lap down to `name`."""
        now = time.process_time()
        self.seconds[name], self._last = now - self._last, now
