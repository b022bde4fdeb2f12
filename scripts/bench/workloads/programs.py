"""Calls that do about a second of real work."""

import sys
import time
from collections import defaultdict


def fib(n: int) -> int:
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def lcs(left: str, right: str) -> int:
    above = [0] * (len(right) + 1)
    for letter in left:
        here = [0]
        for at, other in enumerate(right):
            here.append(above[at] + 1 if letter == other else max(above[at + 1], here[at]))
        above = here
    return above[-1]


def index(lines: int) -> int:
    places = defaultdict(list)
    for number in range(lines):
        for word in f"w{number % 5000} x{number % 77} y{number}".split():
            places[word].append(number)
    return len(places)


def nap(seconds: float) -> None:
    time.sleep(seconds)


def chain(depth: int) -> list[object]:
    if depth == 0:
        return []
    link: list[object] = [depth]
    link.append(chain(depth - 1))
    return link


def descend(depth: int) -> int:
    sys.setrecursionlimit(depth + 1000)
    return len(chain(depth))
