"""A child that multiprocessing spawns runs the main file again. It is to do so under the probe."""

from __future__ import annotations

import sys
from os.path import join

from ..after_import import once_imported
from ..project import PROBE_FOLDER
from .main_module import new_main_module, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from ..importing import Importer
    from ..project import Project


def _redirect(spawn: Any) -> None:
    plain = spawn.get_preparation_data

    def get_preparation_data(name: str) -> dict[str, object]:
        data = {**plain(name), "init_main_from_path": join(PROBE_FOLDER, "main.py")}
        data.pop("init_main_from_name", None)
        return data

    spawn.get_preparation_data = get_preparation_data


def send_children_through_probe() -> None:
    """Waits for the script to import that module, since importing it is part of its time."""
    once_imported("multiprocessing.spawn", _redirect)


def load_in_child(project: Project, importer: Importer) -> ModuleType:
    module = sys.modules["__mp_main__"] = new_main_module(project, "__mp_main__")
    sys.argv[0] = program_name(project)
    exec(importer.code_of(project.target), vars(module))
    return module
