"""Calls that hold over 1 MB. Those named `native_…` hold it where tracemalloc cannot see.

Where a docstring gives the size, in MB, that is used in place of memray's figure.
"""

import collections
import io
import json
import mmap
import multiprocessing
import re
import sqlite3
import subprocess
import sys
import tempfile

import numpy
import polars

_MATRIX = numpy.random.default_rng(1).random((4500, 4500))
_HOLD = "import time; held = b'x' * int(1e8); time.sleep(0.5)"


def a_million_ints() -> int:
    return len(list(range(1_000_000)))


def freed_buffer() -> int:
    return len(bytearray(50_000_000))


def dict_of_strings() -> int:
    return len({f"key {n}": str(n) * 3 for n in range(100_000)})


def small_objects() -> int:
    class Point:
        def __init__(self, x: float) -> None:
            self.x = self.y = x

    return len([Point(n / 2) for n in range(100_000)])


def growing_text() -> int:
    text = io.StringIO()
    for n in range(200_000):
        text.write(f"line {n}\n")
    return len(text.getvalue())


def json_round_trip() -> int:
    return len(json.loads(json.dumps([{"n": n, "tags": ["a", "b"]} for n in range(30_000)])))


def counted_words() -> int:
    words = re.findall(r"\w+", " ".join(f"w{n % 9000}" for n in range(100_000)))
    return len(collections.Counter(words))


def sorted_pairs() -> int:
    return len(sorted(((n * 7919 % 10_007, n) for n in range(100_000)), key=sum))


def garbage_in_a_loop() -> int:
    return sum(len([0] * 250_000) for _ in range(200))


def numpy_array() -> float:
    return float(numpy.ones(5_000_000).sum())


def numpy_temporaries() -> float:
    values = numpy.arange(2_000_000.0)
    return float((numpy.sin(values) * values + numpy.sqrt(values)).sum())


def numpy_from_lists() -> int:
    return numpy.array([[float(n)] * 100 for n in range(10_000)]).size


def pinned_arenas() -> int:
    kept = [n / 2 for n in range(2_000_000)][::2000]
    return len(kept) + len(b"x" * 60_000_000)


def pinned_heap() -> int:
    kept = [b"x" * (n % 2 + 2000) for n in range(40_000)][::50]
    return len(kept) + len(b"x" * int(8e7))


def native_sqlite() -> int:
    database = sqlite3.connect(":memory:")
    database.execute("create table rows (data)")
    database.executemany("insert into rows values (zeroblob(1000))", ([] for _ in range(50_000)))
    return database.total_changes


def native_mmap() -> int:
    with mmap.mmap(-1, 50_000_000) as area:
        for at in range(0, len(area), 4096):
            area[at] = 1
        return len(area)


def native_solve() -> float:
    return float(numpy.linalg.solve(_MATRIX, numpy.ones(4500))[0])


def native_solve_with_its_matrix() -> float:
    return float(numpy.linalg.solve(_MATRIX + 1, numpy.ones(4500))[0])


def native_mapped_file() -> int:
    with tempfile.TemporaryFile() as file:
        file.truncate(80_000_000)
        with mmap.mmap(file.fileno(), 0) as area:
            return area.find(b"x")


def native_polars() -> int:
    """160"""
    frame = polars.select(a=polars.int_range(10_000_000))
    return frame.with_columns(b=polars.col("a") * 2).height


def native_forked_pool() -> int:
    """200"""
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return len(pool.map(exec, [_HOLD] * 2, 1))


def native_spawned_pool() -> int:
    """200"""
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        return len(pool.map(exec, [_HOLD] * 2, 1))


def native_brief_child() -> int:
    """60"""
    return subprocess.run([sys.executable, "-c", "b'x' * int(6e7)"], check=True).returncode
