"""A server: eight accounts, each with a lock that clients wait for. It provides bank.l2net."""

import json
import sys

OPENING_BALANCES = [100] * 8


def send(link: int, msg: str, **args: int) -> None:
    print(json.dumps({"link": link, "msg": msg, "args": args}), flush=True)


class Bank:
    def __init__(self) -> None:
        self.balances = list(OPENING_BALANCES)
        self.queues: list[list[int]] = [[] for _ in self.balances]  # The first link has the lock.

    def handle(self, link: int, msg: str, args: dict[str, int]) -> None:
        account = args["account"]
        queue = self.queues[account]
        if msg == "Lock":
            queue.append(link)
            if len(queue) == 1:
                send(link, "Locked")
        elif msg == "Unlock":
            queue.remove(link)
            if queue:
                send(queue[0], "Locked")
        elif msg == "Read":
            send(link, "Balance", balance=self.balances[account])
        elif msg == "Write":
            self.balances[account] = args["balance"]
            send(link, "Written")


def main() -> int:
    bank = Bank()
    for line in map(json.loads, sys.stdin):  # The input ends when the last client has gone.
        if not line.get("closed"):  # An adaptor has unlocked everything before it closes a link.
            bank.handle(line["link"], line["msg"], line["args"])

    # Standard output is for messages, so a person is addressed on standard error.
    print(f"bank: {bank.balances}, {sum(bank.balances)} in all", file=sys.stderr)
    return 0 if sum(bank.balances) == sum(OPENING_BALANCES) else 1


if __name__ == "__main__":
    sys.exit(main())
