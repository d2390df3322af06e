"""A phone game in a process of its own, on loopback, and a client that does what the page does."""

import json
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import httpx


class Host:
    def __init__(self, *arguments, folder=None):
        resumed = "--resume" in arguments
        listen = [] if resumed else ["--phones", "--host", "127.0.0.1", "--port", "0"]
        command = [sys.executable, "-m", "dixit_cards", "play", *map(str, arguments), *listen]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, cwd=folder, text=True, **pipes)
        self.said = ""
        while "can reach the game" not in self.said:
            if not (line := self.process.stdout.readline()):
                raise RuntimeError(self.said)
            self.said += line
        self.host_address = re.search(r"http://127\.0\.0\.1\S+#host=\S+", self.said)[0]
        self.address, self.token = self.host_address.split("#host=")
        self.client = httpx.Client(base_url=self.address, trust_env=False, timeout=30)

    def order(self, action, name=None):
        return self.client.post("host", json={"action": action, "name": name}, headers={"x-host-token": self.token})

    def stop(self, how=signal.SIGINT):
        if self.process.returncode is None:
            self.process.send_signal(how)
            self.said += self.process.communicate(timeout=30)[0]
        return self.process.returncode


class Phone:
    """Without a name it only watches. `heard` holds each snapshot with the time at which it came."""

    def __init__(self, host, name=None):
        self.host, self.name, self.token = host, name, ""
        if name:
            self.token = host.client.post("join", json={"name": name, "nonce": name * 16}).json()["token"]
        self.heard, self._news = [], queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with suppress(httpx.HTTPError), self.host.client.stream("GET", "events", headers=self.headers) as response:
            for line in response.iter_lines():
                if line.startswith("data: "):
                    self.heard.append((time.perf_counter(), json.loads(line[6:])))
                    self._news.put(None)

    @property
    def headers(self):
        return {"x-seat-token": self.token}

    def wait(self, holds):
        """The newest snapshot, once it is one that `holds`."""
        while not (self.heard and holds(self.heard[-1][1])):
            self._news.get(timeout=30)
        return self.heard[-1][1]

    def game(self, holds=lambda game: True):
        return self.wait(lambda state: state["game"] and holds(state["game"]))["game"]

    def first_move(self):
        game = self.game(lambda game: game["move"])
        choices = [card["handle"] for card in game["table"] or game["hand"] if card["choosable"]]
        red = choices[-1] if game["move"]["redTask"] else None
        cards = choices[: game["move"]["least"]]
        return {"move": game["phase"], "round": game["round"], "cards": cards, "clue": "a clue", "red": red}

    def send(self, move):
        return self.host.client.post("move", json=move, headers=self.headers)


def moment(game):
    return game["round"], game["phase"], game["awaited"]


def play_one_move(phones):
    """Returns when it was sent, once every phone has heard of it; None if the game is over."""
    before = phones[0].game()
    if before["result"]:
        return None
    mover = next(phone for phone in phones if phone.name == before["awaited"][0])
    mover.game(lambda game: moment(game) == moment(before))
    move, sent = mover.first_move(), time.perf_counter()
    mover.send(move).raise_for_status()
    for phone in phones:
        phone.game(lambda game: moment(game) != moment(before))
    return sent
