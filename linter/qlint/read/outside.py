"""What lies around the paths that were asked for, in the same project."""

import os
from collections.abc import Sequence
from contextlib import suppress

from qlint.core.errors import QlintError
from qlint.core.options import Options
from qlint.read.discovery import discover, marks_a_project
from qlint.read.file_types import has_manifest_suffix
from qlint.read.files import STDIN, FileSource, is_within, shown
from qlint.relevance import concerns_queues


def projects_around(paths: Sequence[str]) -> list[str]:
    """The projects of which `paths` are only a part."""
    given = {os.path.abspath(path) for path in paths if shown(path) != STDIN}
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in given}
    projects = filter(None, map(_project_of, folders))
    return sorted({each for each in projects if not any(is_within(each, path) for path in given)})


def _project_of(folder: str) -> str | None:
    # A repository of dotfiles does not make the home folder a project.
    while folder not in (os.path.dirname(folder), os.path.expanduser("~")):
        with suppress(OSError), os.scandir(folder) as entries:
            if any(marks_a_project(each.name, "folder" if each.is_dir() else "file") for each in entries):
                return folder
        folder = os.path.dirname(folder)
    return None


def manifests_outside(source: FileSource, projects: Sequence[str], options: Options) -> list[bytes]:
    """The contents of the projects' other files about queues."""
    try:
        found = discover(source, projects, options.exclude, options.configured_exclude, options.paths)
    except QlintError:
        return []
    contents = []
    for path in found.files:
        if has_manifest_suffix(path):
            with suppress(OSError):
                if concerns_queues(content := source.read(path)):
                    contents.append(content)
    return contents
