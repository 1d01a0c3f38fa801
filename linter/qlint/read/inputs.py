"""The reading step: from paths to the documents that matter, in input order.

First comes all that concerns queues. Only that shows which other kinds matter, and those come second.
"""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from qlint import relevance
from qlint.core.documents import Document
from qlint.core.errors import QlintError
from qlint.core.inputs import Inputs, Skipped
from qlint.core.kinds import HELM_VALUES
from qlint.core.options import Options
from qlint.core.progress import Progress, no_progress
from qlint.core.settings import Settings
from qlint.read.cache import Cache
from qlint.read.cache_table import CacheTable
from qlint.read.decoding import as_utf8
from qlint.read.discovery import Found, discover
from qlint.read.file_types import HOSTS, FileType, is_test_assertion, looks_like_manifest, suffix_of, type_of
from qlint.read.files import STDIN, FileSource, shown
from qlint.read.harvest import Harvest
from qlint.read.helm.values import bare_values
from qlint.read.packages import find_packages
from qlint.read.parse_cache import ParseCache
from qlint.read.plain import UNREADABLE, read_out_of_reach, read_plain, read_supporting
from qlint.read.shelf import Shelf

_RELEASE_KINDS = frozenset({"HelmRelease", "Application", "ApplicationSet"})


def read_inputs(
    source: FileSource,
    options: Options,
    paths: Sequence[str],
    *,
    variables: Mapping[str, str] | None = None,
    helm_values: Sequence[str] = (),
    progress: Progress = no_progress,
    settings: Settings | None = None,
    is_context: bool = False,
) -> Inputs:
    """`settings` are a named cluster's. A context is read even if nothing in it concerns queues."""
    found = discover(source, paths, options.exclude, options.configured_exclude)
    cache = Cache(enabled=options.cache)
    documents = CacheTable(cache, "documents", source, paths)
    shelf = Shelf(source, variables or {}, ParseCache(documents) if cache.enabled else None)
    reading = _Reading(shelf, found, cache, settings or options.settings, helm_values, progress)
    reading.read_what_concerns_queues()
    reading.read_what_supports_them(is_context=is_context)
    documents.save()
    return reading.inputs()


class _Reading:
    def __init__(
        self,
        shelf: Shelf,
        found: Found,
        cache: Cache,
        settings: Settings,
        helm_values: Sequence[str],
        progress: Progress,
    ) -> None:
        self._shelf = shelf
        self._found = found
        self._progress = progress
        self._is_complete = settings.scope == "complete"
        self._values_files = _checked_values_files(shelf, helm_values)
        self._files = dict(_classify(shelf, found.files, progress))
        named = {path for path in self._files if found.files[path]}
        self._packages = find_packages(
            shelf, self._files, named, settings, self._values_files, cache, progress
        )
        claimed = set(self._values_files).union(*(each.claimed for each in self._packages))
        self._loose = [path for path in self._files if path not in claimed]
        self._harvests: dict[str, Harvest] = {}
        self._rest = Harvest()
        """What belongs to no file that was found."""

    def read_what_concerns_queues(self) -> None:
        shelf, loose = self._shelf, {}
        for done, path in enumerate(self._loose):
            if harvest := _read_loose(shelf, path, self._files[path], named=self._found.files[path]):
                loose[path] = harvest
            if done % 64 == 0:
                self._progress("reading", done, len(self._loose))
        for packages in self._packages:
            self._harvests |= packages.read()
            self._rest.notices += packages.strays(loose)
        self._harvests |= loose
        _add_releases(shelf, self._harvests)
        self._rest.notices += self._found.unreadable
        self._rest.skipped += [Skipped(each.span.file, UNREADABLE) for each in self._found.unreadable]
        if not any(packages.takes_values for packages in self._packages):
            self._rest.documents += bare_values(shelf, self._values_files)

    def read_what_supports_them(self, *, is_context: bool) -> None:
        harvests = self._harvests
        first = [document for harvest in (self._rest, *harvests.values()) for document in harvest.documents]
        kinds = (
            relevance.further_kinds(first, complete=self._is_complete) if first or is_context else frozenset()
        )
        for harvest in harvests.values():
            if harvest.documents and harvest.documents[0].root:
                harvest.documents = [each for each in harvest.documents if _matters(each, kinds)]
        for path in self._loose:
            if path not in harvests and self._files[path] == "manifest":
                wanted = relevance.ALL_FURTHER_KINDS if self._found.files[path] else kinds
                if wanted:
                    harvests[path] = read_supporting(self._shelf, path, wanted)
        for packages in self._packages if kinds else ():
            harvests |= packages.read_supporting(kinds, render=self._is_complete)

    def inputs(self) -> Inputs:
        total, harvests = Harvest(), self._harvests
        for harvest in (*(harvests[path] for path in self._files if path in harvests), self._rest):
            total += harvest
        others = {path for path, kind in self._files.items() if kind in ("script", "host")}
        scripts = {path for path in others & harvests.keys() if self._files[path] == "script"}
        return Inputs(
            documents=total.documents,
            notices=list(dict.fromkeys(total.notices)),
            skipped=list(dict.fromkeys(total.skipped)),
            projects=frozenset(self._found.projects),
            mentioning_qlint=self._mentioning_qlint(),
            files_seen=len(self._files) - len(others - harvests.keys()),
            files_read=len(self._shelf.concerned_files() | scripts),
        )

    def _mentioning_qlint(self) -> list[str]:
        """Where something was skipped, a suppression may be for that, and must not be called unused."""
        whole = [
            path for path, harvest in self._harvests.items() if harvest.documents and not harvest.skipped
        ]
        drawn_on = (file for packages in self._packages for path in whole for file in packages.files_of(path))
        judged = dict.fromkeys([*whole, *drawn_on])
        return [path for path in judged if b"qlint:" in as_utf8(self._shelf.content(path))]


def _checked_values_files(shelf: Shelf, paths: Sequence[str]) -> list[str]:
    files = [shown(path) for path in paths]
    for path in files:
        failure = shelf.parsed(path).failure
        if error := shelf.errors.get(path):
            raise QlintError(f"{path}: cannot read these Helm values: {error.strerror}")
        if failure:
            raise QlintError(f"{path}:{failure.span.line}: cannot read these Helm values: {failure.problem}")
    return files


def _classify(shelf: Shelf, files: Mapping[str, bool], progress: Progress) -> Iterator[tuple[str, FileType]]:
    for done, (path, named) in enumerate(files.items()):
        kind = type_of(path)
        if named and (kind is None or HOSTS.get(suffix_of(path)) == "a template"):
            content = as_utf8(shelf.content(path))
            if path == STDIN or path in shelf.errors or looks_like_manifest(content):
                kind = "manifest"
        if kind == "manifest":
            shelf.concerns_queues(path)
        if kind:
            yield path, kind
        if done % 256 == 0:
            progress("scanning", done, len(files))


def _read_loose(shelf: Shelf, path: str, kind: FileType, *, named: bool) -> Harvest | None:
    """A file that belongs to no root or chart, if it concerns queues."""
    if kind == "script":
        return _read_script(shelf, path)
    if kind == "host":
        return read_out_of_reach(shelf, path, HOSTS[suffix_of(path)])
    if shelf.concerns_queues(path) or path in shelf.errors:
        if not named and is_test_assertion(path):
            return Harvest(skipped=[Skipped(path, "a test's assertions are not whole objects", frozenset())])
        harvest = read_plain(shelf, path, named=named)
        if harvest.documents or harvest.notices or harvest.skipped:
            return harvest
        if values := list(bare_values(shelf, [path])):
            return Harvest(values)
        return read_out_of_reach(shelf, path, "another tool's YAML")
    values = list(bare_values(shelf, [path])) if relevance.is_values_file(path) else []
    return Harvest(values) if values else None


def _read_script(shelf: Shelf, path: str) -> Harvest | None:
    content = shelf.content(path)
    if b"codeflare_sdk" not in content:
        return None
    from qlint.read.codeflare.scripts import read_script

    inputs = read_script(path, content, shelf.source, shelf.variables)
    return Harvest(list(inputs.documents), list(inputs.notices), list(inputs.skipped))


def _add_releases(shelf: Shelf, harvests: Mapping[str, Harvest]) -> None:
    documents = [document for harvest in harvests.values() for document in harvest.documents]
    for harvest in harvests.values():
        for release in [each for each in harvest.documents if each.data["kind"] in _RELEASE_KINDS]:
            from qlint.read.helm.releases import read_release

            harvest += read_release(shelf, release, documents)


def _matters(rendered: Document, kinds: frozenset[str]) -> bool:
    """A root or chart is rendered whole, though little of it may have to do with queues."""
    data = rendered.data
    if data["kind"] in kinds or data["kind"] in relevance.QUEUE_KINDS or data["kind"] == HELM_VALUES.name:
        return True
    return relevance.concerns_queues(msgspec.json.encode(data))
