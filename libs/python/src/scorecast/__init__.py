"""Evaluate LLM applications and agents with Scorecast."""

from ._case import Case
from ._client import Client, Update
from ._errors import EvaluationFailed, ScorecastError
from ._evaluate import evaluate, evaluate_async
from ._scorecard import Scorecard

__all__ = [
    "Case",
    "Client",
    "EvaluationFailed",
    "Scorecard",
    "ScorecastError",
    "Update",
    "evaluate",
    "evaluate_async",
]
