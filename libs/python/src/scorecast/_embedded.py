import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ._api import Api
from ._errors import ScorecastError

NOT_INSTALLED = """SCORECAST_URL is not set, and there is no `scorecast` command on PATH.
Do one of these:
- Set SCORECAST_URL and SCORECAST_API_KEY to your team's server. That needs no Node.
- Install Node 20.19 or later. Then, in a checkout of Scorecast, run:
    npm pack && npm install --global ./scorecast-*.tgz"""


def _forward(stream: IO[str], said: list[str]) -> None:
    with stream:
        for line in stream:
            said.append(line)
            sys.stderr.write(line)


@contextmanager
def embedded_server(env: dict[str, str], cwd: str, slots: int) -> Iterator[Api]:
    """`scorecast session`, which ends with its standard input, and so with this process."""
    command = shutil.which("scorecast", path=env.get("PATH"))
    if command is None:
        raise ScorecastError("NotInstalled", NOT_INSTALLED)
    child = subprocess.Popen(
        [command, "session", "--slots", str(slots)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=env,
        cwd=cwd,
        # It must not get the terminal's Ctrl-C, after which there are still outputs to store.
        start_new_session=True,
    )
    assert child.stdin and child.stdout and child.stderr
    said: list[str] = []

    def watch(stderr: IO[str]) -> None:
        _forward(stderr, said)
        child.wait()

    watcher = threading.Thread(target=watch, args=[child.stderr], daemon=True)
    watcher.start()
    with child.stdout:
        try:
            line = child.stdout.readline()
            if not line:
                watcher.join()
                raise ScorecastError("NotStarted", f"{command} did not start. {''.join(said)}")
            address = json.loads(line)
            yield Api(address["url"], address["apiKey"], address["linkBase"])
        finally:
            child.stdin.close()
            # It ends, or writes a line to say that it stays for others who use its database.
            child.stdout.readline()
