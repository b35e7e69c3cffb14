"""An inventory: JSON records under string keys, each with a lock. It provides service.l2net.

Usage: service.py [SOCKET]    With no socket to listen on, it uses standard input and output.
"""

import json
import socket
import sys
from pathlib import Path
from typing import Any, TextIO


class Session:
    """One connection from Truce. The locks end with it, and the records do not."""

    def __init__(self, records: dict[str, Any], out: TextIO) -> None:
        self.records = records
        self.out = out
        self.links: set[int] = set()
        self.queues: dict[str, list[int]] = {}  # The first link has the lock.

    def send(self, link: int, msg: str, **args: Any) -> None:
        line = json.dumps({"link": link, "msg": msg, "args": args}, ensure_ascii=False)
        print(line, file=self.out, flush=True)

    def lock(self, link: int, key: str) -> None:
        queue = self.queues.setdefault(key, [])
        queue.append(link)
        if len(queue) == 1:
            self.send(link, "Locked")

    def unlock(self, link: int, key: str) -> None:
        self.queues[key].remove(link)
        if self.queues[key]:
            self.send(self.queues[key][0], "Locked")
        else:
            del self.queues[key]

    def count(self, key: str) -> int | None:
        record = self.records.get(key)
        count = record.get("count") if isinstance(record, dict) else None
        return count if isinstance(count, int) else None

    def transfer(self, source: str, target: str, count: int) -> bool:
        available = self.count(source)
        if available is None or self.count(target) is None or not 0 <= count <= available:
            return False
        self.records[source]["count"] -= count
        self.records[target]["count"] += count
        return True

    def handle(self, link: int, msg: str, args: dict[str, Any]) -> None:
        match msg:
            case "Lock":
                self.lock(link, args["key"])
            case "Unlock":
                self.unlock(link, args["key"])
            case "Get" if args["key"] in self.records:
                self.send(link, "Record", record=self.records[args["key"]])
            case "Get":
                self.send(link, "NotFound")
            case "Put":
                self.records[args["key"]] = args["record"]
                self.send(link, "Done")
            case "Delete":
                self.records.pop(args["key"], None)
                self.send(link, "Done")
            case "Transfer":
                moved = self.transfer(args["from"], args["to"], args["count"])
                self.send(link, "Done" if moved else "Short")
            case "List":
                self.send(link, "Listing", records=self.records)
            case "Ping":
                self.send(link, "Pong")
            case "Announce":
                for listener in self.links:
                    self.send(listener, "Notice", text=args["text"])
                self.send(link, "Pong")

    def serve(self, lines: TextIO) -> None:
        for line in map(json.loads, lines):
            if line.get("closed"):  # Truce has unlocked everything before it closes a link.
                self.links.discard(line["link"])
            else:
                self.links.add(line["link"])
                self.handle(line["link"], line["msg"], line.get("args", {}))


def listen(records: dict[str, Any], path: Path) -> None:
    if path.is_socket():
        path.unlink()
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        while True:
            connection, _ = listener.accept()
            try:
                with connection, connection.makefile("r", encoding="utf-8") as lines:
                    with connection.makefile("w", encoding="utf-8") as out:
                        Session(records, out).serve(lines)
            except ConnectionError as error:
                print(f"service: {error}", file=sys.stderr)


def main() -> None:
    records = {"shelf": {"count": 100}, "van": {"count": 0}}
    if len(sys.argv) > 1:
        listen(records, Path(sys.argv[1]))
    else:
        session = Session(records, open(sys.stdout.fileno(), "w", encoding="utf-8"))
        session.serve(open(sys.stdin.fileno(), encoding="utf-8"))
        print(f"service: {len(records)} records, {len(session.queues)} locked", file=sys.stderr)


if __name__ == "__main__":
    main()
