"""Looks into code objects, and leads from rewritten ones back to what the program would have."""

from __future__ import annotations

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any

CODE = type((lambda: 0).__code__)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """It, and all the code inside it."""
    yield code
    for constant in code.co_consts:
        if type(constant) is CODE:
            yield from codes_in(constant)


def twin(code: CodeType, within: CodeType) -> CodeType | None:
    """The same function in another compilation of its file."""
    key = code.co_name, code.co_firstlineno, code.co_freevars
    others = codes_in(within)
    return next((c for c in others if (c.co_name, c.co_firstlineno, c.co_freevars) == key), None)


class PlainCode:
    """Gives code without hooks to those who cannot take any other: `marshal` and Numba."""

    def __init__(self) -> None:
        self._rewritten: list[tuple[CodeType, Callable[[], CodeType]]] = []
        #: Told of each function that Numba turns into machine code.
        self.on_jit: Callable[[CodeType], None] = lambda code: None

    def add(self, rewritten: CodeType, plain: Callable[[], CodeType]) -> None:
        self._rewritten.append((rewritten, plain))

    def _origin(self, code: Any) -> Callable[[], CodeType] | None:
        if type(code) is CODE:
            for root, plain in self._rewritten:
                if root.co_filename == code.co_filename and any(c is code for c in codes_in(root)):
                    return plain
        return None

    def is_rewritten(self, code: object) -> bool:
        return self._origin(code) is not None

    def of(self, code: Any) -> Any:
        """Anything but rewritten code is given back as it is."""
        plain = self._origin(code)
        return code if plain is None else twin(code, plain()) or code

    def install(self) -> None:
        plain_dumps, plain_dump = marshal.dumps, marshal.dump

        def dumps(value: Any, /, *rest: Any, **named: Any) -> bytes:
            return plain_dumps(self.of(value), *rest, **named)

        def dump(value: Any, /, *rest: Any, **named: Any) -> object:
            return plain_dump(self.of(value), *rest, **named)

        marshal.dumps, marshal.dump = dumps, dump  # type: ignore[assignment]

    def serve_numba(self) -> bool:
        """Once it is imported. It reads a function's code at one place, or else loads its cache."""
        if not hasattr(sys.modules.get("numba"), "njit"):
            return False
        reader: Any = sys.modules.get("numba.core.bytecode")
        cache: Any = getattr(sys.modules.get("numba.core.caching"), "Cache", None)
        if not hasattr(reader, "get_code_object") or not hasattr(cache, "load_overload"):
            return False
        read, load = reader.get_code_object, cache.load_overload

        def get_code_object(function: object) -> object:
            code = read(function)
            if code is not None:
                self.on_jit(code)
            return self.of(code)

        def load_overload(holder: Any, *arguments: object) -> object:
            get_code_object(getattr(holder, "_py_func", None))
            return load(holder, *arguments)

        reader.get_code_object, cache.load_overload = get_code_object, load_overload
        return True
