"""Limits on input, well above what users bring. docs/limits.md states them."""

FILE_BYTES = 64 * 2**20
NESTING_DEPTH = 128
ALIAS_VALUES = 250_000
"""How many values the aliases of one file may stand for, in all."""
RENDER_SECONDS = 60
RENDER_FILES = 20_000
"""How many files one kustomize root or chart may draw on."""
