"""Asking a real scheduler, in a throw-away cluster, what it does with each case."""
