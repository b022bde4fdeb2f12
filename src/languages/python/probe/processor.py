"""How the calling thread has used the processors, where the system tells."""

from __future__ import annotations

from os import O_RDONLY, close, read
from os import open as open_file
from time import process_time, thread_time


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
