"""A client's end of a socket that Truce listens on."""

import json
import socket
import sys
from pathlib import Path
from typing import Any


class Wire:
    def __init__(self, name: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(Path(__file__).with_name(name)))
        self.lines = self.socket.makefile(encoding="utf-8")

    def ask(self, msg: str, args: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Sends a message, and returns the name and the fields of its answer."""
        self.socket.sendall(json.dumps({"msg": msg, "args": args or {}}).encode() + b"\n")
        for line in map(json.loads, self.lines):
            if line.get("closed"):
                sys.exit(f"cut off: {line['why']}")
            if line["msg"] != "Notice":
                return line["msg"], line.get("args", {})
            print(f"notice: {line['args']['text']!r}", file=sys.stderr)
        sys.exit("the connection was lost")
