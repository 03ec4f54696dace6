"""Parsing the blocks of a text on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_WORKERS = min(4, os.cpu_count() or 1)

_Result = TypeVar("_Result")


def ended(block: bytes) -> bytes:
    return block if block.endswith(b"\n") else block + b"\n"


def side_by_side(work: Callable[[bytes], _Result], blocks: Iterable[bytes]) -> Iterator[_Result]:
    """Unlike `Executor.map`, this never holds more than a few blocks."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        running: deque[Future[_Result]] = deque()
        for block in blocks:
            running.append(pool.submit(work, ended(block)))
            if len(running) > _WORKERS:
                yield running.popleft().result()
        yield from (each.result() for each in running)
