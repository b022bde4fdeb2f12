"""Repeats a call for py-spy: `repeat.py MODULE SETUP CALL SECONDS`. Only `<measured>` counts."""

import gc
import importlib
import sys
import time

module, setup, call, seconds = sys.argv[1:]
package = module.partition(".")[0]
code = compile(call, "<measured>", "eval")
end = time.time() + float(seconds)
while time.time() < end:
    scope = vars(importlib.import_module(module))
    exec(setup, scope)
    gc.collect()
    eval(code, scope)
    if package != "busy":
        # Foretrace measures a first call, so a package's caches must be empty again.
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]
