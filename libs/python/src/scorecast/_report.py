"""A scorecard for people: as text for a terminal or a failed test, and as HTML for a notebook."""

import re
from html import escape

from ._json import Json

TITLES = ["Metric", "Result", "95% interval", "Measured", "Skipped", "Errors"]


def _line(text: str, most: int = 600) -> str:
    """Users' text, with nothing that a terminal would act on."""
    plain = re.sub(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+", " ", text).strip()
    return plain if len(plain) <= most else plain[: most - 1] + "…"


def _figure(value: float | None, unit: str) -> str:
    if value is None:
        return "-"
    if unit != "RATIO":
        return f"{value:.6g}" + {"USD": " USD", "SECONDS": " s"}.get(unit, "")
    # Rounding must not hide the one case that differs.
    if 0 < value < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < value < 1 else f"{round(100 * value, 1):g}%"


def _interval(interval: Json | None, unit: str) -> str:
    return " to ".join(_figure(interval[end], unit) for end in ("low", "high")) if interval else ""


def _heading(card: Json) -> list[str]:
    verdicts, progress = card["verdicts"], card["progress"]
    rate = verdicts["passRate"]
    interval = _interval(verdicts["interval"], "RATIO")
    lines = [
        f"{card['name']} · {card['status'].lower()}, "
        f"{progress['settled']}/{progress['total']} settled",
        card["statusReason"],
        card["stoppedEarly"] and card["stoppedEarly"]["reason"],
        ("No pass rate" if rate is None else f"Pass rate {_figure(rate, 'RATIO')}")
        + (interval and f" (95% interval {interval})")
        + f": {verdicts['pass']} passed, {verdicts['fail']} failed, "
        f"{verdicts['undecided']} undecided",
    ]
    return [_line(line) for line in lines if line]


def _cells(metric: Json) -> list[str]:
    value = metric["passRate" if metric["kind"] == "PASS_FAIL" else "mean"]
    return [
        _line(metric["metric"]),
        _line(f"mostly {metric['mode']}") if metric["mode"] else _figure(value, metric["unit"]),
        _interval(metric["interval"], metric["unit"]),
        *(str(metric[count]) for count in ("measured", "skipped", "errored")),
    ]


def _failed_case(result: Json, trials: int) -> str:
    failing = [score for score in result["scores"] if score["pass"] is False]
    texts = {
        "expected": result["expectedPreview"],
        "output": result["outputPreview"],
        "reason": next((score["reason"] for score in failing or result["scores"]), None),
    }
    trial = f", trial {result['trial']}" if trials > 1 else ""
    metrics = ", ".join(score["metric"] for score in failing) or "the task failed"
    details = (f"{label}: {_line(text, 240)}" for label, text in texts.items() if text)
    return " · ".join([result["caseId"] + trial, metrics, *details])


def _lists(card: Json) -> dict[str, list[str]]:
    failed, gate = card["failed"]["nodes"], card["gate"] or {"passed": True, "checks": []}
    count = card["verdicts"]["fail"]
    some = f" (first {len(failed)} of {count})" if len(failed) < count else ""
    lists = {
        f"Failed cases{some}": [_failed_case(each, card["plan"]["trials"]) for each in failed],
        "Not measured": [
            f"{cause['code']} ({cause['count']}) · {', '.join(cause['metrics'])}: {cause['reason']}"
            for cause in card["causes"]
        ]
        + [f"{name} measured nothing." for name in card["measuredNothing"]],
        "Warnings": card["warnings"],
        "Gate passed" if gate["passed"] else "Gate failed": [
            f"{'ok' if check['passed'] else 'FAILED'}: {check['message']}"
            for check in gate["checks"]
        ],
    }
    return {title: [_line(item, 1000) for item in items] for title, items in lists.items() if items}


def as_text(card: Json, link: str) -> str:
    rows = [TITLES, *map(_cells, card["metrics"])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    blocks = [
        _heading(card),
        ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows],
        *([title, *(f"  {item}" for item in items)] for title, items in _lists(card).items()),
        [f"To see it again: {link}"],
    ]
    return "\n\n".join("\n".join(block) for block in blocks)


def as_html(card: Json, link: str) -> str:
    def tags(tag: str, texts: list[str]) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    rows = [tags("th", TITLES), *(tags("td", _cells(metric)) for metric in card["metrics"])]
    return (
        tags("p", _heading(card))
        + f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
        + "".join(
            f"{tags('strong', [title])}<ul>{tags('li', items)}</ul>"
            for title, items in _lists(card).items()
        )
        + tags("p", [f"To see it again: {link}"])
    )
