"""Compiles the project's files that a script will import, so that no figure holds that work."""

from __future__ import annotations

from os.path import dirname, isdir, isfile, join

from ..report import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..importing import Importer
    from ..project import Project


def _files_named(line: str, folders: list[str]) -> Iterator[str]:
    """Each word of an import may be a module, in one of the folders or in a package before it."""
    folders = list(folders)
    for word in line.replace(",", " ").replace("(", " ").replace(".", " ").split()[1:]:
        for stem in [join(folder, word) for folder in folders if word.isidentifier()]:
            if isdir(stem):
                folders.append(stem)
            yield from filter(isfile, (stem + ".py", join(stem, "__init__.py")))


def compile_ahead(importer: Importer, project: Project) -> None:
    """It runs nothing. A file that it misses is compiled when it is imported."""
    files = [project.target]
    for file in files:
        try:
            text = importer.source_of(file).text
        except (SyntaxError, ValueError, OSError, Failure):
            continue  # If it is imported, that will raise the same.
        folders = [*{dirname(file), dirname(project.target), *project.search_path()}]
        for line in text.split("\n"):
            if line.startswith(("import ", "from ")):
                found = set(map(project.own_file, _files_named(line.partition("#")[0], folders)))
                files += [own for own in found if own is not None and own not in files]
