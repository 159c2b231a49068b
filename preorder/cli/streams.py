"""Standard input and output, as UTF-8 lines whatever the locale."""

import sys
from collections.abc import Iterable, Iterator
from queue import Queue
from threading import Thread

from preorder.core.files import decode_lines

_BATCH_LINES = 2000
_BATCH_CHARACTERS = 500_000


def input_batches(encoding: str, most_lines: int = _BATCH_LINES) -> Iterator[list[str]]:
    """Yield the lines that have arrived: each as it is typed, or many at a time from a file.

    A fault in the input is raised once the lines before it have been yielded.
    """
    arrived: Queue[str | Exception | None] = Queue(_BATCH_LINES)

    def read() -> None:
        try:
            # Not sys.stdin, which Python could not close at exit while this thread waits on it.
            with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
                for line in decode_lines(stream, "standard input", encoding):
                    arrived.put(line)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    batch: list[str] = []
    size = 0
    while isinstance(item := arrived.get(), str):
        batch.append(item)
        size += len(item)
        if arrived.empty() or len(batch) >= most_lines or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
    if item:
        raise item


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()
