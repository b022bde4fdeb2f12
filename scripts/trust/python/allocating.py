"""Calls that allocate in different ways, for python-allocation.ts."""

import asyncio
import csv
import heapq
import io
import json
import re
import threading
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class _Reading:
    sensor: str
    values: list[float]


def _numbers(count: int, state: int = 7) -> Iterator[int]:
    for _ in range(count):
        state = state * 48_271 % 2_147_483_647
        yield state


def records() -> int:
    readings = []
    for number in _numbers(60_000):
        name = f"sensor-{number % 900}"
        values = [number / 3, number / 7]
        readings.append(_Reading(name, values))
    return len(readings)


def shortest_paths() -> int:
    side = 170
    best = {(0, 0): 0}
    queue = [(0, 0, 0)]
    while queue:
        cost, x, y = heapq.heappop(queue)
        for near in ((x + 1, y), (x, y + 1)):
            if max(near) < side and near not in best:
                best[near] = cost + (x * y) % 17
                heapq.heappush(queue, (best[near], *near))
    return len(best)


def merge_sort() -> int:
    def sort(items: list[int]) -> list[int]:
        if len(items) < 2:
            return items
        left = sort(items[: len(items) // 2])
        right = sort(items[len(items) // 2 :])
        return list(heapq.merge(left, right))

    return sort(list(_numbers(15_000)))[0]


def csv_report() -> int:
    text = io.StringIO()
    writer = csv.writer(text)
    for number in _numbers(50_000):
        writer.writerow([number, number % 97, "item"])
    totals: Counter[str] = Counter()
    for row in csv.reader(text.getvalue().splitlines()):
        totals[row[1]] += int(row[0])
    return len(totals)


def log_lines() -> int:
    found = 0
    for number in _numbers(50_000):
        line = f"10.0.{number % 255}.1 GET /page/{number} 200"
        match = re.match(r"(\S+) (\w+) (\S+) (\d+)", line)
        if match and number % 1000 == 0:
            found += len(json.dumps([match.groups()] * 300))
    return found


def batches() -> int:
    batch, written = [], 0
    for at, number in enumerate(_numbers(130_000)):
        batch.append(number & 255)
        if at % 4096 == 4095:
            written += len(",".join(map(str, batch)))
            batch.clear()
    return written


def one_late_copy() -> int:
    window: deque[int] = deque(maxlen=1000)
    total = 0
    for at, number in enumerate(_numbers(150_000)):
        window.append(number)
        total += len(bytearray(60_000_000 if at == 149_000 else 0))
    return total


def fractions() -> int:
    total = Fraction(0)
    for number in range(1, 9000):
        term = Fraction(1, number)
        total += term
    return total.denominator.bit_length()


def workers() -> int:
    results: list[list[str]] = []

    def work(seed: int) -> None:
        for number in _numbers(20_000, seed):
            digits = str(number)
            results.append([digits[:4], digits[4:], digits.zfill(40)])

    threads = [threading.Thread(target=work, args=(seed,)) for seed in (1, 2, 3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return len(results)


async def pipeline() -> int:
    queue: asyncio.Queue[bytes] = asyncio.Queue(50)

    async def produce() -> None:
        for number in _numbers(25_000):
            packet = number.to_bytes(4, "big") * (number % 200)
            await queue.put(packet)

    producer, size = asyncio.ensure_future(produce()), 0
    for _ in range(25_000):
        packet = await queue.get()
        size += len(packet.hex())
    await producer
    return size
