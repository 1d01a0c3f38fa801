"""Submit everything in input order."""

from qlint.core.timeline import Timeline
from qlint.graph import Graph
from qlint.volcano.model import Model
from qlint.volcano.solver import Solution


def simulate(model: Model, graph: Graph) -> Solution:
    return Solution(model, timeline=Timeline())
