"""A client: it makes a number of transfers between accounts. It requires teller.l2net."""

import json
import os
import random
import sys
import time
from typing import Any

ACCOUNTS = range(8)


def send(line: dict[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def ask(msg: str, **args: int) -> Any:
    send({"msg": msg, "args": args})
    answer = sys.stdin.readline()
    if not answer:  # Truce has closed the link, as it does on Ctrl-C.
        sys.exit()
    return json.loads(answer)


def add(account: int, amount: int) -> bool:
    """False if someone else has the account."""
    if ask("Try", account=account)["msg"] == "No":
        return False
    balance = ask("Read", account=account)["args"]["balance"]
    ask("Write", account=account, balance=balance + amount)
    return True


def transfer(source: int, target: int, amount: int) -> bool:
    """The money leaves one account before the other is asked for, so a rollback has work to do."""
    done = add(source, -amount) and add(target, amount)
    ask("Commit" if done else "Rollback")
    return done


def main() -> None:
    dice = random.Random(os.environ["TRUCE_INDEX"])
    for _ in range(int(sys.argv[1])):
        source, target = dice.sample(ACCOUNTS, 2)
        amount = dice.randint(1, 10)
        while not transfer(source, target, amount):
            time.sleep(dice.random() / 1000)
        send({"checkpoint": "transferred", "reward": 1})


if __name__ == "__main__":
    main()
