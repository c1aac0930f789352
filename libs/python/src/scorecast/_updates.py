import json
import threading
from collections.abc import Iterator

from ._api import Api, refusal, wait_to_retry
from ._errors import ScorecastError
from ._json import Json, dumps

RESULTS = """results {
  caseId trial settled verdict scores { metric status value pass label code reason }
}"""


def _events(api: Api, query: str, variables: Json) -> Iterator[Json]:
    body = dumps({"query": query, "variables": variables}).encode()
    # The server pings far more often, so a minute's silence is a dead connection.
    with api.open("/graphql", body, {"Accept": "text/event-stream"}, timeout=60) as response:
        for line in response:
            if line.startswith(b"data: {") and line.endswith(b"\n"):
                event = json.loads(line.removeprefix(b"data: "))
                if error := refusal(event):
                    raise error
                yield event["data"]["scorecardUpdates"]
    raise ScorecastError("Unreachable", f"Lost the connection to {api.url}.")


def updates(api: Api, id: str, stop: threading.Event, *, results: bool) -> Iterator[Json]:
    """Each update once, to the last. A dropped connection is opened again from its cursor."""
    query = f"""subscription ($id: ID!, $after: String) {{
      scorecardUpdates(id: $id, after: $after) {{
        cursor final {RESULTS if results else ""}
        scorecard {{ status statusReason progress {{ total settled }} }}
      }}
    }}"""
    cursor, failures = None, 0
    while True:
        try:
            for update in _events(api, query, {"id": id, "after": cursor}):
                cursor, failures = update["cursor"], 0
                yield update
                if update["final"]:
                    return
        except ScorecastError as error:
            failures += 1
            wait_to_retry(error, failures, stop)
