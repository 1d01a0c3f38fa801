"""Where files come from: the work tree, git's index, a revision, or any of them with edits laid over."""

from qlint.read.files import STDIN, FileSource
from qlint.read.git import GitIndex, GitRevision
from qlint.read.work_tree import Overlay, WorkTree

__all__ = ["STDIN", "FileSource", "GitIndex", "GitRevision", "Overlay", "WorkTree"]
