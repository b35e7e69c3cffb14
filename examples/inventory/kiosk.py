"""Sends one action, with no thought of locks, and prints its result. It follows kiosk.l2net.

Usage: kiosk.py ACTION [FIELDS]    as in: kiosk.py Get '{"key": "shelf"}'
"""

import json
import sys

from wire import Wire


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    fields = json.loads(sys.argv[2]) if len(sys.argv) == 3 else {}
    result, args = Wire("kiosk.sock").ask(sys.argv[1], fields)
    print(result, *map(json.dumps, args.values()))


if __name__ == "__main__":
    main()
