import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from ._api import Api, note, retried
from ._case import Case
from ._errors import ScorecastError
from ._json import Json, api_fields, dumps

Cases = Iterable[Mapping[str, Any] | Case]
PathLike = str | os.PathLike[str]

CASES = """query ($ref: String!, $after: String) {
  datasetVersion(ref: $ref) {
    name version
    cases(first: 500, after: $after) {
      nodes { caseId task spec }
      pageInfo { hasNextPage endCursor }
    }
  }
}"""


def case_pages(api: Api, ref: str, stop: threading.Event) -> Iterator[list[Json]]:
    after = None
    while True:
        dataset = retried(partial(api.request, CASES, ref=ref, after=after), stop)["datasetVersion"]
        if dataset is None:
            raise ScorecastError("EntryNotFound", f'There is no dataset "{ref}".')
        # A tag may move between two pages.
        ref, page = f"{dataset['name']}@{dataset['version']}", dataset["cases"]
        yield [row["spec"] | {"id": row["caseId"], "task": row["task"]} for row in page["nodes"]]
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = page["pageInfo"]["endCursor"]


def _spec_of(case: Mapping[str, Any]) -> Json:
    """A whole number has only one spelling, so it may stand for text."""
    spec = api_fields(case)
    numbers = (name for name in ("id", "task", "expected") if isinstance(spec.get(name), Integral))
    return spec | {name: str(spec[name]) for name in numbers if not isinstance(spec[name], bool)}


def inline_dataset(name: str, cases: Cases) -> Json:
    specs = []
    for index, case in enumerate(cases):
        if not isinstance(case, Mapping | Case):
            raise TypeError(
                f'cases[{index}] is a {type(case).__name__}. Give dicts such as {{"task": "…"}}; '
                'for a DataFrame, frame.to_dict("records").'
            )
        specs.append(case.spec if isinstance(case, Case) else _spec_of(case))
    return {"id": name, "cases": specs}


def uploaded_dataset(api: Api, name: str, file: PathLike, fields: Mapping[str, Any] | None) -> Json:
    path = Path(file)
    query = {"filename": path.name, "as": "cases", "fields": dumps(fields or {})}
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Length": str(path.stat().st_size),
    }
    with (
        path.open("rb") as body,
        api.open(f"/api/uploads?{urlencode(query)}", body, headers) as got,
    ):
        upload = json.load(got)
    for warning in upload["warnings"]:
        note(f"Warning: {warning}")
    return {"id": name, "upload": upload["id"]}
