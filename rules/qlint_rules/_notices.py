"""How input rules get at what the reader has noticed."""

from collections.abc import Iterator
from typing import TypeVar

from qlint.core.inputs import Notice
from qlint.plugin import Inputs

NoticeT = TypeVar("NoticeT", bound=Notice)


def notices(inputs: Inputs, sort: type[NoticeT]) -> Iterator[NoticeT]:
    return (notice for notice in inputs.notices if isinstance(notice, sort))
