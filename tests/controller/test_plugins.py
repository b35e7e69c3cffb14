"""`plugin = PATH`. PLUGINS is the folder in which player.c and misfit.c were built."""

import os
import shutil
import signal
import time
from pathlib import Path

from harness import PATIENCE, CommandTest

PLUGINS = Path(os.environ["PLUGINS"])


class Plugins(CommandTest):
    def plug(self, plugin, keys="", options=""):
        self.write("system.ini", f"""[component p]
plugin = {plugin}
requires = builtin:whiteboard/waiting-flat-row.l2net
{keys}
[component board]
type = whiteboard
[adaptor middle]
server = board
clients = p
[system]
{options}""")

    def refuse(self, plugin, error, keys=""):
        self.plug(plugin, keys)
        for command in "check", "run":
            self.truce(command, "system.ini", status=2)
            self.assertRegex(self.err, error)

    def test_it_is_found_beside_the_file(self):
        shutil.copy(PLUGINS / "player.so", self.folder)
        self.plug("player.so", "script = Join point Join point\ncount = 2")
        self.run_system(0)
        self.assertRegex(self.out, r"\np#1 +2 .*\np#2 +2 ")

    def test_what_is_no_plugin_is_pointed_at(self):
        at = "^system.ini:2:10: .*"
        self.refuse(PLUGINS / "playr.so", at + "No such file.*did you mean 'player.so'")
        self.refuse(".", at + "is not a file")
        self.refuse("bank.py", at + "cannot load the plugin: .*bank.py")
        self.refuse(PLUGINS / "unnamed.so", at + "does not export 'truce_plugin'")
        self.refuse(PLUGINS / "future.so", at + "has version 999, but")

    def test_its_keys_are_checked(self):
        self.refuse(PLUGINS / "player.so", "^system.ini:4:1: .*did you mean 'script'", "scrip = a")
        self.refuse(PLUGINS / "player.so", "^system.ini:4:10: .*true or false", "relays = 2")

    def test_interrupts_end_a_handler_that_never_returns(self):
        for scheduler in "single", "threads":
            self.plug(PLUGINS / "player.so", "script = Join spin",
                      f"scheduler = {scheduler}\nwarn_handler = 200ms")
            process = self.start("run", "system.ini")
            next(line for line in process.stderr if line.startswith("warning: p has been in its"))
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                process.send_signal(signal.SIGINT)
                time.sleep(0.01)
            self.finish(process, -signal.SIGINT)
