"""Judge each workload alone."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from qlint.core.outcomes import Ceiling, Outcome
from qlint.core.timeline import Timeline
from qlint.graph import Graph
from qlint.volcano.model import Model


class Solution(Struct, frozen=True):
    model: Model
    outcomes: Sequence[Outcome] = ()
    assumptions: Sequence[str] = ()
    timeline: Timeline | None = None

    def ceilings(self) -> Iterable[Ceiling]:
        return ()


def solve(model: Model, graph: Graph) -> Solution:
    return Solution(model)
