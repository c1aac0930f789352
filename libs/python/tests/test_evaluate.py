import asyncio
import json
import threading
from dataclasses import dataclass

import pytest

from scorecast import EvaluationFailed, ScorecastError, evaluate, evaluate_async

MATCH = [{"id": "answer-match"}]


def numbered(count):
    return [{"id": f"c{n}", "task": str(n), "expected": n} for n in range(count)]


def test_what_a_task_or_a_scorer_raises_costs_only_its_case():
    @dataclass
    class Reply:
        output: int

    tasks = [
        lambda: "0",
        lambda: 1 / 0,
        lambda: None,
        lambda: {"output": "3", "trace": [{"type": "nonsense"}]},
        lambda: {"output": "4", "cost_usd": "free"},
        lambda: "5",
        lambda: 6,
        lambda: Reply(7),
    ]
    scores = {"0": True, "6": float("nan"), "7": {"skip": "No."}}
    card = evaluate(
        cases=numbered(8),
        task=lambda case: tasks[int(case.task)](),
        scorers={"own": lambda case, output: scores[output]},
        graders=MATCH,
    )
    rows = card.rows()
    assert [row["verdict"][0] for row in rows] == list("PFFFFUUP")
    assert [row["own value"] for row in rows] == [1] + [None] * 7
    for n, text in [(1, "ZeroDivision"), (3, "trace[0]"), (5, "KeyError"), (6, "returned nan")]:
        assert text in rows[n]["own reason"]


def test_the_passages_beside_an_answer_are_no_part_of_it():
    card = evaluate(
        cases=numbered(2),
        task=lambda case: {"answer": "1", "context": ["It is 0."]},
        graders=[{"id": "answer-match", "config": {"mode": "contains"}}],
    )
    assert card.verdicts.pass_rate == 0.5


def test_tasks_keep_to_the_concurrency():
    together, threads = threading.Barrier(3, timeout=60), set()

    def task(case, trial):
        threads.add(threading.current_thread())
        together.wait()
        return case.task if trial == 0 else "wrong"

    scorers = {"size": lambda case, output: len(output)}
    card = evaluate(
        cases=numbered(7),
        limit=6,
        trials=2,
        concurrency=3,
        task=task,
        scorers=scorers,
        graders=MATCH,
    )
    assert (len(threads), card.verdicts.pass_rate, card.metrics["size"].mean) == (3, 0.5, 3)


def test_coroutines_run_inside_a_running_loop():
    loops = []

    async def task(case):
        loops.append(asyncio.get_running_loop())
        return case.task

    async def same(case, output):
        return output == case.expected

    async def notebook():
        given = {"cases": numbered(1), "task": task, "scorers": {"same": same}}
        cards = [evaluate(**given), evaluate(**given), await evaluate_async(**given)]
        assert [card.verdicts.passed for card in cards] == [1, 1, 1]
        assert loops[0] is loops[1] is not loops[2] is asyncio.get_running_loop()

    asyncio.run(notebook())


def test_tool_calls_are_read_from_chat_messages():
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    card = evaluate(
        cases=[{"task": "?", "expected_tools": [tool]} for tool in ("refund", "search")],
        task=lambda case: {
            "output": "Done",
            "left_out": object(),
            "trace": [{"role": "assistant", "tool_calls": [call]}],
        },
        scorers={"steps": lambda case, output, observation: len(observation["trace"])},
        graders=[{"id": "tool-calls"}],
    )
    assert (card.verdicts.passed, card.verdicts.failed, card.metrics["steps"].mean) == (1, 1, 1)


def test_a_failed_gate_fails_the_test_with_the_cases_and_the_link(server):
    with pytest.raises(EvaluationFailed) as failed:
        evaluate(cases=numbered(1), task=lambda _: "<b>", graders=MATCH, gate={"min_pass_rate": 1})
    card = failed.value.scorecard
    assert "c0 · answer-match · expected: 0 · output: <b>" in str(failed.value)
    assert str(failed.value).endswith(f"{server.url}/scorecard?id={card.id}")
    assert "<td>answer-match</td><td>0%</td>" in card._repr_html_()
    assert "<b>" not in card._repr_html_()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scorers": {"judge": max}}, "scorers.judge: Only judges"),
        ({"cases": [{"task": "a", "expectd": "b"}]}, r"^cases\[0\]"),
        ({"scorer": {}}, "no option scorer"),
    ],
)
def test_a_mistake_is_refused_before_any_task_runs(given, message):
    ran = []
    with pytest.raises((ScorecastError, TypeError), match=message):
        evaluate(**{"cases": numbered(1), "task": ran.append, "graders": MATCH} | given)
    assert ran == []


def test_gsm8k_gives_742_of_1319(gsm8k):
    rows = map(json.loads, gsm8k.read_bytes().splitlines())
    solutions = {row["question"]: row["175b_verification"]["solution"] for row in rows}
    card = evaluate(
        dataset=gsm8k,
        fields={"task": "question", "expected": "ground_truth"},
        task=lambda case: solutions[case.task],
        graders=[{"id": "answer-match", "config": {"mode": "last-number"}}],
    )
    assert (card.verdicts.passed, card.verdicts.failed) == (742, 577)
