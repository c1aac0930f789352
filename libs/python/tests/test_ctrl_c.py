import os
import re
import signal
import subprocess
import sys

SCRIPT = """
import sys
from scorecast import evaluate

def task(case):
    print("ran", case.task, flush=True)
    if case.task == "3":
        sys.stdin.read()
    return case.task

cases = [{"task": str(n), "expected": str(n)} for n in range(6)]
resume = sys.argv[1] if sys.argv[1:] else None
evaluate(cases=cases, task=task, graders=[{"id": "answer-match"}], concurrency=1, resume=resume)
"""


def read_until(stream, text):
    read = ""
    while text not in read:
        line = stream.readline()
        assert line, read
        read += line
    return read


def test_ctrl_c_loses_nothing_on_the_embedded_database(command_env):
    command = [sys.executable, "-c", SCRIPT]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=command_env, text=True, process_group=0, **pipes) as first:
        read_until(first.stdout, "ran 3")
        # A terminal sends it to the whole group.
        os.killpg(first.pid, signal.SIGINT)
        read_until(first.stdout, "Waiting for the tasks under way")
        first.stdin.close()
        said = first.stdout.read()
    assert first.returncode == -signal.SIGINT, said
    assert "paused" in said and "ran" not in said.split()

    [id] = re.findall(r'resume="(.*)"', said)
    again = subprocess.run([*command, id], env=command_env, capture_output=True, text=True)
    assert re.findall(r"^ran (\d)", again.stdout, re.MULTILINE) == ["4", "5"], again.stderr
    assert "6 passed, 0 failed, 0 undecided" in again.stdout
