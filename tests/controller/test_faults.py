"""Programs that misbehave, behind an adaptor and on a direct connection."""

from harness import CommandTest, puppet, python

# It leaves a write that must be taken back, and a lock that the good client then needs.
MID_SECTION = "Try:0 < Write:0:-999 < mark=holding "
GOOD = "await=holding Lock:0 < Lock:1 < Write:1:60 < Unlock:0 Unlock:1 " \
       "raw='{\"checkpoint\": \"done\"}'"


class BadClient(CommandTest):
    def misbehave(self, steps, *patterns):
        self.system({"bad": puppet(MID_SECTION + steps)})
        text = (self.folder / "system.ini").read_text()
        self.write("system.ini", text.replace("clients = bad", "clients = bad, good") +
                   f"[component good]\ncommand = {puppet(GOOD)}\n"
                   "requires = bank.l2net\n")
        self.run_system(status=1)
        for pattern in patterns:
            self.assertRegex(self.err, pattern)
        self.assertNotIn("good", self.err)
        self.assertRegex(self.out, r"\ngood +1 ")
        self.assertEqual(self.balances(), [100, 60] + [100] * 6)

    def test_not_json(self):
        self.misbehave("raw=hello hang", "bad sent a line that is not JSON", "line: hello")

    def test_not_an_object(self):
        self.misbehave("raw=[1] hang", "bad sent a line that is not a JSON object")

    def test_an_unknown_message(self):
        self.misbehave("Comit hang", "bad sent an unknown message, 'Comit'.*'Commit'")

    def test_a_message_of_the_server(self):
        self.misbehave("Yes hang", "bad sent Yes, which only a server may send")

    def test_a_value_outside_its_type(self):
        self.misbehave("Try:8 hang", "bad sent Try .*'account'", r"Try\(account: 0..7\)")

    def test_a_missing_field(self):
        self.misbehave("Write:0 hang", "bad sent Write without its field 'balance'")

    def test_a_line_that_is_too_long(self):
        self.misbehave("long hang", "bad sent a line longer than 1 MiB")
        self.assertLess(len(self.err), 2000)

    def test_a_broken_protocol(self):
        self.misbehave("Read:5 hang", r"bad broke its protocol.* Read\(5\)",
                       r"marking: +idle, held\(0\)", r"last messages: Try\(0\) → Yes → Write",
                       r"allowed: .*Read\(0\)")

    def test_one_that_never_reads(self):
        self.misbehave("Rollback < babble", "bad (stopped reading|broke its protocol)")

    def test_a_crash(self):
        self.misbehave("kill", "bad was killed by signal 9", "bad left in mid-section")

    def test_leaving_in_mid_section(self):
        self.misbehave("exit=0", "bad left in mid-section")

    def test_failing_at_rest(self):
        self.misbehave("Rollback < exit=3", "bad exited with status 3")

    def test_one_that_ignores_being_sent_away(self):
        self.misbehave("deaf raw=hello hang", "bad sent a line")

    def test_escape_sequences_in_a_line_stay_text(self):
        self.misbehave(r"raw='\x9b\x1b[2J' hang", r"line: \\u009b\\u001b\[2J")
        self.assertNotRegex(self.out + self.err, "[\033\x9b]")

    def test_escape_sequences_in_a_name_stay_text(self):
        self.misbehave(r"""raw='{"msg": "\\u001b[2J\\nfault: forged"}' hang""", r"'\\u001b\[2J")
        self.assertNotRegex(self.out + self.err, "\033|\nfault: forged")


class BadServer(CommandTest):
    def serve(self, vice, *patterns):
        for joint in ("adaptor", "connection"):
            with self.subTest(joint):
                clients = {"busy": puppet("await=up Lock:0 < Read:0 <"),
                           "idle": puppet("mark=up <")}
                self.system(clients, joint=joint, net="bank.l2net", vice=vice)
                self.run_system(status=1)
                for pattern in patterns:
                    self.assertRegex(self.err, pattern)
                self.assertNotRegex(self.err, "mid-section|status 7")

    def test_a_crash(self):
        self.serve("crashes", "bank exited with status 3", "server bank ended before its clients")

    def test_an_early_exit_with_status_0(self):
        self.serve("quits", "server bank ended before its clients")

    def test_closing_its_output(self):
        self.serve("hangs-up", "server bank ended before its clients")

    def test_a_broken_protocol(self):
        self.serve("lies", "bank broke its protocol.* Written", r"allowed: +Balance\(_\)")

    def test_its_status_counts(self):
        self.system({"teller": python("teller.py", "3")}, vice="sulks")
        self.run_system(status=1)
        self.assertIn("bank exited with status 5", self.err)

    def test_a_program_that_cannot_be_executed(self):
        self.write("broken", "#!/no/such/interpreter\n")
        (self.folder / "broken").chmod(0o755)
        self.system({"teller": "./broken"})
        self.run_system(status=2)
        self.assertRegex(self.err, r"system.ini:\d+:\d+: cannot start teller")


class Direct(CommandTest):
    CROSSED = {
        "one": puppet("Lock:1 < mark=1 await=2 Lock:2 < Unlock:1 Unlock:2"),
        "two": puppet("Lock:2 < mark=2 await=1 Lock:1 < Unlock:1 Unlock:2"),
    }

    def test_a_deadlock_says_who_waits_for_whom(self):
        self.system(self.CROSSED, joint="connection", net="bank.l2net")
        self.run_system(status=1)
        self.assertIn("deadlock at counter", self.err)
        self.assertIn("one waits for (2), held by two", self.err)
        self.assertIn("two waits for (1), held by one", self.err)

    def test_escape_sequences_in_a_value_stay_text(self):
        self.write("say.l2net", "net say\nrequest Say(text: string)\nplace idle = 1\n"
                                'Say(text): idle -> idle if text == ""\n')
        line = r"""raw='{"msg": "Say", "args": {"text": "\\u001b[2J\\u009b"}}' <"""
        self.system({"teller": puppet(line)}, joint="connection", net="say.l2net")
        self.run_system(status=1)
        self.assertIn(r'Say("\u001b[2J\u009b")', self.err)

    def test_a_conflict_runs_until_the_fault(self):
        self.system({"teller": python("teller.py", "3")}, joint="connection")
        self.run_system(status=1)
        self.assertRegex(self.err, r"teller broke the protocol of bank.*Try\(\d\)")

    def test_leaving_in_mid_section_ends_the_run(self):
        clients = {"gone": puppet("Lock:1 <"), "other": puppet("<")}
        self.system(clients, joint="connection", net="bank.l2net")
        self.run_system(status=1)
        self.assertIn("gone left in mid-section", self.err)
        self.assertNotIn("other", self.err)

    def test_a_client_with_no_net_speaks_that_of_the_server(self):
        self.system({"teller": puppet("Lock:1 < Write:1:5 < Unlock:1")}, "connection", net=None)
        self.run_system(status=0)
        self.assertEqual(self.balances()[1], 5)
