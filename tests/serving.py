"""The installed `rollbook serve`, on a free port of this machine."""

import json
import subprocess
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.table import COMMAND


class Links(NamedTuple):
    gm: str
    players: str | None  # by loopback, whatever address was printed
    printed: dict


@contextmanager
def serving(*options, campaign=None, errors=None):
    words = [COMMAND, *(["-c", campaign] if campaign else []), "serve", *options]
    words += ["--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8") as server:
        try:
            document = ""
            for line in server.stdout:
                document += line
                if line == "}\n":
                    break
            printed = json.loads(document)
            players = printed["players"]
            local = players and f"http://127.0.0.1:{printed['port']}{urlsplit(players).path}"
            yield Links(printed["gm"], local, printed)
        finally:
            server.terminate()
