"""A phone game in a process of its own, on loopback, and a client that does what the page does."""

import atexit
import json
import queue
import re
import socket
import subprocess
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import httpx

from tests.support.signals import INTERRUPTIBLE, interrupt

LOG = ["--log", "game.jsonl", "--seed", 1]
PATIENCE_SECONDS = 60  # for a loaded machine; nothing waits this long when all is well
RETRY_SECONDS = 0.2
_PORTS_IN_A_BLOCK = 200
_BLOCKS = range(20_000, 30_000, _PORTS_IN_A_BLOCK)  # below the ports that systems hand out by themselves


@cache
def _own_ports():
    """A block of ports for this process, which holds the first of them to keep other test processes out."""
    for first in _BLOCKS:
        with suppress(OSError):
            holder = socket.create_server(("127.0.0.1", first))
            atexit.register(holder.close)
            return cycle(range(first + 1, first + _PORTS_IN_A_BLOCK))
    raise RuntimeError("every block of ports is taken")


def reserved_port():
    """Unlike one from --port 0, it is given to no other program while a game is stopped and not yet resumed."""
    for port in islice(_own_ports(), _PORTS_IN_A_BLOCK):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("every port of the block is taken")


def wait_for_file(path):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not Path(path).exists():
        assert time.monotonic() < deadline, f"{path} did not appear"
        time.sleep(0.05)
    return Path(path)


class Host:
    def __init__(self, *arguments, folder=None, keyboard=subprocess.DEVNULL):
        resumed = "--resume" in arguments
        listen = [] if resumed else ["--phones", "--host", "127.0.0.1", "--port", str(reserved_port())]
        command = [*INTERRUPTIBLE, "play", *map(str, arguments), *listen, "--no-sight"]
        pipes = {"stdin": keyboard, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes)
        self.said = ""
        self.read_until("can reach the game")
        self.host_address = re.search(r"http://127\.0\.0\.1\S+#host=\S+", self.said)[0]
        self.address, self.token = self.host_address.split("#host=")
        self.port = httpx.URL(self.address).port
        self.client = self.new_client()

    def new_client(self):
        """For one thread: httpx may close a connection that another thread has just begun to use.

        It lets go of a connection well before the server does, and loads no certificates, which take long.
        """
        limits = httpx.Limits(keepalive_expiry=1)
        return httpx.Client(
            base_url=self.address, trust_env=False, timeout=PATIENCE_SECONDS, limits=limits, verify=False
        )

    def read_until(self, text):
        """Reads the shell's output up to the next line that holds `text`."""
        while line := self.process.stdout.readline():
            self.said += line
            if text in line:
                return
        raise RuntimeError(self.said)

    def order(self, action, name=None, **details):
        body = {"action": action, "name": name, **details}
        return self.client.post("host", json=body, headers={"x-host-token": self.token})

    def state(self, **headers):
        """The snapshot that the host's page would get now."""
        return self.client.get("state", headers={"x-host-token": self.token, **headers}).json()

    def stop(self, how=interrupt):
        if self.process.returncode is None:
            how(self.process)
            self.said += self.process.stdout.read()
            self.process.wait(PATIENCE_SECONDS)
        return self.process.returncode

    def kill(self):
        self.stop(subprocess.Popen.kill)


class Phone:
    """Without a name it only watches. `heard` holds each snapshot with the time at which it came.

    It asks for news again and again, as the page does, and has had its first answer by the time that it is made.
    """

    def __init__(self, host, name=None, *, language="en", **joining):
        self.host, self.name, self.token, self.language = host, name, "", language
        if name:
            answer = host.client.post("join", json={"name": name, "nonce": name * 16, **joining})
            self.token = answer.raise_for_status().json()["token"]
        self.heard, self._news = [], queue.Queue()  # the queue has True for news, and False at the end
        threading.Thread(target=self._poll, daemon=True).start()
        self.wait(lambda state: True)

    def _ask(self, client, method, route, **details):
        """All phones share one address here, and so one limit on requests. Like the page, they ask again."""
        for _ in range(int(PATIENCE_SECONDS / RETRY_SECONDS)):
            response = client.request(method, route, headers=self.headers, **details)
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                break
            time.sleep(RETRY_SECONDS)
        return response

    def _poll(self):
        """Like the page, it asks again after a lost connection. Unlike it, it gives up once the game has stopped."""
        version = ""
        with self.host.new_client() as client:
            while self.host.process.poll() is None:
                try:
                    response = self._ask(client, "GET", "state", params={"after": version})
                except httpx.TransportError:
                    time.sleep(RETRY_SECONDS)
                    continue
                if response.is_error:
                    break
                if response.status_code == httpx.codes.OK:
                    version = response.headers["x-version"]
                    self.heard.append((time.perf_counter(), response.json()))
                    self._news.put(True)
        self._news.put(False)

    @property
    def headers(self):
        return {"x-seat-token": self.token, "accept-language": self.language}

    def wait(self, holds):
        """The newest snapshot, once it is one that `holds`."""
        while True:
            if self.heard:
                _, newest = self.heard[-1]
                if holds(newest):
                    return newest
            assert self._news.get(timeout=PATIENCE_SECONDS), "the game has stopped, or answered with an error"

    def game(self, holds=lambda game: True):
        return self.wait(lambda state: state["game"] and holds(state["game"]))["game"]

    def first_move(self):
        game = self.game(lambda game: game["move"])
        choices = [card["handle"] for card in game["table"] or game["hand"] if card["choosable"]]
        red = choices[-1] if game["move"]["redTask"] else None
        cards = choices[: game["move"]["least"]]
        when = {"game": game["id"], "round": game["round"]}
        return {"move": game["phase"], **when, "cards": cards, "clue": "a clue", "red": red}

    def send(self, move):
        return self._ask(self.host.client, "POST", "move", json=move)

    def change_seat(self, action, **details):
        return self._ask(self.host.client, "POST", "seat", json={"action": action, **details})


def started(host, count):
    """Seats A, B, C and so on, and starts the game."""
    phones = [Phone(host, name) for name in "ABCDEFGHIJKL"[:count]]
    host.order("start").raise_for_status()
    return phones


def recorded_moves(record="game.jsonl"):
    return [json.loads(line) for line in Path(record).read_text("utf-8").splitlines()[1:]]


def moment(game):
    return game["round"], game["phase"], game["awaited"]


def play_one_move(phones, **changes):
    """Returns when it was sent, once every phone has heard of it; None if the game is over."""
    before = phones[0].game()
    if before["result"]:
        return None
    mover = next(phone for phone in phones if phone.name == before["awaited"][0])
    mover.game(lambda game: moment(game) == moment(before))
    move, sent = {**mover.first_move(), **changes}, time.perf_counter()
    mover.send(move).raise_for_status()
    for phone in phones:
        phone.game(lambda game: moment(game) != moment(before))
    return sent


def finish(phones):
    while play_one_move(phones):
        pass
