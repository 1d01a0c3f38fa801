"""The way from a folder up to the root of its git repository."""

import os


def folders_to_root(folder: str) -> list[str]:
    """`folder` and each one around it, as absolute paths. Outside a repository they go on to the top."""
    folders = [os.path.abspath(folder)]
    while not is_root(folders[-1]) and (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def is_root(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))
