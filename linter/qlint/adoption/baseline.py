"""A file of accepted findings. It knows no line numbers, so moving text changes nothing."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from qlint.core.atomic import write_atomically
from qlint.core.errors import QlintError, refuse_newer_format
from qlint.read.decoding import decode
from qlint.read.files import FileSource
from qlint.report.findings import Finding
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


def without_baselined(raised: Sequence[Raised], source: FileSource, path: str) -> list[Raised]:
    """A finding that is accepted in one cluster is still new in another."""
    allowed = read_baseline(source, path)

    def is_new(key: Key) -> bool:
        allowed[key] -= 1
        return allowed[key] < 0

    kept = []
    for each in raised:
        new = {key.cluster for key in _keys_of(each.finding, path) if is_new(key)}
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


def write_baseline(
    path: str, findings: Iterable[Finding], source: FileSource, only_clusters: Collection[str] = ()
) -> None:
    """A run on `only_clusters` keeps what the file says about the others."""
    counts = Counter(key for finding in findings for key in _keys_of(finding, path))
    if only_clusters and source.kind(path):
        earlier = read_baseline(source, path)
        counts |= Counter({key: count for key, count in earlier.items() if key.cluster not in only_clusters})
    entries = [_Entry(**msgspec.structs.asdict(key), count=count) for key, count in sorted(counts.items())]
    # One entry a line, so that two branches' changes merge.
    lines = b",".join(
        b"\n    " + msgspec.json.format(msgspec.json.encode(each), indent=0) for each in entries
    )
    write_atomically(path, b'{\n  "version": %d,\n  "findings": [%b\n  ]\n}\n' % (FORMAT_VERSION, lines))


def _keys_of(finding: Finding, path: str) -> list[Key]:
    file = "" if finding.object else os.path.relpath(finding.file, os.path.dirname(path) or ".")
    return [
        Key(
            rule=finding.rule,
            cluster=cluster,
            object=finding.object or "",
            field=finding.field,
            file=file.replace(os.sep, "/"),
        )
        for cluster in finding.clusters or ("",)
    ]
