"""Runs Truce as a daemon, in a new folder with the inventory and the ready-made nets."""

import json
import os
import select
import shutil
import signal
import socket
import time

from harness import EXAMPLES, PATIENCE, CommandTest, python

SERVICE = f"command = {python('service.py')}\nprovides = service.l2net"


class Peer:
    """The test's own end of a socket: a client, or a server that Truce has connected to."""

    def __init__(self, connection):
        self.socket = connection
        self.socket.settimeout(PATIENCE)
        self.unread = b""

    def send(self, msg, link=None, **args):
        line = {"msg": msg, "args": args} | ({} if link is None else {"link": link})
        self.socket.sendall(json.dumps(line).encode() + b"\n")

    def read_text(self):
        """The next line, or None at the end."""
        while b"\n" not in self.unread:
            try:
                more = self.socket.recv(1 << 16)
            except ConnectionResetError:
                more = b""
            if not more:
                return None
            self.unread += more
        line, self.unread = self.unread.split(b"\n", 1)
        return line.decode()

    def read(self):
        """The next line, with a message as ("Name", fields)."""
        line = json.loads(self.read_text() or "null")
        self.link = line and line.get("link")
        return (line["msg"], line.get("args", {})) if line and "msg" in line else line

    def ask(self, msg, **args):
        self.send(msg, **args)
        return self.read()

    def has_news(self, seconds=0.0):
        return bool(self.unread or select.select([self.socket], [], [], seconds)[0])

    def close(self):
        self.socket.close()


class DaemonTest(CommandTest):
    def setUp(self):
        super().setUp()
        for path in [*EXAMPLES.glob("inventory/*.*"), *EXAMPLES.glob("protocols/*.*")]:
            if path.is_file():
                shutil.copy(path, self.folder)

    def describe(self, server=SERVICE, net="clerk.l2net", listen="unix:clerk.sock", keys="",
                 system=""):
        self.write("system.ini", f"[system]\n{system}\n[component service]\n{server}\n"
                   f"[component clerk]\nlisten = {listen}\nrequires = {net}\n{keys}\n"
                   "[adaptor desk]\nserver = service\nclients = clerk\n")

    def launch(self, name="system.ini", **options):
        self.daemon = self.start("run", name, **options)
        if os.read(self.daemon.stdout.fileno(), 6) != b"ready\n":
            self.finish(self.daemon, 0)

    def serve(self, **description):
        self.describe(**description)
        self.launch()

    def stop(self, status=0):
        self.daemon.send_signal(signal.SIGTERM)
        self.finish(self.daemon, status)

    def peer(self, connection):
        self.addCleanup(connection.close)
        return Peer(connection)

    def client(self, name="clerk.sock"):
        connection = socket.socket(socket.AF_UNIX)
        peer = self.peer(connection)
        connection.connect(str(self.folder / name))
        return peer

    def bind(self, name):
        listener = socket.create_server(str(self.folder / name), family=socket.AF_UNIX)
        listener.settimeout(PATIENCE)
        self.addCleanup(listener.close)
        return listener

    def play_server(self, server_net, net):
        """Starts Truce in front of a server whose part the test plays."""
        listener = self.bind("service.sock")
        self.serve(server=f"connect = unix:service.sock\nprovides = {server_net}", net=net)
        return self.peer(listener.accept()[0])

    def holder(self, *keys):
        clerk = self.client()
        for key in keys:
            self.assertEqual(clerk.ask("Lock", key=key, ms=60000), ("Granted", {}))
        return clerk

    def expect(self, peer, msg, **args):
        self.assertEqual(peer.read(), (msg, args))

    def expect_farewell(self, peer, why):
        line = peer.read()
        self.assertIs(line["closed"], True)
        self.assertRegex(line["why"], why)
        self.assertIsNone(peer.read())

    def await_truth(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
