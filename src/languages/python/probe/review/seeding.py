"""Gives both versions the same random numbers."""

from __future__ import annotations

import sys

from ..stdlib import borrow

_SEED = 1


def seed_random() -> None:
    borrow("random").seed(_SEED)
    numpy = sys.modules.get("numpy")
    if numpy is not None and hasattr(numpy, "random"):
        numpy.random.seed(_SEED)
    generator = getattr(sys.modules.get("torch"), "default_generator", None)
    if generator is not None:
        generator.manual_seed(_SEED)


def import_generators_for(setup: str) -> None:
    """A set-up that imports such a library itself would draw from it before it could be seeded."""
    for library in ("numpy", "torch"):
        if library in setup and "rand" in setup:
            try:
                __import__(library)
            except ImportError:
                pass  # The set-up will say so.
