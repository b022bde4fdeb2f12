"""How the calling thread has used the processors, and how quick its own one is."""

from __future__ import annotations

from os import O_RDONLY, close, read
from os import open as open_file
from time import perf_counter, process_time, thread_time


def processor_use() -> tuple[float, float, float] | None:
    """Seconds that this thread has waited for a processor and has run, and that all have run."""
    try:
        descriptor = open_file("/proc/thread-self/schedstat", O_RDONLY)
    except OSError:
        return None
    try:
        _, waited, slices = read(descriptor, 200).split()
    finally:
        close(descriptor)
    # A kernel that keeps no such counts gives zeros.
    return (int(waited) / 1e9, thread_time(), process_time()) if int(slices) else None


def _fixed_work() -> float:
    began, rest = perf_counter(), 0
    for number in range(2000):
        rest = (rest + number) % 7
    return perf_counter() - began


def yardstick() -> float:
    """Seconds for a fixed piece of work, now. Three tries are seldom all interrupted."""
    return min(_fixed_work(), _fixed_work(), _fixed_work())
