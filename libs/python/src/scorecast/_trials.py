import contextvars
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from functools import partial

from ._api import PROBLEM, Api, note, retried
from ._datasets import case_pages
from ._errors import ScorecastError
from ._json import Json
from ._outbox import Outbox

RECEIVED = """query ($id: ID!, $caseIds: [String!]!) {
  scorecard(id: $id) { receivedOutputs(caseIds: $caseIds) { caseId trial } }
}"""
CLOSE = f"mutation ($id: ID!) {{ scorecardClose(id: $id) {{ {PROBLEM} }} }}"


def how_to_resume(id: str) -> str:
    return f'To go on, call evaluate again with resume="{id}".'


def _missing(api: Api, card: Json, stop: threading.Event) -> Iterator[tuple[Json, int]]:
    trials = card["plan"]["trials"]
    left = card["progress"]["total"] // trials
    for page in case_pages(api, "{name}@{version}".format(**card["plan"]["dataset"]), stop):
        cases = page[:left]
        ask = partial(api.request, RECEIVED, id=card["id"], caseIds=[case["id"] for case in cases])
        received = (retried(ask, stop)["scorecard"] or {}).get("receivedOutputs", [])
        done = {(each["caseId"], each["trial"]) for each in received}
        yield from ((c, n) for c in cases for n in range(trials) if (c["id"], n) not in done)
        left -= len(cases)
        if left == 0:
            return


def _in_thread(work: Callable[[], None]) -> Future[None]:
    """A daemon, unlike an executor's threads, so that a task that hangs cannot hold up the exit."""
    future: Future[None] = Future()

    def run() -> None:
        try:
            work()
            future.set_result(None)
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return future


def run_trials(
    api: Api, card: Json, run: Callable[[Json, int], Json], stop: threading.Event, quiet: bool
) -> None:
    """Runs every trial that has no output yet, and closes the scorecard unless `stop` is set."""
    id = card["id"]
    outbox = Outbox(api, id, stop)
    outbox.recover()
    trials, turn = _missing(api, card, stop), threading.Lock()
    count, shown_at = card["progress"]["settled"], time.monotonic()

    def work() -> None:
        nonlocal count, shown_at
        while not stop.is_set() and not outbox.fault:
            with turn:
                trial = next(trials, None)
            if trial is None:
                return
            outbox.add(run(*trial))
            count += 1
            if not quiet and time.monotonic() - shown_at > 5:
                shown_at = time.monotonic()
                note(f"{count}/{card['progress']['total']} run")

    workers: list[Future[None]] = []
    try:
        workers.extend(_in_thread(work) for _ in range(card["plan"]["concurrency"]))
        wait(workers)
    except KeyboardInterrupt:
        stop.set()
        note("Waiting for the tasks under way. Press Ctrl-C again to leave them.")
        wait(workers)
    finally:
        kept = outbox.finish()

    fault = outbox.fault or next(filter(None, (worker.exception() for worker in workers)), None)
    if fault:
        kind = fault.kind if isinstance(fault, ScorecastError) else "Internal"
        saved = f"\nThe outputs that were not sent are in {outbox.file}." if kept else ""
        step = "" if kind in ("InvalidState", "EntryNotFound") else f"\n{how_to_resume(id)}"
        raise ScorecastError(kind, f"{fault}{saved}{step}") from fault
    if not stop.is_set():
        try:
            retried(partial(api.mutate, CLOSE, id=id), stop)
        except ScorecastError as error:
            # It has ended already if an earlier try arrived, or someone cancelled it.
            if error.kind != "InvalidState":
                raise
