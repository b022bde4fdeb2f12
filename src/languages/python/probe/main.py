"""Starts the probe: `python main.py REQUEST_FILE CACHE_DIR`."""

import _frozen_importlib_external as machinery
import builtins
import os
import sys

PACKAGE = "_foretrace"
HERE = os.path.dirname(os.path.abspath(__file__))


def import_probe(cache_dir: str) -> None:
    """Imports this folder under a name that no project uses."""
    own_builtins = dict(vars(builtins))

    class Loader(machinery.SourceFileLoader):
        def get_code(self, fullname: str):  # type: ignore[no-untyped-def]  # noqa: ANN202
            # This folder may be read-only, and compiling it would cost more than a pass does.
            saved = sys.pycache_prefix, sys.dont_write_bytecode
            sys.pycache_prefix, sys.dont_write_bytecode = os.path.join(cache_dir, "probe"), False
            try:
                return machinery.SourceLoader.get_code(self, fullname)
            finally:
                sys.pycache_prefix, sys.dont_write_bytecode = saved

        def exec_module(self, module) -> None:  # type: ignore[no-untyped-def]  # noqa: ANN001
            # A program or its tests may replace `open` or `len`, and the probe must not call those.
            module.__builtins__ = own_builtins
            super().exec_module(module)

    def finder_for(folder: str) -> machinery.FileFinder:
        if not (folder + os.sep).startswith(HERE + os.sep):
            raise ImportError(folder)
        return machinery.FileFinder(folder, (Loader, [".py"]))

    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(HERE):
        del sys.path[0]
    sys.path_importer_cache.pop(HERE, None)
    sys.path_hooks.insert(0, finder_for)
    package = sys.modules[PACKAGE] = type(sys)(PACKAGE)
    package.__path__ = [HERE]


if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("Foretrace needs Python 3.9 or later, and this is " + sys.version.split()[0] + ".")
    # A child that multiprocessing spawns runs this file again, and must see unsaved text too.
    os.environ["FORETRACE_PROBE"] = os.pathsep.join(sys.argv[1:3])
    import_probe(sys.argv[2])
    __import__(PACKAGE + ".dispatch", fromlist=["main"]).main(sys.argv[1])
elif __name__ == "__mp_main__":
    _request_file, _cache = os.environ["FORETRACE_PROBE"].split(os.pathsep, 1)
    import_probe(_cache)
    # What the parent pickled from a script is looked for in this module.
    globals().update(__import__(PACKAGE + ".dispatch", fromlist=["child"]).child(_request_file))
