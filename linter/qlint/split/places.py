"""Where a document lies, and how near two places are."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from qlint.core.documents import Document

Place = tuple[str, ...]
"""A path as its steps. The working directory is `()`."""

_RENDERED = ""
"""The last step of all that a root renders. So a root is like one file in its own folder."""

_WORD = re.compile(r"[a-z][a-z0-9]*")
_SHORT_FORMS = {"production": "prod", "prd": "prod", "development": "dev", "staging": "stage", "stg": "stage"}
_COMMON_WORDS = frozenset(
    {"base", "cluster", "clusters", "config", "job", "jobs", "json", "k8s", "kueue", "manifests"}
    | {"overlays", "queue", "queues", "volcano", "yaml", "yml"}
)
_SAMPLE_WORDS = frozenset(
    {"example", "examples", "sample", "samples", "template", "tmpl", "tpl", "tutorial", "tutorials"}
    | {"fixture", "fixtures", "testdata"}
)


def place_of(path: str) -> Place:
    path = posixpath.normpath(path)
    return () if path == "." else tuple(path.split("/"))


def leaf_of(document: Document) -> Place:
    """The file or root that is applied as a whole, and so is never divided."""
    if document.root is None:
        return tuple(document.origin.file.split("/"))
    return (*place_of(document.root), _RENDERED)


def is_rendered(leaf: Place) -> bool:
    return leaf[-1:] == (_RENDERED,)


def path_of(place: Place) -> str:
    return "/".join(place[:-1] if is_rendered(place) else place) or "."


def outwards(place: Place) -> list[Place]:
    """The place itself, then each folder around it."""
    return [place[:depth] for depth in range(len(place), -1, -1)]


def contains(outer: Place, inner: Place) -> bool:
    return inner[: len(outer)] == outer


def around(places: Iterable[Place]) -> Place:
    """The smallest place that contains them all."""
    ordered = sorted(places)
    first, last = ordered[0], ordered[-1]
    depth = 0
    while depth < min(len(first), len(last)) and first[depth] == last[depth]:
        depth += 1
    return first[:depth]


@lru_cache(maxsize=4096)
def words_of(place: Place) -> frozenset[str]:
    """The words of a path that may tell one cluster from another, such as `prod`."""
    words = _WORD.findall("/".join(place).lower())
    return frozenset(_SHORT_FORMS.get(word, word) for word in words) - _COMMON_WORDS


def are_namesakes(one: Place, other: Place) -> bool:
    """Whether two paths share a word after they have parted, as `apps/prod` and `platform/prod` do."""
    parted = len(around((one, other))) + 1
    return not words_of(one[parted:]).isdisjoint(words_of(other[parted:]))


def is_sample(place: Place, seen_from: Place) -> bool:
    """Whether its path says that it is for show, and the path of the other does not."""
    parted = len(around((place, seen_from)))
    return _says_sample(place[parted:]) and not _says_sample(seen_from[parted:])


def sample_folders(leaf: Place) -> list[Place]:
    return [leaf[: depth + 1] for depth in range(len(leaf) - 1) if _says_sample(leaf[depth : depth + 1])]


def _says_sample(place: Place) -> bool:
    return not _SAMPLE_WORDS.isdisjoint(words_of(place))
