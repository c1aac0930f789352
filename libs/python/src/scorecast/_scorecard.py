import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._errors import EvaluationFailed
from ._json import Json, api_fields
from ._report import as_html, as_text

T = TypeVar("T")

SUMMARY = """query ($id: ID!) {
  scorecard(id: $id) {
    id name status statusReason open metadata warnings measuredNothing
    progress { total settled }
    stoppedEarly { reason cases casesSaved savedUsd }
    verdicts { pass fail undecided passRate interval { low high } }
    metrics {
      metric kind unit parent measured skipped errored notApplicable passed
      mean passRate interval { low high } distribution { label count } mode
    }
    trials { k passAtK passAllK }
    usage { judgeCalls cacheHits inputTokens outputTokens judgeCostUsd harnessCostUsd }
    gate { passed baselineId checks { name passed message } }
    causes { status code reason metrics count }
    plan { dataset { name version } trials concurrency }
    failed: results(first: 5, filter: { verdict: FAIL }) {
      nodes { caseId trial expectedPreview outputPreview scores { metric pass reason } }
    }
  }
}"""


@dataclass(frozen=True)
class Interval:
    """At 95%."""

    low: float
    high: float


@dataclass(frozen=True)
class Verdicts:
    passed: int
    failed: int
    undecided: int
    pass_rate: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Metric:
    metric: str
    kind: str
    unit: str
    measured: int
    skipped: int
    errored: int
    passed: int
    mean: float | None
    pass_rate: float | None
    interval: Interval | None
    mode: str | None


@dataclass(frozen=True)
class GateCheck:
    name: str
    passed: bool
    message: str


@dataclass(frozen=True)
class Gate:
    passed: bool
    checks: list[GateCheck]


def _read(kind: type[T], data: Json, /, **given: Any) -> T:
    """Fills a dataclass from the API's fields of the same names."""
    if data.get("interval"):
        given["interval"] = Interval(**data["interval"])
    assert dataclasses.is_dataclass(kind)
    names = [each.name for each in dataclasses.fields(kind) if each.name not in given]
    read = {name: data[key] for name in names for key in api_fields({name: True})}
    return kind(**read, **given)


@dataclass(frozen=True, repr=False)
class Scorecard:
    """A run's figures when it was read. `data` has them all, under the API's names."""

    id: str
    name: str
    status: str
    status_reason: str | None
    verdicts: Verdicts
    metrics: dict[str, Metric]
    gate: Gate | None
    warnings: list[str]
    measured_nothing: list[str]
    url: str
    data: Json
    _link: str
    _results: Callable[[], Iterator[Json]] = field(compare=False)

    def rows(self) -> list[Json]:
        """A flat row for each trial of a case, as `pandas.DataFrame` takes them."""
        return [self._row(result) for result in self._results()]

    def _row(self, result: Json) -> Json:
        row = {"case_id": result["caseId"]}
        row |= {key: result.get(key) for key in ("trial", "task", "expected", "output", "verdict")}
        scores = {score["metric"]: score for score in result["scores"]}
        for metric in self.metrics:
            score = scores.get(metric, {})
            # The columns of `--cases results.csv`.
            for part in ("value", "status", "pass", "label", "code", "reason"):
                row[f"{metric} {part}"] = score.get(part)
        return row

    def check(self) -> None:
        """Raises `EvaluationFailed` wherever `scorecast run` would not exit with 0."""
        __tracebackhide__ = True
        if self.status != "COMPLETED":
            headline = "The run did not finish."
        elif self.measured_nothing:
            headline = "A scorer measured nothing."
        elif self.gate and not self.gate.passed:
            headline = "The gate failed."
        else:
            return
        raise EvaluationFailed(f"{headline}\n\n{self}", self)

    def __repr__(self) -> str:
        return as_text(self.data, self._link)

    def _repr_html_(self) -> str:
        return as_html(self.data, self._link)


def read_scorecard(
    data: Json, url: str, link: str, results: Callable[[], Iterator[Json]]
) -> Scorecard:
    verdicts, gate = data["verdicts"], data["gate"]
    return _read(
        Scorecard,
        data,
        verdicts=_read(Verdicts, verdicts, passed=verdicts["pass"], failed=verdicts["fail"]),
        metrics={each["metric"]: _read(Metric, each) for each in data["metrics"]},
        gate=gate and Gate(gate["passed"], [GateCheck(**check) for check in gate["checks"]]),
        url=url,
        data=data,
        _link=link,
        _results=results,
    )
