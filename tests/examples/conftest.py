import shlex
import sys
from pathlib import Path

import pytest

from executive.cli.main import main


@pytest.fixture
def shell(monkeypatch, capfd, tmp_path):
    """Runs a `searchtrack` command line in a folder that has examples/: its status and output."""
    (tmp_path / "examples").symlink_to(Path(__file__).parents[2] / "examples")
    monkeypatch.chdir(tmp_path)

    def call(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capfd.readouterr())

    return call
