"""Gangs that compete, one after another, on the same arithmetic as `solve`."""

from qlint.volcano.simulation.run import simulate

__all__ = ["simulate"]
