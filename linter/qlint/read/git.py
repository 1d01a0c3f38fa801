"""The files that git holds, in its index or at a revision. The work tree is left alone."""

import errno
import os
import posixpath
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from qlint.core.errors import QlintError
from qlint.read.files import STDIN, EntryKind, is_within
from qlint.read.git_blobs import BlobReader, offline_environment
from qlint.read.work_tree import WorkTree

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_KINDS: dict[str, EntryKind] = {"120000": "link", "160000": "folder"}
_MOST_LINKS = 40


class _GitFiles:
    """One tree of a repository. Paths outside the repository are read from disk."""

    def __init__(self, top: str, listing: Iterable[tuple[str, str, str]]) -> None:
        self._top = top
        self._disk = WorkTree()
        self._blobs: dict[str, str] = {}
        self._folders: dict[str, dict[str, EntryKind]] = {"": {}}
        for mode, blob, path in listing:
            self._add(path, _KINDS.get(mode, "file"), blob)
        self._reader = BlobReader(top, self._blobs)

    def _add(self, path: str, kind: EntryKind, blob: str) -> None:
        if kind == "folder":
            self._folders[path] = {}
        else:
            self._blobs[path] = blob
        while True:
            path, _, name = path.rpartition("/")
            known = path in self._folders
            self._folders.setdefault(path, {})[name] = kind
            if known:
                return
            kind = "folder"

    def kind(self, path: str) -> EntryKind | None:
        try:
            inner = self._inner(path)
        except OSError:
            return "link"
        if inner is None:
            return self._disk.kind(path)
        return "folder" if inner in self._folders else "file" if inner in self._blobs else None

    def entries(self, folder: str) -> dict[str, EntryKind]:
        inner = self._inner(folder)
        if inner is None:
            return self._disk.entries(folder)
        if inner not in self._folders:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._folders[inner]

    def read(self, path: str) -> bytes:
        inner = self._inner(path)
        if inner is None:
            return self._disk.read(path)
        if inner not in self._blobs:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._reader.read(inner)

    def _inner(self, path: str) -> str | None:
        """The path from the repository's top, through the links that git holds; `None` if outside."""
        if path == STDIN:
            return None
        inner = self._from_top(os.path.abspath(path))
        for _ in range(_MOST_LINKS):
            if inner is None or (target := self._through_first_link(inner)) is None:
                return inner
            inner = self._from_top(os.path.normpath(os.path.join(self._top, target)))
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))

    def _from_top(self, absolute: str) -> str | None:
        prefix = os.path.join(self._top, "")
        if not (absolute + os.sep).startswith(prefix):
            absolute = os.path.realpath(absolute)
        if not (absolute + os.sep).startswith(prefix):
            return None
        return absolute[len(prefix) :].replace(os.sep, "/")

    def _through_first_link(self, inner: str) -> str | None:
        folder, names = "", inner.split("/")
        for index, name in enumerate(names):
            here = f"{folder}/{name}" if folder else name
            if self._folders.get(folder, {}).get(name) == "link":
                target = os.fsdecode(self._reader.read(here))
                return posixpath.join(folder, target, *names[index + 1 :])
            folder = here
        return None


class GitIndex(_GitFiles):
    """What would be committed, in the repository that holds `folder`."""

    def __init__(self, folder: str = ".") -> None:
        top = _top_of(folder)
        # Not from `top`: a hook's GIT_INDEX_FILE may be relative to the working directory.
        rows = _listing(folder, "ls-files", "--stage", "--full-name", "-z", "--", ":/")
        super().__init__(top, ((mode, blob, path) for (mode, blob, _), path in rows))


class GitRevision(_GitFiles):
    """A commit of the repository that holds `folder`."""

    def __init__(self, revision: str, folder: str = ".") -> None:
        top = _top_of(folder)
        found = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}")
        if found.returncode:
            raise QlintError(_unknown_revision(revision, folder))
        self._folder, self._tree = folder, found.stdout.decode().strip()
        rows = _listing(folder, "ls-tree", "-r", "--full-tree", "-z", self._tree)
        super().__init__(top, ((mode, blob, path) for (mode, _, blob), path in rows))

    def former_path(self, path: str) -> str:
        """Where a file or folder lay at this revision, if git's index shows it moved since."""
        if self.kind(path) is not None or not (inner := self._inner(path)):
            return path
        renames = ("diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", self._tree)
        fields = os.fsdecode(_git(self._folder, *renames).stdout).split("\0")
        for old, new in zip(fields[1::3], fields[2::3], strict=False):
            below = new.removeprefix(inner)
            if is_within(new, inner) and f"/{old}".endswith(below):
                return os.path.relpath(self._top + f"/{old}".removesuffix(below))
        return path


def has_commits(folder: str = ".") -> bool:
    return not _git(_top_of(folder), "rev-parse", "--verify", "--quiet", "HEAD").returncode


def _unknown_revision(revision: str, folder: str) -> str:
    branch = revision.removeprefix("origin/")
    fetch = f"git fetch origin {branch}"
    if branch != revision:
        fetch += f":refs/remotes/{revision}"
    relative = "~" in revision or "^" in revision
    if _git(folder, "rev-parse", "--is-shallow-repository").stdout.strip() == b"true":
        return (
            f"git does not know the revision {revision}, and this clone is shallow: run "
            f"`{'git fetch --unshallow' if relative else fetch}`, or check out with `fetch-depth: 0`"
        )
    advice = "the history may be shorter than that" if relative else f"check its spelling, or run `{fetch}`"
    return f"git does not know the revision {revision}: {advice}"


def _top_of(folder: str) -> str:
    found = _git(folder, "rev-parse", "--show-toplevel")
    if found.returncode:
        raise QlintError(f"{os.path.abspath(folder)} is not in a git repository ({_complaint(found)})")
    return os.path.normpath(os.fsdecode(found.stdout.rstrip(b"\r\n")))


def _listing(folder: str, *arguments: str) -> Iterator[tuple[list[str], str]]:
    listed = _git(folder, *arguments)
    if listed.returncode:
        raise QlintError(f"git {arguments[0]} failed: {_complaint(listed)}")
    for row in os.fsdecode(listed.stdout).split("\0")[:-1]:
        facts, _, path = row.partition("\t")
        yield facts.split(), path


def _git(folder: str, *arguments: str) -> "CompletedProcess[bytes]":
    import subprocess

    command = ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.run(
            command, env=offline_environment(), stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise QlintError(f"git is needed to read an index or a revision: {error.strerror}") from None


def _complaint(process: "CompletedProcess[bytes]") -> str:
    return process.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
