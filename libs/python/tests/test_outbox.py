import re
from pathlib import Path

import pytest

from scorecast import ScorecastError, evaluate
from scorecast._api import Api


def test_a_lost_connection_loses_nothing(monkeypatch):
    send, lost, ran = Api.mutate, [], []

    def losing_replies(api, mutation, **variables):
        """The first reply is lost. The request that holds the last case does not get through."""
        if any(output["caseId"] == "3" for output in variables.get("outputs", [])):
            raise ScorecastError("Unreachable", "Down.")
        result = send(api, mutation, **variables)
        if "outputs" in variables and not lost:
            lost.append(result)
            raise ScorecastError("Unreachable", "Lost.")
        return result

    given = {
        "cases": [{"task": "?", "expected": "yes"}] * 3,
        "task": lambda case: ran.append(case.id) or "yes",
        "graders": [{"id": "answer-match"}],
        "concurrency": 1,
    }
    with monkeypatch.context() as patch, pytest.raises(ScorecastError) as down:
        patch.setattr(Api, "mutate", losing_replies)
        patch.setattr("scorecast._api.MAX_ATTEMPTS", 2)
        evaluate(**given)
    file, id = re.search(r"(scorecast-unsent-(.*)\.jsonl)", str(down.value)).groups()
    assert evaluate(**given, resume=id).verdicts.passed == 3
    assert (ran, Path(file).exists()) == (["1", "2", "3"], False)
