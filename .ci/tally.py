"""Adds up the cases in meson's test logs, where meson itself counts only the programs."""

import json
import re
import sys
from pathlib import Path

PASSED = re.compile(r"^\[ +OK \] | \.\.\. ok$", re.MULTILINE)  # cmocka, unittest
FAILED = re.compile(r"^\[ RUN +\] (\S+)\n(?:.*\n)*?\[  FAILED  \] \1$|^(?:FAIL|ERROR): ", re.M)
TOTALS = re.compile(r"^(\d+) passed, (\d+) failed$", re.MULTILINE)  # the acceptance checks


def count(result: str, output: str) -> tuple[int, int]:
    """The cases of one program that passed and failed. One that crashed has failed at least one."""
    if result == "SKIP":
        return 0, 0
    if totals := TOTALS.search(output):
        passed, failed = int(totals[1]), int(totals[2])
    else:
        passed, failed = len(PASSED.findall(output)), len(FAILED.findall(output))
    return (max(passed, 1), 0) if result == "OK" else (passed, max(failed, 1))


def main() -> None:
    counts = []
    for log in map(Path, sys.argv[1:]):
        if not log.exists():
            print(f"{log} is missing: those tests did not run")
            counts.append((0, 1))
            continue
        for test in map(json.loads, log.read_text().splitlines()):
            counts.append(count(test["result"], test["stdout"] + test.get("stderr", "")))
    print(f"{sum(p for p, _ in counts)} passed, {sum(f for _, f in counts)} failed")


if __name__ == "__main__":
    main()
