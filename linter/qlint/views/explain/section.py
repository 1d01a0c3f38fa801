from msgspec import Struct

from qlint.formats.tables import Table


class Section(Struct, frozen=True):
    title: str
    table: Table


def statements(title: str, *sentences: str) -> Section:
    return Section(title, Table((), [(sentence,) for sentence in sentences]))
