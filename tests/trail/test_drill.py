import subprocess
import sys
from os import environ
from pathlib import Path

import pytest

DRILL = Path(__file__).parents[2] / "benchmarks/drill.py"


@pytest.mark.drill
@pytest.mark.skipif(sys.platform != "linux", reason="the drill finds processes in /proc")
def test_killing_a_worker_the_database_and_the_web_server_loses_nothing():
    command = [sys.executable, DRILL, "--kills", "3", "--seed", "7"]
    variables = environ | {"TRAIL_EMBEDDING_MODEL": "off"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    for happened in ("killed PostgreSQL", "killed the web server", "× 507", "and 0 differ from a clean compile"):
        assert happened in done.stdout
    assert ". 0 never arrived" in done.stdout
    assert "0 were wrongly retracted" in done.stdout
