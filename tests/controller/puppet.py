"""A client of examples/bank that acts out its arguments, one step each.

    Lock:3  Write:3:50  Commit    send that message
    <                             read an answer; exit with 7 if the input has ended
    raw=TEXT  long                send a line as it is, or one of 2 MiB
    babble                        commit for ever, and read nothing
    mark=NAME  await=NAME         make a file, or wait until there is one
    exit=N  kill  hang  deaf      end, or never do; `deaf` ignores SIGTERM
    again                         start over
"""

import json
import os
import signal
import sys
import time
from pathlib import Path


def send(text):
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def act(step):
    word, _, value = step.partition("=")
    if word == "<":
        if not sys.stdin.readline():
            sys.exit(7)
    elif word == "raw":
        send(value.encode().decode("unicode_escape"))
    elif word == "long":
        send("x" * (2 << 20))
    elif word == "babble":
        while True:
            send('{"msg": "Commit"}')
    elif word == "mark":
        Path(value).touch()
    elif word == "await":
        while not Path(value).exists():
            time.sleep(0.01)
    elif word == "exit":
        sys.exit(int(value))
    elif word == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif word == "hang":
        time.sleep(600)
    elif word == "deaf":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    elif word != "again":
        msg, *args = word.split(":")
        send(json.dumps({"msg": msg, "args": dict(zip(["account", "balance"], map(int, args)))}))


signal.signal(signal.SIGPIPE, signal.SIG_DFL)
Path(f"{os.getpid()}.pid").write_text(f"{os.environ['TRUCE_NAME']} {os.environ['TRUCE_INDEX']}")
while True:
    for step in sys.argv[1:]:
        act(step)
    if "again" not in sys.argv:
        break
