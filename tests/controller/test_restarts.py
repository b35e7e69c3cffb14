"""Restarts of programs."""

from harness import CommandTest, puppet, python

MOVE = "Try:1 < Read:1 < Write:1:50 < Commit <"


class Restarts(CommandTest):
    def once(self, first, later):
        """A command that is `first` in its first life."""
        self.write("once.sh", f"[ -e lived ] && exec {later}\n: > lived\nexec {first}\n")
        return "sh once.sh"

    def test_a_client_is_cleaned_up_after_and_tries_again(self):
        client = self.once(puppet("Try:1 < Try:2 < Write:2:0 < kill"), puppet(MOVE))
        self.system({"teller": client}, extra="restart = on-failure")
        self.run_system(1)
        self.assertEqual(self.balances()[1:3], [50, 100])
        self.assertIn("warning: teller will be restarted in 100 ms", self.err)
        self.assertRegex(self.out, r"\nteller .* 1 restart\n")

    def test_a_server_comes_back_with_its_client(self):
        for scheduler in "single", "threads":
            (self.folder / "lived").unlink(missing_ok=True)
            bank = self.once(python("vault.py", "crashes"), python("vault.py"))
            self.write("system.ini", f"""[system]
                scheduler = {scheduler}
                [component bank]
                command = {bank}
                provides = bank.l2net
                restart = on-failure
                [component teller]
                command = {puppet(MOVE)}
                requires = teller.l2net
                restart = on-failure
                [adaptor counter]
                server = bank
                clients = teller""")
            self.run_system(1)
            self.assertEqual(self.balances()[1], 50)
            self.assertRegex(self.out, r"\nteller .* 1 restart\n[^$]*with 2 faults")

    def test_a_program_that_is_gone_counts_as_failing(self):
        self.write("brief", '#!/bin/sh\nrm "$0"\nexit 1\n')
        (self.folder / "brief").chmod(0o755)
        self.system({"teller": "./brief"}, extra="restart = always\nrestart_limit = 2")
        self.run_system(1)
        self.assertEqual(self.err.count("cannot start teller"), 2)
        self.assertIn("not restarted again, after 3 failures", self.err)
