"""Run kustomize or Helm on a private copy of their inputs, within limits, and remember the output."""

import functools
import os
import shutil
import signal
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress

from msgspec import Struct

from qlint.core import limits
from qlint.core.errors import QlintError
from qlint.core.progress import Progress
from qlint.read.cache import Cache, cache_key

_POLL_SECONDS = 0.003


class Task(Struct, frozen=True, eq=False):
    command: tuple[str, ...]
    """It runs in the folder that holds `files`."""
    files: Mapping[str, bytes]


class Rendered(Struct, frozen=True):
    output: bytes = b""
    complaint: str | None = None
    """Why it failed, in the program's words."""
    mishap: str | None = None
    """Why it gave no answer at all: it hung, died or did not start. That says nothing about the input."""


def find_program(name: str) -> str | None:
    """Only by an absolute entry of PATH, so that no program comes from the files being checked."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found if found and os.path.isabs(found) else None


class Renderer:
    def __init__(self, cache: Cache, progress: Progress) -> None:
        self._cache = cache
        self._progress = progress
        self._results: dict[str, Rendered] = {}
        self._key_of = functools.cache(_key)

    def run(self, task: Task) -> Rendered:
        self.run_all([task])
        return self._results[self._key_of(task)]

    def run_all(self, tasks: Iterable[Task]) -> None:
        """Side by side, so that `run` then has each answer at hand."""
        keyed = {self._key_of(task): task for task in tasks}
        waiting = [(key, task) for key, task in keyed.items() if not self._knows(key)]
        total = len(waiting)
        running: dict[str, _Process] = {}
        try:
            while waiting or running:
                while waiting and len(running) < (os.cpu_count() or 1):
                    key, task = waiting.pop()
                    running[key] = _Process(task)
                    running[key].start()
                time.sleep(_POLL_SECONDS)
                for key in list(running):
                    if (result := running[key].poll()) is not None:
                        running.pop(key).close()
                        self._remember(key, result)
                        self._progress("rendering", total - len(waiting) - len(running), total)
        finally:
            for process in running.values():
                process.close()

    def _knows(self, key: str) -> bool:
        if key not in self._results and (output := self._cache.get(key)) is not None:
            self._results[key] = Rendered(output)
        return key in self._results

    def _remember(self, key: str, result: Rendered) -> None:
        self._results[key] = result
        if result.complaint is None and result.mishap is None:
            self._cache.put(key, result.output)


def _key(task: Task) -> str:
    # The program's file stands for its version: asking for that would start it.
    program = os.stat(task.command[0])
    files = (part for name, content in sorted(task.files.items()) for part in (name, content))
    return cache_key([f"{program.st_size} {program.st_mtime_ns} {program.st_ino}", *task.command, *files])


class _Process:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._name = os.path.basename(task.command[0])
        self._cleanup = ExitStack()
        self._start_error: OSError | None = None

    def start(self) -> None:
        import subprocess
        import tempfile

        try:
            self._folder = os.path.realpath(
                self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="qlint-"))
            )
            _write_files(self._folder, self._task.files)
            # Files rather than pipes: they never fill up, and no stray child keeps them open.
            self._output = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._errors = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        except OSError as error:
            raise QlintError(f"cannot make a temporary copy for {self._name}: {error.strerror}") from None
        try:
            self._process = subprocess.Popen(
                self._task.command,
                cwd=self._folder,
                env=_isolated_environment(self._folder),
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._errors,
                start_new_session=True,
            )
        except OSError as error:
            self._start_error = error
            return
        self._deadline = time.monotonic() + limits.RENDER_SECONDS
        self._cleanup.callback(self._kill)

    def poll(self) -> Rendered | None:
        if self._start_error:
            return Rendered(mishap=f"{self._name} did not start: {self._start_error.strerror}")
        status = self._process.poll()
        if max(os.fstat(file.fileno()).st_size for file in (self._output, self._errors)) > limits.FILE_BYTES:
            return Rendered(
                mishap=f"{self._name} wrote more than the limit of {limits.FILE_BYTES // 2**20} MiB"
            )
        if status is None:
            if time.monotonic() < self._deadline:
                return None
            return Rendered(
                mishap=f"{self._name} ran longer than the limit of {limits.RENDER_SECONDS} seconds"
            )
        self._output.seek(0)
        self._errors.seek(0)
        if status == 0:
            return Rendered(_without_secrets(self._output.read()))
        complaint = self._errors.read().decode(errors="replace").replace(self._folder + os.sep, "")
        if status != 1 or not complaint.strip():
            ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            return Rendered(mishap=f"{self._name} {ending}")
        return Rendered(complaint=complaint)

    def close(self) -> None:
        self._cleanup.close()

    def _kill(self) -> None:
        if self._process.poll() is None:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
            self._process.wait()


def _without_secrets(output: bytes) -> bytes:
    """They say nothing about queues, and must not end up in the cache."""
    documents = (b"\n" + output).split(b"\n---\n")
    return b"\n---\n".join(each for each in documents if b"\nkind: Secret\n" not in each + b"\n")


def _write_files(folder: str, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = os.path.normpath(os.path.join(folder, name))
        if not path.startswith(folder + os.sep):
            raise ValueError(f"{name} lies outside the temporary copy")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)


def _isolated_environment(folder: str) -> dict[str, str]:
    """No cluster, no plugins, no git remotes, and none of the user's settings for these programs."""
    nowhere = os.path.join(folder, ".absent")
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUSTOMIZE_"))
    }
    homes = ("KUBECONFIG", "HELM_PLUGINS", "HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME")
    return {**inherited, **dict.fromkeys(homes, nowhere), "GIT_ALLOW_PROTOCOL": ""}
