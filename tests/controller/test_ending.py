"""How a run ends: by itself, on time, on a signal, and when its reader goes away."""

import os
import signal
import subprocess

from harness import PATIENCE, CommandTest, puppet, python

ENDLESS = python("teller.py", "1000000000")
STUCK = "Try:0 < Write:0:-999 < mark=holding hang"


class Ending(CommandTest):
    def start_system(self, ready):
        process = self.start("run", "system.ini")
        self.await_file(ready)
        return process

    def await_line(self, process, words):
        self.assertTrue(any(words in line for line in process.stdout), f"no line has '{words}'")

    def interrupt_until_it_ends(self, process):
        for _ in range(PATIENCE * 10):
            process.send_signal(signal.SIGINT)
            try:
                process.wait(0.1)
                return
            except subprocess.TimeoutExpired:
                pass

    def test_copies_are_numbered(self):
        self.system({"teller": puppet("raw='{\"checkpoint\": \"up\"}'")}, extra="count = 2")
        self.run_system(status=0)
        self.assertRegex(self.out, r"\nteller#1 +1 +0 .*\nteller#2 +1 +0 ")
        self.assertEqual(sorted(path.read_text() for path in self.folder.glob("*.pid")),
                         ["bank 0", "teller 0", "teller 1"])

    def test_a_time_limit(self):
        self.system({"teller": ENDLESS}, extra="count = 3")
        self.truce("run", "system.ini", "--for", "700ms")
        self.assertEqual(sum(self.balances()), 800)
        self.assertIn("no faults", self.out)

    def test_a_signal_lets_an_open_section_finish(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for joint in ("adaptor", "connection"):
                with self.subTest(number=number, joint=joint):
                    steps = f"Lock:0 < mark=in await=go Write:0:{number:d} < Unlock:0 <"
                    self.system({"teller": puppet(steps)}, joint=joint, net="bank.l2net")
                    process = self.start_system("in")
                    os.killpg(process.pid, number)  # As a terminal does.
                    self.await_line(process, "Stopping")
                    self.write("go", "")
                    self.finish(process, status=0)
                    self.assertEqual(self.balances()[0], number)
                    for name in ("in", "go"):
                        (self.folder / name).unlink()

    def test_a_client_that_ignores_the_end_of_its_input_is_no_fault(self):
        self.system({"teller": puppet("mark=up hang")})
        process = self.start_system("up")
        process.terminate()
        self.finish(process, status=0)

    def test_after_the_grace_the_rest_are_cut_off_and_cleaned_up_after(self):
        self.system({"teller": puppet(STUCK)})
        process = self.start_system("holding")
        process.send_signal(signal.SIGINT)
        self.finish(process, status=1)
        self.assertIn("teller was cut off in mid-section", self.err)
        self.assertEqual(self.balances(), [100] * 8)

    def test_a_second_interrupt_still_cleans_up(self):
        self.system({"teller": puppet("deaf " + STUCK)})
        process = self.start_system("holding")
        process.send_signal(signal.SIGINT)
        self.await_line(process, "Stopping")
        with self.assertRaises(subprocess.TimeoutExpired):  # A second one at once is an echo.
            process.wait(0.2)
        process.send_signal(signal.SIGINT)
        self.finish(process, status=1)
        self.assertEqual(self.balances(), [100] * 8)

    def test_interrupts_end_the_wait_for_a_server(self):
        self.system({"teller": puppet("")}, vice="lingers")
        process = self.start_system("books.json")
        self.interrupt_until_it_ends(process)
        self.finish(process, status=1)
        self.assertIn("server bank was killed", self.err)

    def test_a_closed_output_stops_the_run_at_rest(self):
        self.system({"teller": ENDLESS}, extra="count = 3")
        reader, writer = os.pipe()
        process = self.start("run", "system.ini", stdout=writer)
        os.close(writer)
        os.read(reader, 1)
        os.close(reader)
        self.finish(process, status=0)
        self.assertEqual(sum(self.balances()), 800)
        self.assertIn("standard output is closed", self.err)
