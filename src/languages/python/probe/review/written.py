"""The files that an input leaves: `WrittenFile` in trial.ts."""

from __future__ import annotations

import os
from stat import S_ISREG

from ..stdlib import borrow
from ..watch import audit
from ..watch.places import Places, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..request import Request

MOST_FILES = 100
_TEXT_BYTES = 1_000_000
_MOST_BYTES = 100_000_000
_REPLACES = ("os.remove", "os.rename", "os.link", "os.symlink", "shutil.rmtree", "os.truncate")


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        stats = os.stat(path)
    except (OSError, ValueError):
        return None
    return stats.st_size, stats.st_mtime_ns


class _Touch:
    def __init__(self, given: str, path: str) -> None:
        self.given = given
        self.before = _stamp(path)
        self.only_appends = True
        self.replaces = False


class Written:
    def __init__(self, request: Request) -> None:
        self._places = Places(request)
        self._touched: dict[str, _Touch] = {}
        self._folder: str | None = None
        audit.listen(("open", "sqlite3.connect", *_REPLACES), self._hear)

    def begin(self) -> None:
        self._touched, self._folder = {}, os.getcwd()

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._folder is None:
            return
        try:
            paths = audit.paths_of(event, arguments)
            for given in paths[-1:] if event.endswith("link") else paths:
                path = resolve(given)
                touch = self._touched.setdefault(path, _Touch(given, path))
                flags = arguments[2] if event == "open" else 0
                touch.only_appends &= bool(flags & os.O_APPEND)
                touch.replaces |= event in _REPLACES or bool(flags & os.O_TRUNC)
        except Exception:
            pass  # The arguments are bad, which the operation itself will say.

    def end(self, text: str, variables: dict[str, object], elsewhere: bool) -> list[dict[str, Any]]:
        """A temporary file counts only if the input's `text` or one of its `variables` names it."""
        folder, self._folder = self._folder, None
        if not self._touched:
            return []
        holders = {folder or "": "."} if elsewhere else {}
        for variable, value in variables.items():
            held = str(value) if type(value).__module__.startswith("pathlib") else value
            if type(held) is str and os.path.isabs(held) and "\0" not in held:
                holders.setdefault(resolve(held), f"<{variable}>")
        files: list[dict[str, Any]] = []
        for path, touch in sorted(self._touched.items()):
            names = [
                (name + path[len(held) :].replace(os.sep, "/")).removeprefix("./")
                for held, name in holders.items()
                if (path + os.sep).startswith(held + os.sep)
            ]
            if os.path.isabs(touch.given) and touch.given in text:
                names.append(touch.given)
            name = self._places.name_of(path) or next(iter(names), None)
            content = name and len(files) <= MOST_FILES and _left_at(path, touch)
            if content:
                files.append({"name": name, **content})
        return files


def _left_at(path: str, touch: _Touch) -> dict[str, Any] | None:
    after = _stamp(path)
    if after is None:
        return None if touch.before is None else {"summary": "removed"}
    if after == touch.before and not touch.replaces:
        return None
    earlier = touch.before[0] if touch.before else 0
    start = earlier if touch.only_appends else 0
    try:
        if not S_ISREG(os.stat(path).st_mode):
            return None
        content = _content(path, start, after[0] - start)
    except Exception:
        content = {"summary": "written, and could not be read"}
    return {**content, "appended": touch.only_appends, "hadContent": earlier > 0}


def _content(path: str, start: int, size: int) -> dict[str, Any]:
    if size > _MOST_BYTES:
        return {"summary": f"{size} bytes, which were not read"}
    with open(path, "rb") as stream:
        stream.seek(start)
        data = stream.read()
    if data.startswith(b"SQLite format 3\0"):
        # Its bytes also count the transactions that made it.
        database = borrow("sqlite3").connect(path, timeout=0)
        try:
            data = "\n".join(database.iterdump()).encode()
        finally:
            database.close()
    if len(data) <= _TEXT_BYTES and b"\0" not in data:
        try:
            return {"text": data.decode()}
        except UnicodeDecodeError:
            pass
    digest = borrow("hashlib").sha256(data).hexdigest()[:12]
    return {"summary": f"{len(data)} bytes with the SHA-256 {digest}…"}
