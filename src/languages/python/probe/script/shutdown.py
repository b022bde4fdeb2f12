"""What the interpreter does after a script's last statement. The probe's own exit skips it."""

from __future__ import annotations

import atexit
import gc
import sys
from _weakref import ref

from ..failures import frames_of
from ..values.classes import FUNCTION
from ..watch.pending import has_threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project import Project

#: These have nothing to finalize, and a `__del__` may need them.
_KEPT = (type, type(sys), FUNCTION, type(len), int, float, str, type(None))


def is_success(error: BaseException) -> bool:
    return isinstance(error, SystemExit) and (
        error.code is None or (isinstance(error.code, int) and error.code == 0)
    )


def announce(error: BaseException) -> None:
    """As the interpreter does, but for its traceback: the outcome tells of that."""
    try:
        if not isinstance(error, SystemExit):
            if sys.excepthook is not sys.__excepthook__:
                sys.excepthook(type(error), error, error.__traceback__)
        elif isinstance(error.code, int):
            error.args = (int(error.code),)  # `unittest` exits with `True`.
        elif error.code is not None:
            print(error.code, file=sys.stderr)
    except BaseException:
        pass  # The interpreter goes on to shut down, too.


def wind_down() -> None:
    """Waits for the threads that are no daemons, and then runs the exit handlers."""
    for finish in (getattr(sys.modules.get("threading"), "_shutdown", bool), atexit._run_exitfuncs):
        try:
            finish()
        except BaseException:
            continue  # Python 3.9 raises the last handler's exception, which it has printed.


class _Tag:
    pass


def release_main(error: BaseException | None, project: Project) -> None:
    """Lets go of the script's objects, so that its files are flushed and its `__del__`s run."""
    gc.collect()
    for frame, _ in frames_of(error) if error else ():
        if project.own_file(frame.f_code.co_filename):
            try:
                frame.clear()
            except RuntimeError:
                continue  # It is a generator's that caught this, and goes on.
    tag = ref(vars(sys.modules["__main__"]).setdefault("__foretrace__", _Tag()))
    if sys.modules.get("__mp_main__") is sys.modules["__main__"]:
        del sys.modules["__mp_main__"]
    sys.modules["__main__"] = type(sys)("__main__")
    gc.collect()
    # A traceback or a library still holds its scope. A daemon thread may be using it.
    if tag() is not None and not has_threads():
        for scope in gc.get_referrers(tag()):
            for name in list(scope) if type(scope) is dict else ():
                if not issubclass(type(scope.get(name)), _KEPT):
                    scope.pop(name, None)
        gc.collect()
