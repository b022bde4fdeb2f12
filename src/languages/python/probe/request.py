"""What Foretrace asks of this process: `ProbeRequest` in protocol.ts."""

from __future__ import annotations

from .json_text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Request:
    def __init__(self, file: str) -> None:
        with open(file, "rb") as stream:
            fields = decode(stream.read().decode("utf-8"))
        self.name: str = fields["pass"]
        self.dir: str = fields["dir"]
        self.cache_dir: str = fields["cacheDir"]
        self.root: str = fields["root"]
        self.file: str = fields["file"]
        self.overrides: dict[str, str] = fields["overrides"]
        self.prepare: str | None = fields.get("prepare")
        #: Never for inputs that Foretrace makes up, which come with no entry.
        self.real_database = bool(fields.get("realDatabase") and fields["entry"])
        #: In a notebook, each cell that runs, as `ProjectFiles.cells` in project.ts.
        self.cells: list[dict[str, Any]] = fields.get("cells", [])
        entry: dict[str, Any] = fields["entry"] or {}
        self.call: str | None = entry.get("call")
        self.test: str | None = entry.get("test")
        self.setup: str | None = entry.get("setup")
        self.function: str | None = entry.get("function")
        self.is_script: bool = entry.get("kind") == "script"
        self.args: list[str] = entry.get("args", [])
        #: The target file's own statements are measured, as those of a function are.
        self.top_level = self.is_script and self.function is None
        self.stdin: str = fields["stdin"]
        self.marker: str = fields["marker"]
        self.timeout_seconds: float = fields["timeoutSeconds"]
        self.watch: bool = fields["watch"]
        self.once: bool = fields["once"]
        self.harmless: bool = fields["harmless"]
        self.variation: int = fields["variation"]
        self.options: dict[str, Any] = fields["options"]

    @property
    def written(self) -> list[str]:
        """The set-up and the call: the entry's, or those of a review's first input."""
        first = [*self.options.get("inputs", ()), {"setup": self.setup, "call": self.call}][0]
        return [first["setup"] or "", first["call"] or ""]
