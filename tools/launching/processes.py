"""The programs that the launcher starts. It stops these and no others."""

import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

from tools.errors import ToolError, Unsound
from tools.launching.certificates import HOST
from tools.recording.clock import Clock, Test

_STARTUP_SECONDS = 180


class Processes:
    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, program: Path, flags: dict[str, object]) -> None:
        self._stop(name)
        command = [str(program.resolve()), *(f"--{flag}={value}" for flag, value in flags.items())]
        with (self._logs / f"{name}.log").open("wb") as log:
            try:
                self._running[name] = subprocess.Popen(command, stdout=log, stderr=log)
            except OSError as error:
                raise ToolError(f"cannot start {name}: {error}") from None

    def await_ready(self, name: str, ready: Test) -> None:
        def has_ended() -> bool:
            return self._running[name].poll() is not None

        def is_decided() -> object:
            try:
                return has_ended() or ready()
            except Unsound:  # It is not listening yet.
                return False

        if not Clock().until(is_decided, _STARTUP_SECONDS, 0.3) or has_ended():
            self._stop(name)
            raise Unsound(f"{name} did not come up; see {self._logs / name}.log")

    def require_running(self) -> None:
        for name, process in self._running.items():
            if process.poll() is not None:
                raise ToolError(f"{name} has ended; see {self._logs / name}.log")

    def close(self) -> None:
        for name in reversed(list(self._running)):
            self._stop(name)

    def _stop(self, name: str) -> None:
        if process := self._running.pop(name, None):
            process.kill()  # All its state is disposable.
            process.wait()


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]
