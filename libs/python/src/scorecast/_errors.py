from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._scorecard import Scorecard


class ScorecastError(Exception):
    """`kind` is the server's word for it, such as `InvalidSpec`, or else `Unreachable`."""

    def __init__(self, kind: str, message: str, issues: Sequence[dict[str, str]] = ()) -> None:
        super().__init__(message)
        self.kind = kind
        self.issues = list(issues)


class EvaluationFailed(AssertionError):
    """A run failed its gate, did not finish, or has a scorer that measured nothing."""

    def __init__(self, message: str, scorecard: "Scorecard") -> None:
        super().__init__(message)
        self.scorecard = scorecard
