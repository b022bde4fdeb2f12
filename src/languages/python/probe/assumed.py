"""Finds the names that a file takes for granted, as a solution from LeetCode does."""

from __future__ import annotations

import builtins

from .report import Failure
from .stdlib import borrow

#: What that site imports for a solution. The first that has a name gives it.
_MODULES = (
    *("collections", "typing", "heapq", "bisect", "functools", "itertools", "math", "operator"),
    *("string", "copy", "random", "statistics", "datetime", "re", "json", "io", "sys", "time"),
)
_SORTED = ("SortedList", "SortedDict", "SortedSet")
#: For a file that has lost the comment which defines them.
_CLASSES = {
    "ListNode": "class ListNode:\n    def __init__(self, val=0, next=None):\n"
    "        self.val, self.next = val, next",
    "TreeNode": "class TreeNode:\n    def __init__(self, val=0, left=None, right=None):\n"
    "        self.val, self.left, self.right = val, left, right",
}


def _unbound(texts: list[str]) -> list[str]:
    """The global names that the texts read, and that none of them binds."""
    read: dict[str, None] = {}
    bound = set(vars(builtins))
    for text in texts:
        try:
            top = borrow("symtable").symtable(text, "<text>", "exec")
        except (SyntaxError, ValueError):
            continue  # Running it says so.
        scopes = [top]
        for scope in scopes:
            scopes += scope.get_children()
            for symbol in scope.get_symbols():
                if scope is top or symbol.is_global():
                    if symbol.is_assigned() or symbol.is_imported():
                        bound.add(symbol.get_name())
                    elif symbol.is_referenced():
                        read[symbol.get_name()] = None
    return [name for name in read if name not in bound]


def _class_named(name: str, text: str) -> str | None:
    """Its definition from a comment or a string."""
    re = borrow("re")
    found = re.search(rf"(?m)^(# ?|)class {name}\b.*(?:\n(?:\1[ \t]+\S.*|[# \t]*$))+", text)
    if found:
        lines = (line.removeprefix(found[1]).rstrip() for line in found[0].split("\n"))
        source = "\n".join(line for line in lines if line.strip("# "))
        try:
            compile(source, "<text>", "exec", dont_inherit=True)
            return source
        except (SyntaxError, ValueError):
            pass
    return _CLASSES.get(name)


def _module_with(name: str) -> str | None:
    if name in _SORTED:
        return "sortedcontainers"
    for each in _MODULES:
        module = borrow(each)
        if name in getattr(module, "__all__", vars(module)) and not name.startswith("_"):
            return each
    return None


def _imports_for(names: list[str], text: str) -> tuple[list[str], list[str]]:
    """The names that can be imported, and the statements that do it."""
    modules: list[str] = []
    members: dict[str, list[str]] = {}
    for name in names:
        if name in _MODULES and not borrow("re").search(rf"(?<![\w.]){name}\(", text):
            modules.append(name)
        elif module := _module_with(name):
            members.setdefault(module, []).append(name)
    statements = [f"import {', '.join(modules)}"] if modules else []
    statements += [f"from {module} import {', '.join(own)}" for module, own in members.items()]
    return [*modules, *(name for own in members.values() for name in own)], statements


def offer_for(file: str, texts: list[str], prepare: str | None) -> Failure | None:
    """`texts` are the file's and then the user's. What `prepare` binds is built in by now."""
    if any("import *" in text for text in texts):
        return None
    classes = {name: found for name in _unbound(texts) if (found := _class_named(name, texts[0]))}
    texts = [*texts, *classes.values()]
    imported, statements = _imports_for(_unbound(texts), "\n".join(texts))
    names = [*imported, *classes]
    if not names:
        return None
    listed = names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
    failure = Failure(
        "does-not-load",
        f"{file} relies on {listed}, which it neither imports nor defines.",
        "Foretrace can supply what is missing, and leave the file as it is.",
    )
    parts = [prepare, "; ".join(statements), *classes.values()]
    failure.prepare = "\n".join(filter(None, parts))
    return failure
