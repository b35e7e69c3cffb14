"""The bank of examples/bank, which leaves its books in books.json. Its argument is a vice."""

import json
import os
import sys
import time
from pathlib import Path

from bank import Bank

vice = sys.argv[1] if len(sys.argv) > 1 else None
Path(f"{os.getpid()}.pid").write_text("bank 0")

bank = Bank()
for line in map(json.loads, sys.stdin):
    if line.get("msg") == "Read" and vice in ("crashes", "quits", "hangs-up"):
        if vice == "hangs-up":
            os.close(1)
            sys.stdin.read()
        os._exit(3 if vice == "crashes" else 0)
    if line.get("msg") == "Read" and vice == "lies":
        print(json.dumps({"link": line["link"], "msg": "Written"}), flush=True)
    elif not line.get("closed"):
        bank.handle(line["link"], line["msg"], line["args"])

Path("books.json").write_text(json.dumps({"balances": bank.balances, "queues": bank.queues}))
if vice == "lingers":
    time.sleep(600)
sys.exit(5 if vice == "sulks" else 0)
