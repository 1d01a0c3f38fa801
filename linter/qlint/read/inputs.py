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
from qlint.read.decoding import as_utf8
from qlint.read.discovery import discover
from qlint.read.file_types import HOSTS, FileType, looks_like_manifest, suffix_of, type_of
from qlint.read.files import STDIN, FileSource, shown
from qlint.read.harvest import Harvest
from qlint.read.helm.releases import RELEASE_KINDS, read_release
from qlint.read.helm.values import bare_values
from qlint.read.packages import Packages
from qlint.read.plain import read_out_of_reach, read_plain, read_supporting
from qlint.read.renderers import Renderer
from qlint.read.shelf import Shelf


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
    settings = settings or options.settings
    found = discover(source, paths, options.exclude, options.configured_exclude)
    shelf = Shelf(source, variables or {})
    values_files = _checked_values_files(shelf, helm_values)
    files = dict(_classify(shelf, found.files, progress))
    renderer = Renderer(Cache(enabled=options.cache), progress)
    packages = Packages(shelf, renderer, files, settings, values_files)

    harvests = packages.read()
    loose = {
        path: kind for path, kind in files.items() if not packages.claims(path) and path not in values_files
    }
    harvests |= _read_loose(shelf, loose, found.files, progress)
    extras = Harvest(notices=[*found.unreadable, *packages.strays(harvests)])
    extras.skipped += [Skipped(each.span.file, "it cannot be read") for each in found.unreadable]
    if not packages.takes_values:
        extras.documents += bare_values(shelf, values_files)
    _add_releases(shelf, harvests)

    first = [document for harvest in (extras, *harvests.values()) for document in harvest.documents]
    is_complete = settings.scope == "complete"
    kinds = relevance.further_kinds(first, complete=is_complete) if first or is_context else frozenset()
    for harvest in harvests.values():
        if harvest.documents and harvest.documents[0].root:
            harvest.documents = [each for each in harvest.documents if _matters(each, kinds)]
    for path, kind in loose.items():
        wanted = relevance.ALL_FURTHER_KINDS if found.files[path] else kinds
        if wanted and kind == "manifest" and path not in harvests:
            harvests[path] = read_supporting(shelf, path, wanted)
    harvests |= packages.read_supporting(kinds, render=is_complete) if kinds else {}

    total = Harvest()
    for path in files:
        if path in harvests:
            total += harvests[path]
    total += extras
    return Inputs(
        documents=total.documents,
        notices=list(dict.fromkeys(total.notices)),
        skipped=list(dict.fromkeys(total.skipped)),
        projects=frozenset(found.projects),
        mentioning_qlint=[
            path for path in _judged(packages, harvests) if b"qlint:" in as_utf8(shelf.content(path))
        ],
        files_seen=sum(
            kind in ("manifest", "kustomization", "chart") or path in harvests for path, kind in files.items()
        ),
        files_read=len(shelf.concerned_files() | {path for path in harvests if files[path] == "script"}),
    )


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


def _read_loose(
    shelf: Shelf, files: Mapping[str, FileType], named: Mapping[str, bool], progress: Progress
) -> dict[str, Harvest]:
    """The files that belong to no root or chart, and concern queues."""
    harvests: dict[str, Harvest] = {}
    for done, (path, kind) in enumerate(files.items()):
        harvest = None
        if kind == "script":
            harvest = _read_script(shelf, path)
        elif kind == "host":
            harvest = read_out_of_reach(shelf, path, HOSTS[suffix_of(path)])
        elif shelf.concerns_queues(path) or path in shelf.errors:
            harvest = read_plain(shelf, path, named=named[path])
            if not harvest.documents and path not in shelf.errors:
                harvest.documents += bare_values(shelf, [path])
        elif relevance.is_values_file(path) and (values := list(bare_values(shelf, [path]))):
            harvest = Harvest(values)
        if harvest is not None:
            harvests[path] = harvest
        if done % 64 == 0:
            progress("reading", done, len(files))
    return harvests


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
        for release in [each for each in harvest.documents if each.data["kind"] in RELEASE_KINDS]:
            harvest += read_release(shelf, release, documents)


def _matters(rendered: Document, kinds: frozenset[str]) -> bool:
    """A root or chart is rendered whole, though little of it may have to do with queues."""
    data = rendered.data
    if data["kind"] in kinds or data["kind"] in relevance.QUEUE_KINDS or data["kind"] == HELM_VALUES.name:
        return True
    return relevance.concerns_queues(msgspec.json.encode(data))


def _judged(packages: Packages, harvests: Mapping[str, Harvest]) -> list[str]:
    whole = [path for path, harvest in harvests.items() if harvest.documents and not harvest.skipped]
    return list(dict.fromkeys(file for path in whole for file in packages.files_of(path)))
