"""Repeats a call for py-spy: `repeat.py MODULE SETUP CALL SECONDS`. Only `<measured>` counts."""

import importlib
import sys
import time

module, setup, call, seconds = sys.argv[1:]
scope = vars(importlib.import_module(module))
code = compile(call, "<measured>", "eval")
end = time.time() + float(seconds)
while time.time() < end:
    exec(setup, scope)
    eval(code, scope)
