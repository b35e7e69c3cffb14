"""`truce check`, and the same checks at the start of `truce run`."""

from harness import CommandTest, puppet

TRAP = """net trap
request Enter
reply Entered
place idle = 1
place asked
place inside
Enter: idle -> asked
Entered: asked -> inside
"""


class Nets(CommandTest):
    def test_a_sound_protocol(self):
        self.truce("check", "bank.l2net")
        self.assertEqual(self.out, "bank.l2net: protocol waiting_locks is sound, "
                                   "with 5 places and 7 transitions\n")

    def test_a_net_of_steps_need_not_come_to_rest(self):
        self.write("steps.l2net", "net steps\nplace a = 1\nplace b\nstep go: a -> b\n")
        self.truce("check", "steps.l2net")

    def test_every_file_is_checked_and_the_worst_decides(self):
        self.write("trap.l2net", TRAP)
        self.write("typo.l2net", TRAP.replace("-> inside", "-> insid"))
        self.truce("check", "trap.l2net", "typo.l2net", "bank.l2net", status=2)
        self.assertRegex(self.err, r"trap.l2net:\d+:\d+: .*rest")
        self.assertRegex(self.err, r"typo.l2net:8:19: .*did you mean 'inside'")
        self.assertIn("bank.l2net: protocol", self.out)


class Systems(CommandTest):
    def assert_refused_by_both(self, pattern):
        for command in ("check", "run"):
            self.truce(command, "system.ini", status=2)
            self.assertRegex(self.err, pattern)
            self.assert_nothing_started()

    def test_an_adaptor_and_its_terms(self):
        self.truce("check", "bank.ini")
        self.assertIn("teller (transactions) needs an adaptor", self.out)
        self.assertIn("can have an adaptor", self.out)
        self.assertIn("written back", self.out)

    def test_a_conflict_on_a_direct_connection(self):
        self.system({"teller": puppet("")}, joint="connection")
        self.truce("check", "system.ini", status=1)
        self.assertRegex(self.out, r"needs an adaptor.*\n +(Try\(\d\)|Commit|Rollback)\n")
        self.assertIn("change [connection counter] to [adaptor counter]", self.out)
        self.assert_nothing_started()

    def test_a_possible_deadlock_is_only_a_note(self):
        self.system({"teller": puppet("")}, joint="connection", net="bank.l2net", extra="count = 2")
        self.truce("check", "system.ini")
        self.assertIn("may deadlock", self.out)

    def test_a_side_with_no_net(self):
        self.system({"teller": puppet("")}, joint="connection", net=None)
        self.truce("check", "system.ini")
        self.assertIn("teller (no net) cannot be judged", self.out)

    def test_an_impossible_pair(self):
        accounts = (self.folder / "accounts.l2net").read_text()
        self.write("accounts.l2net", accounts.replace(" saved by Read", ""))
        self.system({"teller": puppet("")})
        self.assert_refused_by_both("transactions.*waiting_locks|waiting_locks.*transactions")

    def test_an_unsound_net(self):
        self.write("trap.l2net", TRAP)
        self.system({"teller": puppet("")}, joint="connection", net="trap.l2net")
        self.assert_refused_by_both(r"trap.l2net:\d+:\d+: .*rest")

    def test_a_wrong_map_line(self):
        self.system({"teller": puppet("")})
        with open(self.folder / "system.ini", "a") as system:
            system.write("map.Read = Read(acount = account)\n")
        self.assert_refused_by_both(r"system.ini:\d+:\d+: .*acount")

    def test_each_kind_of_client_is_judged_on_its_own(self):
        accounts = (self.folder / "accounts.l2net").read_text()
        self.write("accounts.l2net", accounts.replace(" saved by Read", ""))
        self.system({"teller": puppet(""), "clerk": puppet("")})
        system = (self.folder / "system.ini").read_text()
        self.write("system.ini", system.replace("teller.l2net", "bank.l2net", 1))
        self.truce("check", "system.ini", status=2)
        self.assertRegex(self.out, r"(?s)teller .* can have an .*clerk .* cannot have an adaptor")

    def test_only_check_warns(self):
        with open(self.folder / "teller.l2net", "a") as net:
            net.write("request Stop\nevent Stopped\nplace going = 1\n"
                      "Stop: going ->\nStopped: going ->\n")
        self.system({"teller": puppet("")})
        for name in ("teller.l2net", "system.ini"):
            self.truce("check", name)
            self.assertRegex(self.err, r"^teller.l2net:\d+:1: warning: 'Stop' and 'Stopped' can")
        self.truce("run", "system.ini")
        self.assertNotIn("warning", self.out + self.err)

    def test_a_missing_program(self):
        self.system({"teller": "./no-such-teller"})
        self.assert_refused_by_both(r"system.ini:5:\d+: .*no-such-teller")
