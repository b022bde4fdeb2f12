"""Runs a notebook in a real Jupyter kernel, and prints what each code cell gave, as JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any


def result_of(outputs: list[Any]) -> dict[str, str | None]:
    printed, value, error = "", None, None
    for output in outputs:
        kind, data = output["output_type"], output.get("data", {})
        if kind == "stream" and output["name"] == "stdout":
            printed += output["text"]
        elif kind == "display_data" and not data.get("text/plain", "").startswith("<Figure"):
            printed += data.get("text/plain", "") + "\n"
        elif kind == "execute_result":
            value = data["text/plain"]
        elif kind == "error":
            error = output["ename"]
    return {"printed": printed, "value": value, "error": error}


def main(file: str) -> None:
    notebook = __import__("nbformat").read(file, 4)
    __import__("nbclient").NotebookClient(
        notebook,
        kernel_name="python3",
        allow_errors=True,
        timeout=600,
        extra_arguments=["--PlainTextFormatter.pprint=False"],
        resources={"metadata": {"path": os.path.dirname(file)}},
    ).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    print(json.dumps([result_of(cell.outputs) for cell in cells]))


if __name__ == "__main__":
    main(sys.argv[1])
