import json
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

from ._api import ISSUES, PROBLEM, Api, note
from ._case import Case
from ._datasets import Cases, PathLike, case_pages, inline_dataset, uploaded_dataset
from ._embedded import embedded_server
from ._errors import ScorecastError
from ._json import Json
from ._scorecard import SUMMARY, Scorecard, read_scorecard
from ._updates import updates

Kind = Literal["dataset", "rubric", "judge", "model", "harness", "monitor"]

APPLY = f"""mutation ($bundle: JSON!) {{
  bundleApply(bundle: $bundle) {{
    {PROBLEM} ... on BundleApplied {{ versions {{ name version }} warnings {{ message }} }}
  }}
}}"""
TAGS = """query ($kind: RegistryKind!, $name: String!) {
  registryEntry(kind: $kind, name: $name) { versionTags { tag version } }
}"""
TAG = f"""mutation ($input: VersionTagMoveInput!) {{
  versionTagMove(input: $input) {{ ... on VersionTagMoved {{ warnings }} {PROBLEM} {ISSUES} }}
}}"""
UNTAG = f"""mutation ($kind: RegistryKind!, $name: String!, $tag: String!) {{
  versionTagRemove(kind: $kind, name: $name, tag: $tag) {{ {PROBLEM} }}
}}"""


@dataclass(frozen=True)
class Update:
    """A scorecard's present state, and the results that have settled since the last update."""

    status: str
    settled: int
    total: int
    results: list[Json]


def _remote(url: str, key: str) -> Api:
    if not re.fullmatch(r"(?i)https?://[^@\s]+", url):
        message = "SCORECAST_URL must be an address such as https://scorecast.example.com."
        raise ScorecastError("InvalidSpec", message)
    if not re.fullmatch(r"[\x21-\x7e]+", key):
        message = f"Set SCORECAST_API_KEY to one of the keys of {url}."
        raise ScorecastError("Unauthenticated", message)
    return Api(url, key)


class Client:
    """The server at `url` or SCORECAST_URL, and otherwise the embedded database.

    The embedded database starts for each call. Inside `with Client() as client:` it stays up.
    """

    def __init__(self, url: str | None = None, api_key: str | None = None) -> None:
        self._env, self._cwd = dict(os.environ), os.getcwd()
        url = (url or self._env.get("SCORECAST_URL", "")).strip()
        key = (api_key or self._env.get("SCORECAST_API_KEY", "")).strip()
        self._embedded = not url
        self._api = _remote(url, key) if url else None
        self._held = ExitStack()

    def __enter__(self) -> Self:
        before, self._api = self._api, self._held.enter_context(self._reach())
        self._held.callback(setattr, self, "_api", before)
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @contextmanager
    def _reach(self, slots: int = 64) -> Iterator[Api]:
        if self._api:
            yield self._api
        else:
            with embedded_server(self._env, self._cwd, slots) as api:
                yield api

    def request(self, query: str, **variables: Any) -> Json:
        """Any GraphQL query or mutation."""
        with self._reach() as api:
            return api.request(query, **variables)

    def scorecard(self, id: str) -> Scorecard:
        """By its id, a unique start of that, or its name."""
        with self._reach() as api:
            return self._read(api, id)

    def _read(self, api: Api, id: str) -> Scorecard:
        data = api.request(SUMMARY, id=id)["scorecard"]
        if data is None:
            raise ScorecastError("EntryNotFound", f'There is no scorecard "{id}".')
        # It has no token, as it may end up in a public log.
        ends = self._embedded and api.link_base == api.url
        url = f"{'http://127.0.0.1:4800' if ends else api.link_base}/scorecard?id={data['id']}"
        link = f"{url} (after: scorecast serve)" if ends else url
        return read_scorecard(data, url, link, partial(self._results, data["id"]))

    def _results(self, id: str) -> Iterator[Json]:
        with self._reach() as api, api.open(f"/api/scorecards/{id}/cases?format=jsonl") as lines:
            # Unlike reading by lines, this fails if the answer is cut short.
            yield from map(json.loads, lines.read().splitlines())

    def follow(self, id: str) -> Iterator[Update]:
        """From its first result to its end. Each result comes once; a pause is an update."""
        with self._reach() as api:
            for update in updates(api, self._read(api, id).id, threading.Event(), results=True):
                card, results = update["scorecard"], update["results"]
                settled = [result for result in results if result["settled"]]
                yield Update(card["status"], results=settled, **card["progress"])

    def read_dataset(self, ref: str) -> list[Case]:
        """The cases of `id`, `id@1.2.0` or `id@tag`."""
        no_retry = threading.Event()
        no_retry.set()
        with self._reach() as api:
            return [Case.from_spec(c) for page in case_pages(api, ref, no_retry) for c in page]

    def write_dataset(
        self, id: str, cases: Cases | PathLike, *, fields: Mapping[str, Any] | None = None
    ) -> str:
        """Registers cases or a table's file, and returns the ref of that version."""
        with self._reach() as api:
            if isinstance(cases, str | os.PathLike):
                dataset = uploaded_dataset(api, id, cases, fields)
            else:
                dataset = inline_dataset(id, cases)
            applied = api.mutate(APPLY, bundle={"datasets": [dataset]})
        for warning in applied["warnings"]:
            note(f"Warning: {warning['message']}")
        return "{name}@{version}".format(**applied["versions"][0])

    def tags(self, kind: Kind, id: str) -> dict[str, str]:
        """The version that each tag of an entry is on."""
        entry = self.request(TAGS, kind=kind.upper(), name=id)["registryEntry"]
        if entry is None:
            raise ScorecastError("EntryNotFound", f'There is no {kind} "{id}".')
        return {each["tag"]: each["version"] for each in entry["versionTags"]}

    def tag(self, kind: Kind, ref: str, tag: str, *, expect: str | None = None) -> None:
        """Puts a tag on a version. With `expect`, only if it is on that version now."""
        move = {"kind": kind.upper(), "ref": ref, "tag": tag}
        with self._reach() as api:
            moved = api.mutate(TAG, input=move | ({"expectedVersion": expect} if expect else {}))
        for warning in moved["warnings"]:
            note(f"Warning: {warning}")

    def untag(self, kind: Kind, id: str, tag: str) -> None:
        with self._reach() as api:
            api.mutate(UNTAG, kind=kind.upper(), name=id, tag=tag)
