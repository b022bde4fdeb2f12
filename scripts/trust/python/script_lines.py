"""Runs FILE as the main program, and writes CPython's own line events for it to OUT."""

import json
import os
import runpy
import sys
from types import FrameType
from typing import Any

file, out = sys.argv[1:]
lines: list[int] = []


def tracer(frame: FrameType, event: str, _: object) -> Any:
    if frame.f_code.co_filename != file or len(lines) > 100_000:
        return None
    if event == "line":
        lines.append(frame.f_lineno)
    return tracer


sys.argv = [file]
sys.path[0] = os.path.dirname(file)
sys.settrace(tracer)
try:
    runpy.run_path(file, run_name="__main__")
finally:
    sys.settrace(None)
    with open(out, "w") as written:
        json.dump(lines, written)
