"""The same request, put to an earlier revision."""

from msgspec.structs import replace

from qlint.core.errors import QlintError
from qlint.core.options import NamedCluster, Options
from qlint.gathering import Request, read_clusters
from qlint.read.files import STDIN, EntryKind, FileSource, is_within, shown
from qlint.read.git import GitRevision, has_commits


class _Earlier:
    """A revision that has every path of the request: new folders are empty, and context is as it is now."""

    def __init__(self, revision: FileSource | None, request: Request) -> None:
        options = request.options
        self._revision = revision
        self._now = request.source
        groups: tuple[Options | NamedCluster, ...] = (options, *options.clusters)
        self._paths = {shown(path) for group in groups for path in group.paths}
        side_inputs = [shown(path) for group in groups for path in (*group.context, *group.helm_values)]
        self._borrowed = [path for path in side_inputs if not self._has(path)]

    def _has(self, path: str) -> bool:
        return self._revision is not None and self._revision.kind(path) is not None

    def _holder(self, path: str) -> FileSource | None:
        if any(is_within(path, borrowed) for borrowed in self._borrowed):
            return self._now
        return None if path in self._paths and not self._has(path) else self._revision

    def kind(self, path: str) -> EntryKind | None:
        holder = self._holder(path)
        return holder.kind(path) if holder else "folder" if path in self._paths else None

    def entries(self, folder: str) -> dict[str, EntryKind]:
        holder = self._holder(folder)
        return holder.entries(folder) if holder else {}

    def read(self, path: str) -> bytes:
        holder = self._holder(path)
        if holder is None:
            raise FileNotFoundError(path)
        return holder.read(path)


def at_revision(request: Request, revision: str) -> Request:
    if STDIN in map(shown, request.options.paths):
        raise QlintError("standard input has no earlier revision: name files or folders")
    # Before the first commit, HEAD stands for nothing at all.
    files = None if revision == "HEAD" and not has_commits() else GitRevision(revision)
    options = replace(request.options, baseline=None)
    if files:
        clusters = tuple(replace(each, paths=_as_they_were(each.paths, files)) for each in options.clusters)
        options = replace(options, paths=_as_they_were(options.paths, files), clusters=clusters)
    return replace(request, source=_Earlier(files, request), options=options, is_past=True)


def _as_they_were(paths: tuple[str, ...], revision: GitRevision) -> tuple[str, ...]:
    return tuple(map(revision.former_path, paths))


def against_head(request: Request) -> Request:
    """The request, knowing what the last commit held, and so what the next one deletes."""
    return replace(request, earlier=read_clusters(at_revision(request, "HEAD"))[1])
