import os
from pathlib import Path

import pytest

from scorecast import Client
from scorecast._embedded import embedded_server

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def command_env(tmp_path_factory):
    """An environment with the checkout's built command on PATH, and no Scorecast setting."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "scorecast").symlink_to(CHECKOUT / "apps/cli/bin/scorecast.js")
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SCORECAST_", "PYTEST_"))}
    path = f"{folder}{os.pathsep}{env['PATH']}"
    return env | {"PATH": path, "PYTHONPATH": str(CHECKOUT / "libs/python/src")}


@pytest.fixture(scope="session")
def server(command_env, tmp_path_factory):
    with embedded_server(command_env, str(tmp_path_factory.mktemp("server")), 16) as api:
        yield api


@pytest.fixture(autouse=True)
def client(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SCORECAST_URL", server.url)
    monkeypatch.setenv("SCORECAST_API_KEY", server._key)
    monkeypatch.chdir(tmp_path)
    return Client()


@pytest.fixture
def gsm8k():
    folder = os.environ.get("SCORECAST_REFERENCE_DATA")
    if not folder or not Path(folder).exists():
        lacks = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        lacks("This test needs the reference data (SCORECAST_REFERENCE_DATA).")
    return Path(folder, "gsm8k/example_model_solutions.jsonl")
