"""What the system tells of this process's resident memory, on Linux, macOS and Windows."""

from __future__ import annotations

import sys
from io import FileIO
from os import getpid

from .stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: Less than this is noise.
_LITTLE = 4_000_000
#: A smaller process has too little freed heap to hide anything.
_LARGE = 30_000_000


def _text(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


class Gauge:
    """For a system that tells only the highest so far."""

    def read(self) -> tuple[int, int]:
        """Resident bytes now, and at their highest."""
        peak = self._largest("RUSAGE_SELF")
        return peak, peak

    def forget_peak(self) -> None:
        pass

    def give_back(self) -> None:
        """Returns freed heap to the system. A call that used it again would not seem to grow."""

    def freed(self) -> int:
        """The heap that is free, but kept. 0 if the system does not tell."""
        return 0

    def largest_child(self) -> int:
        """The peak of the largest child process so far. It may leave out those still running."""
        return self._largest("RUSAGE_CHILDREN")

    def inherited(self, own_peak: int) -> int:
        """How much of a child's peak may be this process's, which it was a copy of at first."""
        return own_peak

    def _largest(self, whose: str) -> int:
        resource = borrow("resource")
        peak: int = resource.getrusage(getattr(resource, whose)).ru_maxrss
        return peak * (1 if sys.platform == "darwin" else 1024)


class LinuxGauge(Gauge):
    def __init__(self) -> None:
        self._files: int | None = None
        self._code = self._mapped = 0
        self._tally: Any = None

    def read(self) -> tuple[int, int]:
        status = _text("/proc/self/status")
        now, peak, files = (
            int(status.partition(name)[2].split(None, 1)[0]) * 1024 if name in status else 0
            for name in (b"VmRSS:", b"VmHWM:", b"RssFile:")
        )
        # A library's code, read in as it first runs, is not the call's. A file that it maps is.
        if self._files is None:
            self._files = self._code = files
        elif abs(files - self._files) > _LITTLE:
            self._files, self._mapped = files, _mapped_data()
        self._code = max(min(self._code, files), files - self._mapped)
        return now - self._code, peak - self._code

    def inherited(self, own_peak: int) -> int:
        return own_peak + self._code

    def forget_peak(self) -> None:
        try:
            with FileIO("/proc/self/clear_refs", "w") as control:
                control.write(b"5")
        except OSError:
            pass  # An earlier spike may then hide a brief one.

    def give_back(self) -> None:
        trim = self._glibc("malloc_trim")
        if trim is not None:
            trim(0)

    def freed(self) -> int:
        if self._tally is None:
            self._tally = self._glibc("mallinfo2") or False
            if self._tally:
                ctypes = borrow("ctypes")
                fields = {"_fields_": [("words", ctypes.c_size_t * 10)]}
                self._tally.restype = type("Tally", (ctypes.Structure,), fields)
        # The ninth is `fordblks`.
        return int(self._tally().words[8]) if self._tally else 0

    @staticmethod
    def _glibc(name: str) -> Any:
        try:
            return getattr(borrow("ctypes").PyDLL(None), name, None)
        except (ImportError, OSError):
            return None


def _mapped_data() -> int:
    """The size of the files that are mapped to be shared, as `mmap` does and no library is."""
    rows = (line.split() for line in _text("/proc/self/maps").splitlines())
    spans = (row[0].split(b"-") for row in rows if row[1].endswith(b"s"))
    return sum(int(end, 16) - int(start, 16) for start, end in spans)


class MacGauge(Gauge):
    """Reads the footprint, which leaves out libraries' code and heap that was given back."""

    #: In `rusage_info_v4`, as 64-bit words: `ri_phys_footprint` and its lifetime's maximum.
    _NOW, _PEAK = 9, 30

    def __init__(self, system: Any = None) -> None:
        self._ctypes = borrow("ctypes")
        self._system = system or self._ctypes.CDLL(None)

    def read(self) -> tuple[int, int]:
        usage = (self._ctypes.c_uint64 * 64)()
        if self._system.proc_pid_rusage(getpid(), 4, usage) != 0:
            return super().read()
        return usage[self._NOW], usage[self._PEAK]

    def give_back(self) -> None:
        self._system.malloc_zone_pressure_relief(None, self._ctypes.c_size_t(0))


class WindowsGauge(Gauge):
    """Reads working sets. The children are the other processes of the job that windows.py made."""

    _PROCESS_LIST, _MAY_QUERY, _MOST_CHILDREN = 3, 0x1010, 1024

    def __init__(self, system: Any = None) -> None:
        self._ctypes = ctypes = borrow("ctypes")
        self._system = system or ctypes.WinDLL("kernel32")
        self._system.OpenProcess.restype = ctypes.c_void_p
        #: Both structures begin with two 32-bit fields, and go on in words.
        self._first = 8 // ctypes.sizeof(ctypes.c_size_t)
        #: An open handle keeps a process's figures after its end.
        self._children: dict[int, int | None] = {}

    def _sizes(self, handle: int) -> tuple[int, int]:
        # PROCESS_MEMORY_COUNTERS has PeakWorkingSetSize first, and then WorkingSetSize.
        ctypes = self._ctypes
        counters = (ctypes.c_size_t * (self._first + 8))()
        size = ctypes.sizeof(counters)
        self._system.K32GetProcessMemoryInfo(ctypes.c_void_p(handle), counters, size)
        return counters[self._first + 1], counters[self._first]

    def read(self) -> tuple[int, int]:
        # JOBOBJECT_BASIC_PROCESS_ID_LIST. With no handle, the job is this process's own.
        job = (self._ctypes.c_size_t * (self._first + self._MOST_CHILDREN))()
        size = self._ctypes.sizeof(job)
        self._system.QueryInformationJobObject(None, self._PROCESS_LIST, job, size, None)
        for pid in set(job[self._first :]) - {0, getpid(), *self._children}:
            self._children[pid] = self._system.OpenProcess(self._MAY_QUERY, False, pid)
        return self._sizes(-1)

    def largest_child(self) -> int:
        handles = filter(None, list(self._children.values()))
        return max((self._sizes(handle)[1] for handle in handles), default=0)

    def inherited(self, own_peak: int) -> int:
        return 0


class ResidentPeak:
    """How far the resident memory rises above where it stood at `reset`."""

    def __init__(self, gauge: Gauge | None = None) -> None:
        self._gauge = gauge
        #: Resident bytes at `reset`. None if the system does not tell.
        self.base: int | None = None
        self._peak = self._highest = self._child = self._freed = 0

    def reset(self, closely: bool = False, untouched: bool = False) -> None:
        """`closely`: `freed` and `largest_child` will be asked for too.

        `untouched`: freed heap is not given back, since taking it again would cost the call time.
        """
        kinds = {"linux": LinuxGauge, "darwin": MacGauge, "win32": WindowsGauge}
        try:
            gauge = self._gauge = self._gauge or kinds.get(sys.platform, Gauge)()
            if not untouched and gauge.read()[0] > _LARGE:
                gauge.give_back()
            if closely:
                self._child, self._freed = gauge.largest_child(), gauge.freed()
            gauge.forget_peak()
            self.base, self._peak = gauge.read()
        except (OSError, ImportError, AttributeError, ValueError):
            self.base = None

    def read(self) -> tuple[int, int] | None:
        """The rise now, and at its highest since the last reading."""
        if self._gauge is None or self.base is None:
            return None
        try:
            now, peak = self._gauge.read()
            most = peak if peak > self._peak else now
            if peak > now + _LITTLE:
                self._gauge.forget_peak()
                peak = self._gauge.read()[1]
        except OSError:
            return None  # The program has used up its file descriptors.
        self._peak, self._highest = peak, max(self._highest, most)
        return now - self.base, most - self.base

    def growth(self) -> int | None:
        """For a single look at the call's end. None if an earlier spike may have hidden it."""
        before, reading = self._peak, self.read()
        if self.base is None or reading is None:
            return None
        return reading[1] if reading[1] + self.base + _LITTLE > before else None

    def freed(self) -> int:
        """How much more of the heap is free than at `reset`."""
        return 0 if self._gauge is None else max(0, self._gauge.freed() - self._freed)

    def largest_child(self) -> int:
        """What the largest child since `reset` held at least, however brief it was."""
        if self._gauge is None or self.base is None:
            return 0
        peak = self._gauge.largest_child()
        return max(0, peak - self._gauge.inherited(self._highest)) if peak > self._child else 0
