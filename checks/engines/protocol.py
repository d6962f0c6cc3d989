"""The lines of the protocol. A line of the wrong shape is a fault; the values in it are judged."""

import json
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from ...solvers.rules import Rules, Seat
from ..errors import EngineFault
from ..report.record import Op, RulesRecord
from ..text import one_line
from .values import Column, column, nothing

VERSION = 1
_encode = msgspec.json.Encoder().encode
Shape = TypeVar("Shape")


class Request(Struct, omit_defaults=True):
    id: int  # set as it is sent
    op: Op
    board: str
    seat: Seat
    seed: int
    mine: list[int] | None = None
    theirs: list[int] | None = None
    token: bool | None = None

    @property
    def size(self) -> int:
        return 1 if self.mine is None else len(self.mine)

    def line(self) -> bytes:
        return _encode(self) + b"\n"

    def summary(self) -> str:
        """The line as it was sent, less the middle of long lists."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        for name in ("mine", "theirs") if self.size > 8 else ():
            fields[name] = [*fields[name][:3], "...", fields[name][-1]]
        return json.dumps(fields).replace('"..."', "...")


def seed_for(*question: object) -> int:
    """31 bits, so that it fits a signed integer in any language."""
    return int.from_bytes(blake2b(repr(question).encode(), digest_size=4).digest()) >> 1


class Hello(Struct):
    protocol: Any = None
    name: str | None = None
    ops: list[str] = msgspec.field(default_factory=lambda: ["play"])
    rules: dict[str, Any] | None = None
    error: str | None = None


def hello_line(rules: Rules, seed: int) -> bytes:
    greeting = {"op": "hello", "protocol": VERSION, "rules": RulesRecord.of(rules), "seed": seed}
    return _encode(greeting) + b"\n"


def read_hello(line: bytes) -> Hello:
    hello = _decode(line, Hello)
    if isinstance(hello.protocol, bool) or hello.protocol != VERSION:
        spoken = one_line(repr(hello.protocol), 40)
        raise EngineFault(f"it speaks protocol {spoken}, and bidcheck speaks protocol {VERSION}")
    return hello


_ABSENT = Raw(b"null")


class _Line(Struct):
    id: Any = None
    bids: Raw = _ABSENT
    squares: Raw = _ABSENT
    spend: Raw = _ABSENT
    outcomes: Raw = _ABSENT
    price: Raw = _ABSENT
    error: Any = None
    failed: list[int] | None = None


class Reply(Struct):
    columns: dict[str, Column]
    failed: list[int] = []  # the places at which the engine raised
    error: str = ""  # what it said at the first of them


FIELDS: dict[Op, tuple[str, ...]] = {
    "play": ("bids", "squares", "spend"),
    "outcome": ("outcomes",),
    "price": ("price",),
}


def read_reply(line: bytes, request: Request) -> Reply:
    """An error that does not say where is a reply without columns."""
    reply = _decode(line, _Line)
    if isinstance(reply.id, bool) or reply.id != request.id:
        raise EngineFault(f"it replied with id {one_line(repr(reply.id), 40)}, not {request.id}")
    error = "" if reply.error is None else str(reply.error)
    if reply.error is not None and not reply.failed:
        return Reply({}, error=error)

    columns: dict[str, Column] = {}
    for name in FIELDS[request.op]:
        text = bytes(getattr(reply, name))
        if text == b"null" and name == "spend":
            continue
        try:
            columns[name] = column(name, b"[%s]" % text if name == "price" else text)
        except (ValueError, RecursionError):
            raise EngineFault(f'its reply has no list of "{name}"') from None
        if (count := len(columns[name].codes)) != request.size:
            raise EngineFault(f'it gave {count} "{name}" for {request.size} purses')
    if not all(0 <= place < request.size for place in reply.failed or ()):
        raise EngineFault('its "failed" names a place that the request does not have')
    return Reply(columns, reply.failed or [], error)


def joined(op: Op, singles: list[Reply]) -> Reply:
    """One reply out of the replies for one purse each."""
    failed = [at for at, single in enumerate(singles) if single.failed or not single.columns]
    columns = {
        name: column(
            name,
            b"[%s]" % b",".join(s.columns.get(name, nothing(name)).text[1:-1] for s in singles),
        )
        for name in FIELDS[op]
    }
    return Reply(columns, failed, singles[failed[0]].error if failed else "")


def _decode(line: bytes, shape: type[Shape]) -> Shape:
    try:
        try:
            return msgspec.json.decode(line, type=shape)
        except ValueError:
            # Many JSON writers let NaN or a stray byte through. That spoils a value, not the line.
            loose = json.loads(
                line.decode(errors="replace"), parse_constant=str, parse_float=_float
            )
            tidy = json.dumps(loose, ensure_ascii=False).encode(errors="replace")
            return msgspec.json.decode(tidy, type=shape)
    except msgspec.ValidationError as error:
        raise EngineFault(f"its reply has the wrong shape: {one_line(str(error))}") from None
    except (ValueError, RecursionError):
        shown = one_line(line.decode(errors="replace"), 120)
        raise EngineFault(f"it wrote a line that starts with {{ but is not JSON: {shown}") from None


def _float(text: str) -> float | str:
    return text if abs(float(text)) == float("inf") else float(text)
