"""Proposals become text edits, which are offered only once solving the edited text shows that they work."""
