import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Required, TypedDict

from ._api import ISSUES, PROBLEM, Api, note
from ._datasets import Cases, PathLike, inline_dataset, uploaded_dataset
from ._errors import ScorecastError
from ._json import Json, api_fields
from ._task import Function

if TYPE_CHECKING:
    from ._client import Client

Spec = Mapping[str, Any]

START = f"""mutation ($bundle: JSON!, $runs: [ScorecardStartInput!]!) {{
  evalStart(bundle: $bundle, runs: $runs) {{
    {PROBLEM} {ISSUES} ... on EvalStarted {{ scorecards {{ id }} warnings }}
  }}
}}"""
TABLE_PATH = re.compile(r"[\\/]|\.(csv|tsv|jsonl?|ndjson|ya?ml|xlsx|parquet|gz)$", re.IGNORECASE)


class RunSettings(TypedDict, total=False):
    """As in an eval file's `run`."""

    name: str
    graders: Sequence[Spec]
    add_graders: Sequence[Spec]
    required: Sequence[str]
    judge_model: str
    trials: int
    concurrency: int
    limit: int
    budget_usd: float
    cache: bool
    keep_reasoning: bool
    against: Spec
    metadata: Spec
    allow_missing_baseline: bool


class Evaluation(RunSettings, total=False):
    task: Required[Function]
    scorers: Mapping[str, Function]
    cases: Cases
    dataset: PathLike
    fields: Spec
    judges: Sequence[str | Spec]
    models: Sequence[Spec]
    rubrics: Sequence[Spec]
    gate: Spec
    resume: str
    check: bool
    quiet: bool
    client: "Client"


def check_evaluation(given: Evaluation) -> None:
    """What can be refused before a server starts."""
    if unknown := given.keys() - Evaluation.__annotations__.keys():
        known = ", ".join(sorted(Evaluation.__annotations__))
        raise TypeError(f"evaluate has no option {min(unknown)}. It has: {known}.")
    if not callable(given.get("task")):
        raise TypeError("Give task: a function from a case to its output.")
    if not given.keys() & {"cases", "dataset", "resume"}:
        raise TypeError("Give cases, or a dataset: a ref or the path of a table.")
    scorers = given.get("scorers", {})
    if not isinstance(scorers, Mapping) or not all(map(callable, scorers.values())):
        raise TypeError('Give scorers as a dict of functions, such as {"short": is_short}.')


def _as_id(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", text).strip("-")[:100] or "cases"


def _own_dataset(api: Api, given: Evaluation) -> Json | None:
    dataset = os.fspath(given.get("dataset", ""))
    if "cases" in given:
        return inline_dataset(dataset or _as_id(given.get("name", "")), given["cases"])
    if not TABLE_PATH.search(dataset):
        return None
    name = _as_id(re.sub(r"\.\w+(\.gz)?$", "", Path(dataset).name))
    return uploaded_dataset(api, name, dataset, given.get("fields"))


def _gate(given: Spec) -> Json:
    """A baseline that is a file is read here."""
    gate = api_fields(given)
    if "metrics" in gate:
        gate["metrics"] = {name: api_fields(each) for name, each in gate["metrics"].items()}
    if "baseline" in gate:
        gate["baseline"] = os.fspath(gate["baseline"])
        if os.path.isfile(gate["baseline"]):
            saved = json.loads(Path(gate.pop("baseline")).read_bytes())
            return {"gate": gate, "savedBaseline": saved}
    return {"gate": gate}


def _git_metadata() -> Json:
    try:
        command = ["git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD"]
        found = subprocess.run(command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return {}
    commit, branch = found.stdout.split()
    # CI runners check out a commit, and name its branch in the environment.
    names = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME")
    named = next(filter(None, map(os.environ.get, names)), None)
    return api_fields({"commit": commit, "branch": named if branch == "HEAD" else branch})


def start_evaluation(api: Api, given: Evaluation) -> str:
    """Registers what the evaluation defines, and starts an open scorecard on it."""
    own, judges = _own_dataset(api, given), given.get("judges", [])
    bundle = {
        "datasets": [own] if own else [],
        "judges": [api_fields(judge) for judge in judges if not isinstance(judge, str)],
        "models": list(map(api_fields, given.get("models", []))),
        "rubrics": list(map(api_fields, given.get("rubrics", []))),
    }
    extra = list(given.get("add_graders", []))
    scorers = list(given.get("scorers", {}))
    run = api_fields({k: v for k, v in given.items() if k in RunSettings.__annotations__}) | {
        "open": True,
        "dataset": own["id"] if own else os.fspath(given["dataset"]),
        "judges": [judge if isinstance(judge, str) else judge.get("id", "") for judge in judges],
        "addGraders": extra + [{"id": "recorded", "name": name} for name in scorers],
        "metadata": _git_metadata() | dict(given.get("metadata", {})),
        "dir": os.getcwd(),
        **(_gate(given["gate"]) if "gate" in given else {}),
    }
    try:
        started = api.mutate(START, bundle=bundle, runs=[run])
    except ScorecastError as error:
        # The server's paths are those of its input.
        message = re.sub(r"runs\[0\]\.|datasets\[0\]\.", "", str(error))
        for index, name in enumerate(scorers, len(extra)):
            message = re.sub(rf"addGraders\[{index}\](\.name)?", f"scorers.{_as_id(name)}", message)
        raise ScorecastError(error.kind, message, error.issues) from None
    if not given.get("quiet"):
        for warning in started["warnings"]:
            note(f"Warning: {warning}")
    return str(started["scorecards"][0]["id"])
