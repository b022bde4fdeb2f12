"""Sends each finding once, from whichever of the program's processes makes it."""

from __future__ import annotations

import os
from io import FileIO
from os import getpid

from ..report import Report
from ..request import Request

_MOST = 20


class Teller:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._ledger = os.path.join(request.dir, "told.txt")
        self._known: set[bytes] = set()
        self._reports: dict[int, Report] = {}
        #: Nothing more of these kinds will be sent.
        self.full: set[str] = set()

    def has_told(self, kind: str) -> bool:
        with FileIO(self._ledger, "a+") as ledger:
            ledger.seek(0)
            return f"\n{kind} ".encode() in b"\n" + ledger.readall()

    def tell(self, kind: str, key: object, /, **fields: object) -> None:
        line = f"{kind} {key!a}".encode()
        if line in self._known or kind in self.full:
            return
        self._known.add(line)
        with FileIO(self._ledger, "a+") as ledger:
            ledger.seek(0)
            told = [old for old in ledger.readall().split(b"\n") if old.startswith(kind.encode())]
            if len(told) >= _MOST:
                self.full.add(kind)
            if len(told) >= _MOST or line in told:
                return
            ledger.write(line + b"\n")
        # A report stays silent in a child that inherited it.
        if getpid() not in self._reports:
            self._reports[getpid()] = Report(self._request.dir, self._request.timeout_seconds)
        self._reports[getpid()].send(kind, **fields)
