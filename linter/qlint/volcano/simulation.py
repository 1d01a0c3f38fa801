"""Submit everything in input order."""

from qlint.graph import Graph
from qlint.volcano.model import Model
from qlint.volcano.solver import Solution, solve


def simulate(model: Model, graph: Graph) -> Solution:
    return solve(model, graph)
