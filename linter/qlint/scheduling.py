"""The shape that each scheduler's package has, from installation to solution."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from qlint.core.outcomes import Ceiling, Outcome
from qlint.core.timeline import Timeline


class Solution(Protocol):
    """`solve` and `simulate` of each scheduler return one."""

    @property
    def outcomes(self) -> Sequence[Outcome]:
        """For its own stored objects, and for the workloads that it handles."""

    @property
    def assumptions(self) -> Sequence[str]:
        """Releases and settings that the verdicts rest on, such as "Kueue 0.19 (assumed)". None if unused."""

    @property
    def timeline(self) -> Timeline | None:
        """Only from `simulate`."""

    def ceilings(self) -> Iterable[Ceiling]: ...
