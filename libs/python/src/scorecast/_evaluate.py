import asyncio
import os
import sys
import threading
from functools import cache
from typing import Unpack, cast
from urllib.parse import urlencode

from ._api import PROBLEM, Api, note
from ._client import Client
from ._scorecard import Scorecard
from ._start import Evaluation, check_evaluation, start_evaluation
from ._task import TaskRunner
from ._trials import how_to_resume, run_trials
from ._updates import updates

PAUSE = "mutation ($id: ID!) { scorecardPause(id: $id) { __typename } }"
RESUME = f"""mutation ($id: ID!, $budgetUsd: Float) {{
  scorecardResume(id: $id, budgetUsd: $budgetUsd) {{ {PROBLEM} }}
}}"""


def evaluate(**evaluation: Unpack[Evaluation]) -> Scorecard:
    """Runs `task` on each case in this process, scores its outputs, and returns the scorecard.

    Under pytest, or with `check=True`, a failed gate raises `EvaluationFailed`. Coroutines run on
    a loop of its own, so this also works where one is running, as in a notebook.
    """
    __tracebackhide__ = True
    stop = threading.Event()
    card = _run(evaluation, _own_loop(os.getpid()), stop)
    if stop.is_set():
        raise KeyboardInterrupt
    return _concluded(card, evaluation)


async def evaluate_async(**evaluation: Unpack[Evaluation]) -> Scorecard:
    """As `evaluate`, with coroutines on the caller's loop. Cancelling it does what Ctrl-C does."""
    __tracebackhide__ = True
    stop = threading.Event()
    running = asyncio.create_task(
        asyncio.to_thread(_run, evaluation, asyncio.get_running_loop(), stop)
    )
    try:
        card = await asyncio.shield(running)
    except asyncio.CancelledError:
        stop.set()
        await running
        raise
    return _concluded(card, evaluation)


@cache
def _own_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for each process, as an async client stays bound to the loop that it first met."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _wait(api: Api, id: str, stop: threading.Event) -> None:
    reason = None
    for update in updates(api, id, stop, results=False):
        card = update["scorecard"]
        if stop.is_set() or card["status"] not in ("QUEUED", "RUNNING"):
            return
        if card["statusReason"] not in (None, reason):
            note(reason := card["statusReason"])


def _run(given: Evaluation, loop: asyncio.AbstractEventLoop, stop: threading.Event) -> Scorecard:
    given = cast(Evaluation, {name: value for name, value in given.items() if value is not None})
    check_evaluation(given)
    client, quiet = given.get("client") or Client(), given.get("quiet", False)
    runner = TaskRunner(given["task"], given.get("scorers", {}), loop)
    with client._reach(max(64, given.get("concurrency", 0))) as api:
        card = client._read(api, given.get("resume") or start_evaluation(api, given))
        id = card.id
        if given.get("resume") and card.status != "COMPLETED":
            api.mutate(RESUME, id=id, budgetUsd=given.get("budget_usd"))
        if not quiet:
            token = api.request("mutation { signInTokenCreate }")["signInTokenCreate"]
            note(f"Scorecard: {api.link_base}/scorecard?{urlencode({'id': id, 'token': token})}")

        try:
            if card.data["open"]:
                run_trials(api, card.data, runner, stop, quiet)
            if not stop.is_set():
                _wait(api, id, stop)
        except KeyboardInterrupt:
            stop.set()
        if stop.is_set():
            api.request(PAUSE, id=id)
        card = client._read(api, id)
    if not quiet:
        print(card)
    if card.status == "PAUSED":
        note(how_to_resume(id))
    return card


def _concluded(card: Scorecard, given: Evaluation) -> Scorecard:
    __tracebackhide__ = True
    under_pytest = "pytest" in sys.modules and "PYTEST_CURRENT_TEST" in os.environ
    check = given.get("check")
    if under_pytest if check is None else check:
        card.check()
    return card
