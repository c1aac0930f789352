"""One trial: the user's task, then their scorers. What they raise becomes part of the output."""

import asyncio
import copy
import inspect
import json
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from ._case import Case
from ._json import Json, api_fields, dumps

Function = Callable[..., Any]

OBSERVED = ("output", "trace", "context", "retrieved", "snapshot", "costUsd", "durationMs")
SCORED = {"value": (int, float), "pass": (bool,), "label": (str,), "reason": (str,), "skip": (str,)}


def failed_output(key: Json, reason: str) -> Json:
    failure = {"code": "HARNESS_FAILED", "reason": reason, "blame": "harness"}
    return {"caseId": key["caseId"], "trial": key["trial"], "failure": failure}


def _describe(error: BaseException) -> str:
    """The error comes first, as reports show only the start."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    where = "".join(traceback.format_list(frames[-10:]))
    return f"{type(error).__name__}: {str(error)[:2000]}\n{where[-2000:]}".strip()


def _observation(returned: Any) -> Json:
    if returned is None:
        raise ValueError("The task returned nothing. Return its output.")
    value = returned if isinstance(returned, Mapping) else json.loads(dumps(returned))
    # A RAG chain's usual result. Graded whole, its passages would count as part of the answer.
    if isinstance(value, Mapping) and isinstance(value.get("answer"), str) and "context" in value:
        value = {"output": value["answer"], **value}
    if not (isinstance(value, Mapping) and value.keys() & {"output", "trace", "retrieved"}):
        value = {"output": value}
    # Its other keys are left out first, as they may hold what JSON cannot.
    kept = {name: part for name, part in api_fields(value).items() if name in OBSERVED}
    given: Json = json.loads(dumps(kept))
    if not isinstance(given.get("output", ""), str):
        given["output"] = dumps(given["output"], ascii_only=False)
    # These have types in GraphQL, whose refusal would be of a whole request.
    ids = given.get("retrieved", [])
    if not isinstance(ids, list) or any(type(each) not in (str, int) for each in ids):
        raise ValueError('"retrieved" must be a list of ids: text or whole numbers.')
    if ids:
        given["retrieved"] = list(map(str, ids))
    if any(type(given.get(name, 0)) not in (int, float) for name in ("costUsd", "durationMs")):
        raise ValueError('"cost_usd" and "duration_ms" must be numbers.')
    return given


def _score(returned: Any) -> Json:
    try:
        value = json.loads(dumps(returned))
    except (TypeError, ValueError):
        value = None
    if not isinstance(value, dict):
        value = {"pass" if isinstance(value, bool) else "value": value}
    score = api_fields(value)
    if (
        all(type(part) in SCORED.get(name, ()) for name, part in score.items())
        and ("value" in score or "pass" in score) != ("skip" in score)
        and 0 < len(score.get("label", "-").encode("utf-16-le", "replace")) <= 400
        and abs(score.get("value", 0)) < 1e308
    ):
        return score
    return {
        "error": f"The scorer returned {returned!r:.200}. Return a bool, a finite number, "
        'a dict of "value", "pass", "label" and "reason", or {"skip": "why"}.'
    }


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    try:
        return await awaitable
    except SystemExit as error:
        # It would end the loop, and with it every other task.
        raise RuntimeError(f"It exited with {error.code}.") from error


def _takes(function: Function, name: str) -> bool:
    try:
        return name in inspect.signature(function).parameters
    except ValueError:
        return False


class TaskRunner:
    """It is called on several threads. Coroutines all run on `loop`."""

    def __init__(
        self, task: Function, scorers: Mapping[str, Function], loop: asyncio.AbstractEventLoop
    ) -> None:
        self._task, self._scorers, self._loop = task, scorers, loop
        self._takes_trial = _takes(task, "trial")
        self._observers = {name for name, each in scorers.items() if _takes(each, "observation")}

    def _call(self, function: Function, *args: Any, **more: Any) -> Any:
        result = function(*args, **more)
        if not inspect.isawaitable(result):
            return result
        return asyncio.run_coroutine_threadsafe(_awaited(result), self._loop).result()

    def __call__(self, spec: Json, trial: int) -> Json:
        key = {"caseId": spec["id"], "trial": trial}
        # A task may change what it is given, as by adding to the messages.
        case = Case.from_spec(copy.deepcopy(spec))
        more = {"trial": trial} if self._takes_trial else {}
        started = time.perf_counter()
        try:
            observation = _observation(self._call(self._task, case, **more))
        # Ctrl-C goes to the main thread, and `pytest.fail` raises no `Exception`.
        except BaseException as error:
            return failed_output(key, _describe(error))
        observation.setdefault("durationMs", 1000 * (time.perf_counter() - started))
        scores = [
            {"metric": metric} | self._run_scorer(metric, Case.from_spec(spec), observation)
            for metric in self._scorers
        ]
        return key | observation | ({"scores": scores} if scores else {})

    def _run_scorer(self, metric: str, case: Case, observation: Json) -> Json:
        if "output" not in observation and "trace" in observation:
            return {"error": 'The task returned no "output" for the scorer to read. Add one.'}
        more = {"observation": observation} if metric in self._observers else {}
        try:
            output = observation.get("output", "")
            return _score(self._call(self._scorers[metric], case, output, **more))
        except BaseException as error:
            return {"error": _describe(error)}
