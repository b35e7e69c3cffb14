"""The adaptor beside a hand-written shim, beside a direct connection, and beside itself."""

from pathlib import Path

from row import Command, Row

MOVES = 3_000_000


def rows(build: Path) -> list[Row]:
    folder = build / "tests/bench/adaptor"

    def board(between: str = "adaptor", side: int = 32, balls: int = 10) -> Command:
        return [folder / "bench_board", between, side, balls, MOVES]

    def programs(joint: str) -> Command:
        """The client prints its figure on standard error."""
        run = '"$0" run "$1" 2>&1 >/dev/null'
        return ["sh", "-c", run, build / "truce", folder / f"{joint}.ini"]

    return [
        Row("hand-written", 0.5, board(), [board("shim")]),
        Row("big-board", 0.7, board(side=1024), [board()]),
        Row("many-clients", 0.5, board(side=1024, balls=10_000), [board(side=1024)]),
        Row("programs", 0.7, programs("adaptor"), [programs("connection")]),
    ]
