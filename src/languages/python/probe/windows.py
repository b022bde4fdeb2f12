"""How this process's tree ends on Windows, which has no process group to kill."""

from __future__ import annotations

import os

from .stdlib import borrow

_system = borrow("_winapi")

_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
#: `LimitFlags` follows two 64-bit times.
_FLAGS_INDEX = 4


def await_parent() -> None:
    """A read that waited on the pipe would hold a lock which the program's own calls may need."""
    parent = _system.OpenProcess(_system.SYNCHRONIZE, False, os.getppid())
    _system.WaitForSingleObject(parent, _system.INFINITE)


def take_children_along() -> None:
    """Every descendant of this process ends when it does, however that comes about."""
    try:
        ctypes = borrow("ctypes")
    except ImportError:
        return  # Foretrace still kills those that it can find.
    kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    kernel.CreateJobObjectW.restype = handle
    job = handle(kernel.CreateJobObjectW(None, None))
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as 32-bit words.
    limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(handle) == 8 else 28))()
    limits[_FLAGS_INDEX] = _KILL_ON_CLOSE
    if kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits)):
        kernel.AssignProcessToJobObject(job, handle(-1))
