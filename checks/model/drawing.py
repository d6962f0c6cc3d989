"""Records that show themselves in Python: as a few lines at a prompt, and drawn in a notebook.

`report/notebook.py` says how for each, and the library imports it.
"""

from functools import singledispatch

from msgspec import Struct


class Drawn(Struct):
    def __repr__(self) -> str:
        return as_text(self) or super().__repr__()

    def _repr_html_(self) -> str | None:
        return as_html(self)


@singledispatch
def as_text(record: Drawn) -> str | None:
    return None


@singledispatch
def as_html(record: Drawn) -> str | None:
    return None
