from contextlib import closing

import pytest

from tests.tools.support import write_program
from tools.errors import ToolError, Unsound
from tools.launching.processes import Processes
from tools.recording.clock import Clock


def test_a_program_that_ends_stops_the_launcher(tmp_path):
    with closing(Processes(tmp_path)) as processes:
        processes.start("kueue", tmp_path / write_program(tmp_path / "program", ""), {})
        with pytest.raises(ToolError, match=r"kueue has ended; see .*kueue\.log"):
            Clock().require(processes.require_running, "the program to end")


def test_a_program_that_never_came_up_is_not_missed(tmp_path):
    with closing(Processes(tmp_path)) as processes:
        processes.start("kueue", tmp_path / write_program(tmp_path / "program", ""), {})
        with pytest.raises(Unsound, match="kueue did not come up"):
            processes.await_ready("kueue", lambda: False)
        processes.require_running()
