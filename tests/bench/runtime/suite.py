"""The runtime beside Erlang and CAF, and on two threads beside itself on one."""

from pathlib import Path

from row import Command, Row

MILLION = 1_000_000


def rows(build: Path) -> list[Row]:
    folder = build / "tests/bench/runtime"

    def truce(work: str, count: int, threads: int = 1) -> Command:
        return [folder / "bench_runtime", work, count, threads]

    def erlang(work: str, count: int, threads: int = 1) -> Command:
        machine: Command = ["erl", "-noshell", "+S", threads, "-pa", folder]
        return [*machine, "-run", "erlang_peer", "main", work, count]

    def caf(work: str, count: int, threads: int = 1) -> Command:
        return [folder / "caf_peer", work, count, threads]

    def peers(work: str, *threads: int) -> list[Command]:
        return [peer(work, MILLION, n) for peer in (erlang, caf) for n in threads]

    rally = truce("ping-pong", 50 * MILLION)
    return [
        Row("ping-pong", 10, rally, peers("ping-pong", 1)),
        Row("ring", 10, truce("ring", 50 * MILLION), peers("ring", 1, 2)),
        Row("fan-in", 4, truce("fan-in", 50 * MILLION), peers("fan-in", 1, 2)),
        Row("idle-memory", 8, truce("idle", 100_000), [erlang("idle", 100_000)]),
        Row("second-thread", 1.6, truce("pairs", MILLION, 2), [truce("pairs", MILLION)]),
        Row("chain-on-two", 0.8, truce("ping-pong", 50 * MILLION, 2), [rally]),
    ]
