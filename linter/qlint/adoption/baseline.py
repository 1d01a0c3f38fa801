"""A file of accepted findings. It knows no line numbers, so moving text changes nothing."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from qlint.core.atomic import write_atomically
from qlint.core.errors import QlintError, refuse_newer_format
from qlint.core.options import Options
from qlint.read.decoding import decode
from qlint.read.files import FileSource
from qlint.report.findings import Finding
from qlint.report.report import Report
from qlint.rules.runner import Raised

FORMAT_VERSION = 1
DEFAULT_PATH = "qlint-baseline.json"


class Key(Struct, frozen=True, order=True, kw_only=True, omit_defaults=True):
    rule: str
    cluster: str = ""
    object: str = ""
    field: str = ""
    file: str = ""
    """Only for a finding that has no object. It is relative to the baseline."""


class _Entry(Key, frozen=True, kw_only=True, omit_defaults=True):
    count: Annotated[int, Meta(ge=1)] = 1


class _Header(Struct):
    version: int


class _Stored(_Header):
    findings: list[_Entry]


class _Keys:
    """Paths are kept relative to the baseline, so that it serves from any working directory."""

    def __init__(self, path: str, options: Options) -> None:
        self._folder = os.path.dirname(path) or "."
        self.clusters_are_paths = not options.clusters

    def of(self, finding: Finding) -> dict[str, Key]:
        """By cluster."""
        file = "" if finding.object else self._relative(finding.file)
        key = Key(rule=finding.rule, object=finding.object or "", field=finding.field, file=file)
        return {name: replace(key, cluster=self.cluster(name)) for name in finding.clusters or ("",)}

    def cluster(self, name: str) -> str:
        return self._relative(name) if name and self.clusters_are_paths else name

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self._folder).replace(os.sep, "/")


def without_baselined(
    raised: Sequence[Raised], source: FileSource, path: str, options: Options
) -> list[Raised]:
    """A finding that is accepted in one cluster is still new in another."""
    allowed, keys = read_baseline(source, path), _Keys(path, options)

    def is_new(key: Key) -> bool:
        # A second cluster renames the first after a folder within it.
        around = PurePosixPath(key.cluster).parents if keys.clusters_are_paths else ()
        for entry in (key, *(replace(key, cluster=str(folder)) for folder in around)):
            if allowed[entry] > 0:
                allowed[entry] -= 1
                return False
        return True

    kept = []
    for each in raised:
        new = {cluster for cluster, key in keys.of(each.finding).items() if is_new(key)}
        if narrowed := each.narrowed([one for one in each.occurrences if one.cluster in new]):
            kept.append(narrowed)
    return kept


def read_baseline(source: FileSource, path: str) -> Counter[Key]:
    try:
        text = decode(source.read(path))
        refuse_newer_format(path, msgspec.json.decode(text, type=_Header).version, FORMAT_VERSION)
        stored = msgspec.json.decode(text, type=_Stored)
    except FileNotFoundError:
        remedy = "`git add` it" if os.path.exists(path) else "`qlint baseline` writes it"
        raise QlintError(f"{path}: there is no such baseline; {remedy}") from None
    except OSError as error:
        raise QlintError(f"{path}: {error.strerror or error}") from None
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise QlintError(f"{path}: not a qlint baseline: {error}") from None
    counts: Counter[Key] = Counter()
    for entry in stored.findings:
        counts[Key(**{name: getattr(entry, name) for name in Key.__struct_fields__})] += entry.count
    return counts


def write_baseline(path: str, report: Report, source: FileSource, options: Options) -> None:
    """A run on some clusters keeps what the file says about the others."""
    keys = _Keys(path, options)
    counts = Counter(key for finding in report.findings for key in keys.of(finding).values())
    if options.only_clusters and source.kind(path):
        judged = {keys.cluster(cluster.name) for cluster in report.clusters}
        earlier = read_baseline(source, path)
        counts |= Counter({key: count for key, count in earlier.items() if key.cluster not in judged})
    entries = [_Entry(**msgspec.structs.asdict(key), count=count) for key, count in sorted(counts.items())]
    # One entry a line, so that two branches' changes merge.
    lines = b",".join(
        b"\n    " + msgspec.json.format(msgspec.json.encode(each), indent=0) for each in entries
    )
    write_atomically(path, b'{\n  "version": %d,\n  "findings": [%b\n  ]\n}\n' % (FORMAT_VERSION, lines))
