"""Prints, as JSON, how some calls end in a file's scope. Its input is the calls, as JSON."""

from __future__ import annotations

import builtins
import importlib
import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any


class Draw:
    """Seeded inputs for one call."""

    def __init__(self, seed: builtins.int) -> None:
        self.random = random.Random(seed)
        self.arguments: list[object] = []

    def int(self, low: builtins.int, high: builtins.int) -> builtins.int:
        return self.random.randint(low, high)

    def pick(self, *choices: object) -> object:
        return self.random.choice(choices)

    def many(self, make: Callable[[], object], most: builtins.int) -> list[object]:
        return [make() for _ in range(self.int(0, most))]

    def text(self, alphabet: str, most: builtins.int) -> str:
        return "".join(self.random.choices(alphabet, k=self.int(0, most)))

    def watched(self, argument: object) -> object:
        """What the call leaves in this argument is part of its outcome."""
        self.arguments.append(argument)
        return argument


def described(value: object) -> str:
    if isinstance(value, dict):
        inside = [described(item) for item in value.items()]
    elif isinstance(value, (set, frozenset)):
        inside = sorted(map(described, value))
    elif isinstance(value, (list, tuple, Iterator)):
        inside = [described(item) for item in value]
    else:
        inside = [json.dumps(str(value))]
    return f"{type(value).__name__}({', '.join(inside)})"


def scope_of(file: Path) -> dict[str, Any]:
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path.insert(0, str(root))
    name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    return dict(vars(importlib.import_module(name)))


def outcome(call: str, scope: dict[str, Any], draw: Draw) -> dict[str, object]:
    try:
        result = eval(call, {**scope, "draw": draw})
        return {"returned": True, "text": " ".join(map(described, [result, *draw.arguments]))}
    except Exception as error:
        return {"returned": False, "text": repr(error)}


def main() -> None:
    file, setup = sys.argv[1:]
    scope = scope_of(Path(file))
    exec(setup, scope)
    numbered = enumerate(json.load(sys.stdin))
    print(json.dumps([outcome(call, scope, Draw(seed)) for seed, call in numbered]))


if __name__ == "__main__":
    main()
