"""A client: it buys one item at a time until every shelf is bare. It requires customer.l2net."""

import json
import os
import sys
from typing import Any

SHELVES = range(4)
ACCOUNT = 1 + int(os.environ["TRUCE_INDEX"])


def send(line: dict[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def ask(msg: str, **args: int) -> Any:
    send({"msg": msg, "args": args})
    answer = sys.stdin.readline()
    if not answer:
        sys.exit()
    return json.loads(answer)["args"]


def buy(shelf: int) -> bool:
    """Holding the shelf keeps another from buying the last item between Look and Buy."""
    ask("Queue", shelf=shelf)
    in_stock: bool = ask("Look", shelf=shelf)["items"] > 0
    if in_stock:
        ask("Buy", shelf=shelf, payer=ACCOUNT)
    send({"msg": "Leave", "args": {"shelf": shelf}})
    return in_stock


def main() -> None:
    for shelf in SHELVES:
        while buy(shelf):
            send({"checkpoint": "bought"})


if __name__ == "__main__":
    main()
