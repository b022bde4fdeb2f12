"""What a pass gives to a `Session`: how to change the code, and what to do around the call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from types import CodeType
    from typing import Any

#: Rewritten code reaches the probe through constants, so no scope of the program gains a name.
#: They are compiled as strings with this prefix, and swapped for objects as the code is loaded.
PLACEHOLDER = "\0foretrace:"


class Meter:
    """Told when the measured stretch begins and ends."""

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def pause(self) -> None:
        """This thread leaves the call for a while, as when a generator has yielded to its test."""

    def resume(self) -> None:
        pass


class SourceFile:
    """A file of the project's, as the instrument's `rewrite` left it."""

    def __init__(
        self, path: str, name: str, text: str, outline: Any, facts: Any, top_level: bool = False
    ) -> None:
        self.path = path
        #: Relative to the root, with forward slashes.
        self.name = name
        self.text = text
        self.outline = outline
        self.facts = facts
        #: Its top level is measured. That of any other file belongs to the line that imports it.
        self.top_level = top_level

    def name_of(self, function: int | None) -> str:
        """`function` is a statement's `owner` in the outline."""
        return "(top level)" if function is None else self.outline["functions"][function]["name"]


class Instrument:
    """Changes each of the project's files as it is imported."""

    #: Tells its code from that of other instruments in the cache.
    name = ""
    #: How many more frames its hooks need than the program does.
    headroom = 0

    def for_file(self, file: str) -> Instrument | None:
        """What gives this file its `name` and `rewrite`. With None, the file is left as it is."""
        return self

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        """Changes its `scopes_of` in place. Returns facts for `constants`, fit for `marshal`."""
        raise NotImplementedError

    def compiled(self, code: CodeType) -> CodeType:
        """Changes what the rewritten tree was compiled to."""
        return code

    def constants(self, source: SourceFile) -> dict[str, object]:
        """The object for each placeholder. Called once for each file."""
        raise NotImplementedError

    def import_begins(self) -> None:
        pass

    def import_ends(self) -> None:
        pass


def bind(code: CodeType, constants: dict[str, object]) -> CodeType:
    """Swaps the placeholders in `code`, and in all code inside it, for their objects."""
    bound = list(code.co_consts)
    for index, constant in enumerate(bound):
        if type(constant) is type(code):
            bound[index] = bind(constant, constants)
        elif type(constant) is str and constant.startswith(PLACEHOLDER):
            bound[index] = constants.get(constant[len(PLACEHOLDER) :], constant)
    return code.replace(co_consts=tuple(bound))
