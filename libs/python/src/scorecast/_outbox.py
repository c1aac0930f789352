import json
import re
import threading
from functools import partial
from pathlib import Path

from ._api import ISSUES, PROBLEM, Api, retried
from ._errors import ScorecastError
from ._json import Json, dumps
from ._task import failed_output

ADD = f"""mutation ($id: ID!, $outputs: [RecordedOutputInput!]!) {{
  scorecardOutputsAdd(id: $id, outputs: $outputs) {{ {PROBLEM} {ISSUES} }}
}}"""

BATCH_OUTPUTS = 1000
BATCH_BYTES = 4 * 2**20
# More than the largest output takes with its text escaped, and less than a server has room for.
MAX_BYTES = 26 * 2**20


class Outbox:
    """Outputs on their way to a scorecard. Those that come during a request share the next."""

    def __init__(self, api: Api, id: str, stop: threading.Event) -> None:
        self.fault: Exception | None = None
        self.file = Path(f"scorecast-unsent-{id}.jsonl").resolve()
        self._api, self._id, self._stop = api, id, stop
        self._waiting: list[tuple[Json, int]] = []
        self._bytes = 0
        self._sending = False
        self._changed = threading.Condition()

    def add(self, output: Json) -> None:
        """Waits while a whole batch is still to be sent, which bounds the memory."""
        size = len(dumps(output))
        if size > MAX_BYTES:
            return self.add(failed_output(output, "An output may take 8 MiB at most. Return less."))
        with self._changed:
            self._waiting.append((output, size))
            self._bytes += size
            if not self._sending and not self.fault:
                self._sending = True
                threading.Thread(target=self._send_all, daemon=True).start()
            self._changed.wait_for(self._has_room)

    def _has_room(self) -> bool:
        full = len(self._waiting) > 2 * BATCH_OUTPUTS or self._bytes > 2 * BATCH_BYTES
        return not (full and self._sending)

    def _drain(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._sending)

    def recover(self) -> None:
        """Sends what an earlier process could not."""
        if not self.file.exists():
            return
        for line in self.file.read_bytes().splitlines():
            self.add(json.loads(line))
        self._drain()
        if self.fault:
            raise self.fault
        self.file.unlink()

    def finish(self) -> int:
        """Returns how many outputs had to be kept in `file`."""
        try:
            self._drain()
        finally:
            with self._changed:
                lines = [dumps(output) + "\n" for output, _ in self._waiting]
            if lines:
                self.file.write_text("".join(lines))
        return len(lines)

    def _send_all(self) -> None:
        while True:
            outputs: list[Json] = []
            taken = 0
            with self._changed:
                self._changed.notify_all()
                if self.fault or not self._waiting:
                    self._sending = False
                    return
                for output, size in self._waiting[:BATCH_OUTPUTS]:
                    if taken > BATCH_BYTES:
                        break
                    outputs.append(output)
                    taken += size
            try:
                self._send(outputs)
            except Exception as error:
                self.fault = error
                continue
            with self._changed:
                del self._waiting[: len(outputs)]
                self._bytes -= taken

    def _send(self, outputs: list[Json]) -> None:
        """An output that the server refuses, as for a malformed trace, fails only its own case."""
        while True:
            try:
                retried(partial(self._api.mutate, ADD, id=self._id, outputs=outputs), self._stop)
                return
            except ScorecastError as error:
                issue = error.issues[0] if error.issues else {"path": ""}
                place = re.match(r"outputs\[(\d+)\]\.?(.*)", issue["path"])
                if (
                    not place
                    or place[2].startswith("scores")
                    or "failure" in outputs[int(place[1])]
                ):
                    raise
                index, part = int(place[1]), place[2] and f"{place[2]}: "
                reason = f"The task's result is not valid. {part}{issue['message']}"
                outputs[index] = failed_output(outputs[index], reason)
