"""The schedulers, and very many programs."""

import re
import resource

from harness import EXAMPLES, CommandTest


class Schedulers(CommandTest):
    def with_options(self, path, options):
        self.write("system.ini", f"{path.read_text()}\n[system]\n{options}\n")

    def seeded_run(self, seed):
        self.with_options(EXAMPLES / "whiteboard.ini", f"scheduler = seeded\n{seed}")
        self.truce("run", "system.ini", "--for", "20s")
        self.assertRegex(self.out, r"Ended after 2\d\.\d s with no faults")
        return self.out

    def test_a_seed_gives_the_same_run_again(self):
        first = self.seeded_run("")
        seed = int(re.match(r"On virtual time, with seed = (\d+)\n", first)[1])
        self.assertEqual(self.seeded_run(f"seed = {seed}"), first)
        other = self.seeded_run(f"seed = {seed + 1}")
        self.assertNotEqual(other.splitlines()[1:], first.splitlines()[1:])

    def test_virtual_time_refuses_programs(self):
        self.with_options(self.folder / "bank.ini", "scheduler = seeded")
        for command in "check", "run":
            self.truce(command, "system.ini", status=2)
            self.assertRegex(self.err, r"^system.ini:\d+:1: 'bank' is a program")

    def test_programs_and_actors_on_threads(self):
        self.write("both.ini", (self.folder / "bank.ini").read_text()
                   + (EXAMPLES / "whiteboard.ini").read_text())
        self.with_options(self.folder / "both.ini", "scheduler = threads\nthreads = 3")
        self.truce("run", "system.ini", "--for", "1500ms")
        self.assertRegex(self.err, r"^bank: .*, 800 in all\n$")
        self.assertRegex(self.out, "locks 0, .*tramples 0")

    def test_more_programs_than_the_soft_limit_on_descriptors(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        self.system({"idler": "true"}, extra="count = 60")
        self.finish(self.start("run", "system.ini", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_NOFILE, (64, hard))), 0)
