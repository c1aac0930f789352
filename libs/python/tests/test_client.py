import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scorecast import Client, ScorecastError, evaluate


def test_datasets_and_tags(client, tmp_path):
    (tmp_path / "cases.csv").write_text("question,answer\nCafé?,Oui\n", encoding="utf-8")
    first = client.write_dataset("kept", "cases.csv")
    second = client.write_dataset("kept", [*client.read_dataset(first), {"id": "b", "task": "B"}])
    client.tag("dataset", first, "production")
    with pytest.raises(ScorecastError) as conflict:
        client.tag("dataset", second, "production", expect="9.0.0")
    assert conflict.value.kind == "TagConflict"
    assert client.tags("dataset", "kept") == {"production": first.split("@")[1]}
    assert [(c.task, c.expected) for c in client.read_dataset("kept@production")] == [
        ("Café?", "Oui")
    ]
    assert len(client.read_dataset(second)) == 2
    client.untag("dataset", "kept", "production")
    assert client.tags("dataset", "kept") == {}


def test_results_arrive_while_the_run_goes_on(client):
    started, seen_one = threading.Event(), threading.Event()

    def task(case):
        started.set()
        return str(case.id == "1" or seen_one.wait(60))

    cases = [{"task": "?", "expected": "True"}] * 3
    with ThreadPoolExecutor() as pool:
        pool.submit(evaluate, name="live", cases=cases, task=task, graders=[{"id": "answer-match"}])
        assert started.wait(60)
        results = []
        for update in client.follow("live"):
            results += update.results
            if results:
                seen_one.set()
    assert sorted((r["caseId"], r["verdict"]) for r in results) == [(n, "PASS") for n in "123"]
    assert (update.status, update.settled) == ("COMPLETED", 3)


def test_errors_say_what_to_do(server, monkeypatch):
    with pytest.raises(ScorecastError) as refused:
        Client(server.url, "wrong").scorecard("any")
    assert refused.value.kind == "Unauthenticated"
    monkeypatch.delenv("SCORECAST_URL")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ScorecastError, match="npm install --global"):
        Client().scorecard("any")
