"""A server on its port `floor` and a client on its port `account`. Both share one input."""

import json
import sys
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

OPENING_STOCK = [25] * 4
TILL = 0  # The shop's account.
PRICE = 1


def send(**line: Any) -> None:
    print(json.dumps(line), flush=True)


class Shop:
    def __init__(self) -> None:
        self.stock = list(OPENING_STOCK)
        self.taken: set[int] = set()
        self.lines = map(json.loads, sys.stdin)
        self.put_aside: deque[Any] = deque()

    # As a client

    def ask_bank(self, msg: str, **args: int) -> Any:
        """All sales share one link to the bank, so customers who speak meanwhile have to wait."""
        send(port="account", msg=msg, args=args)
        for line in self.lines:
            if "link" in line:
                self.put_aside.append(line)
            elif not line.get("closed"):
                return line
        sys.exit("shop: the bank has gone")

    def add(self, account: int, amount: int) -> bool:
        if self.ask_bank("Try", account=account)["msg"] == "No":
            return False
        balance = self.ask_bank("Read", account=account)["args"]["balance"]
        self.ask_bank("Write", account=account, balance=balance + amount)
        return True

    def charge(self, payer: int) -> None:
        """Returns at rest. A shop that kept an account until some customer's next message would
        make the bank's clients wait for its own, and one that is both would wait for itself."""
        while not (self.add(payer, -PRICE) and self.add(TILL, PRICE)):
            self.ask_bank("Rollback")
            time.sleep(0.001)
        self.ask_bank("Commit")
        send(checkpoint="charged")

    # As a server

    def orders(self) -> Iterator[Any]:
        for line in self.lines:
            yield line
            while self.put_aside:
                yield self.put_aside.popleft()

    def serve(self, link: int, msg: str, args: dict[str, int]) -> None:
        shelf = args["shelf"]
        if msg == "Take":
            send(link=link, msg="Taken" if shelf in self.taken else "Yours")
            self.taken.add(shelf)
        elif msg == "Release":
            self.taken.remove(shelf)
        elif msg == "Look":
            send(link=link, msg="Stock", args={"items": self.stock[shelf]})
        elif msg == "Buy":
            self.charge(args["payer"])
            self.stock[shelf] -= 1
            send(link=link, msg="Sold")


def main() -> int:
    shop = Shop()
    for line in shop.orders():
        if not line.get("closed"):
            shop.serve(line["link"], line["msg"], line["args"])

    print(f"shop: {shop.stock} left", file=sys.stderr)
    return 0 if min(shop.stock) >= 0 else 1


if __name__ == "__main__":
    sys.exit(main())
