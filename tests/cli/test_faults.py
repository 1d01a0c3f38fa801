"""What goes wrong around qlint, rather than in its input."""

import os
import signal
import subprocess
import sys

import pytest

from qlint.cli import progress
from tests.support import run_cli

CHECK = (sys.executable, "-m", "qlint", "check")


def test_a_closed_pipe_ends_in_silence(faulty):
    reading, writing = os.pipe()
    os.close(reading)

    done = subprocess.run(CHECK, cwd=faulty, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)

    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("flags", [(), ("--output", "/dev/full")])
def test_a_full_disk_is_named(faulty, flags):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*CHECK, *flags], cwd=faulty, stdout=full, stderr=subprocess.PIPE, text=True)

    assert done.returncode == 2
    assert done.stderr.endswith("cannot be written: No space left on device\n")
    assert done.stderr.count("\n") == 1


def test_ctrl_c_leaves_no_output(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*CHECK, "-", "--output", "report"], cwd=tmp_path, **pipes) as process:
        # More than a pipe holds, so qlint is reading by the time that this returns.
        process.stdin.write(b"#" * 2**20)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()

    assert (process.returncode, said, list(tmp_path.iterdir())) == (130, b"qlint: interrupted\n", [])


def test_a_fault_of_qlints_own_is_one_line_and_status_2(sound, monkeypatch):
    monkeypatch.setattr("qlint.analysis.apply", lambda *_: 1 / 0)

    finished = run_cli("check", cwd=sound)

    assert finished.status == 2
    assert finished.err.startswith("qlint: internal error in cluster .: ZeroDivisionError")


def test_progress_shows_on_a_terminal_once_a_run_is_long_and_is_then_cleared(monkeypatch, capsys):
    clock = iter([0, 0.5, 2])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    with progress.terminal_progress() as show:
        show("reading", 1, 4)
        show("reading", 2, 4)
    monkeypatch.undo()

    assert capsys.readouterr().err == "\r\x1b[Kreading [############------------] 2/4\r\x1b[K"
