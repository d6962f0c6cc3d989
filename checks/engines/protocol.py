"""The lines of the protocol. One of the wrong shape is a failure; the values in it are judged."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ...solvers.rules import OTHER, Rules, Seat
from ..model.errors import EngineFailure
from ..model.terms import DICE_OPS, Asked, Op, Position
from ..model.text import excerpt, one_line
from .values import Column, column

VERSION = 1
_encode = msgspec.json.Encoder().encode
Shape = TypeVar("Shape")


class Request(Struct, omit_defaults=True, gc=False):
    """A question about one board, with the fields of its line."""

    op: Op
    board: str
    seat: Seat
    seed: int
    mine: Sequence[int] = ()  # a price has no purses
    theirs: Sequence[int] = ()
    token: bool | None = None

    @property
    def size(self) -> int:
        return len(self.mine) or 1

    def one_at_a_time(self) -> list["Request"]:
        """A request for each pair of purses, each with a seed of its own."""
        pairs = zip(self.mine, self.theirs, strict=True)
        singles: list[Request] = [
            replace(self, mine=[m], theirs=[t], seed=seed_for(self.seed, m, t)) for m, t in pairs
        ]
        return singles or [self]

    def for_a_report(self) -> Asked:
        pairs = list(zip(self.mine, self.theirs, strict=True))
        holder = None if self.token is None else self.seat if self.token else OTHER[self.seat]
        return Asked(self.op, self.board, self.seat, holder, pairs[:1] + pairs[1:][-1:], len(pairs))


class Event(NamedTuple):
    """What an engine that keeps state is told. It responds with the id alone."""

    op: Literal["new_game", "on_auction"]
    fields: dict[str, object]
    seat: Seat  # these two are not sent
    position: Position  # after the event

    def for_a_report(self) -> Asked:
        board, _, _, token = self.position
        return Asked(self.op, board, self.seat, token, [self.position.purses(self.seat)], 1)


def line_of(id: int, message: Request | Event) -> bytes:
    """The message as JSON, with the id put in as its first field."""
    fields = message if isinstance(message, Request) else {"op": message.op, **message.fields}
    return b'{"id":%d,%s\n' % (id, _encode(fields)[1:])


def summary(id: int, message: Request | Event) -> str:
    """The line, less the middle of long lists."""
    fields: dict[str, Any] = json.loads(line_of(id, message))
    for name in ("mine", "theirs") if isinstance(message, Request) and message.size > 8 else ():
        fields[name] = [*fields[name][:3], "...", fields[name][-1]]
    return json.dumps(fields).replace('"..."', "...")


def seed_for(*question: object) -> int:
    """31 bits, so that it fits a signed integer in any language."""
    return int.from_bytes(blake2b(repr(question).encode(), digest_size=4).digest()) >> 1


class Hello(Struct):
    protocol: Any = None
    name: str | None = None
    ops: tuple[str, ...] = ("play",)
    rules: dict[str, Any] | None = None
    stateful: bool = False
    error: str | None = None
    unused: Any = ()  # from our hosts: the engine's other names


def hello_line(rules: Rules, seed: int) -> bytes:
    greeting = {"op": "hello", "protocol": VERSION, "rules": rules, "seed": seed}
    return _encode(greeting) + b"\n"


def read_hello(line: bytes) -> Hello:
    hello = _decode(line, Hello)
    if isinstance(hello.protocol, bool) or hello.protocol != VERSION:
        spoken = one_line(repr(hello.protocol), 40)
        raise EngineFailure(f"it speaks protocol {spoken}, and bidcheck speaks protocol {VERSION}")
    return hello


def unknown_names(line: bytes) -> list[str]:
    """The fields and the `ops` of a greeting that the protocol does not have."""
    fields = _decode(line, dict[str, Any])
    known = ("id", "seed", *Hello.__struct_fields__)  # an engine may echo the first two, and its op
    names = [name for name, value in fields.items() if name not in known and value != "hello"]
    ops = fields.get("ops", ())
    return names + [op for op in ops if op not in known_ops(ops)]


def known_ops(named: Sequence[str]) -> list[Op]:
    """`bids` and `place` count only together."""
    shows_dice = all(op in named for op in DICE_OPS)
    return [op for op in FIELDS if op in named and (shows_dice or op not in DICE_OPS)]


_ABSENT = Raw(b"null")


class _Line(Struct):
    id: Any = None
    bids: Raw = _ABSENT
    squares: Raw = _ABSENT
    spend: Raw = _ABSENT
    outcomes: Raw = _ABSENT
    price: Raw = _ABSENT
    weights: Raw = _ABSENT
    error: Any = None
    failed: list[int] | None = None
    progress: Any = None


class Response(Struct):
    columns: dict[str, Column]
    failed: list[int] = []  # the places at which the engine raised
    error: str = ""  # what it said at the first of them


FIELDS: dict[Op, tuple[str, ...]] = {
    "play": ("bids", "squares", "spend"),
    "outcome": ("outcomes",),
    "price": ("price",),
    "bids": ("weights",),
    "place": ("squares",),
}


def read_response(line: bytes, id: int, request: Request | Event) -> Response | int:
    """For a line of progress, how many are done. An `error` without `failed` gives no columns."""
    response = _decode(line, _Line)
    if isinstance(response.id, bool) or response.id != id:
        said = one_line(repr(response.id), 40)
        raise EngineFailure(f"it replied with id {said}, not {id}")
    error = "" if response.error is None else str(response.error)
    if not isinstance(request, Request):
        if response.error is not None:  # it no longer knows the game, so no answer can be judged
            raise EngineFailure(f"its {request.op} raised an error", excerpt(error))
        return Response({})
    if type(done := response.progress) is int and response == _Line(id, progress=done):
        return done
    if response.error is not None and not response.failed:
        return Response({}, error=error)

    columns: dict[str, Column] = {}
    size, failed = request.size, response.failed or []
    for name in FIELDS[request.op]:
        text = bytes(getattr(response, name))
        if text == b"null" and name == "spend":  # by default an engine wants to win every tie
            text = b"[1%s]" % (b",1" * (size - 1))
        try:
            columns[name] = column(name, b"[%s]" % text if name == "price" else text)
        except (ValueError, RecursionError):
            raise EngineFailure(f'its reply has no list of "{name}"') from None
        if (count := len(columns[name].codes)) != size:
            raise EngineFailure(f'it gave {count} "{name}" for {size} purses')
    if failed and (min(failed) < 0 or max(failed) >= size):
        raise EngineFailure('its "failed" names a place that the request does not have')
    return Response(columns, failed, error)


def joined(op: Op, error: str, singles: list[Response]) -> Response:
    """In place of a reply that was only an `error`: one out of the replies for one purse each.

    If none of those fails, the error still counts, against the first purse.
    """
    failed = [at for at, single in enumerate(singles) if single.failed or not single.columns]
    if failed:
        error = singles[failed[0]].error
    else:
        error += f"\n(That was its reply for {len(singles):,} purses. It answered each one alone.)"
    columns: dict[str, Column] = {}
    for name in FIELDS[op]:
        values = (s.columns[name].text[1:-1] if s.columns else b"null" for s in singles)
        columns[name] = column(name, b"[%s]" % b",".join(values))
    return Response(columns, failed or [0], error)


def _decode(line: bytes, shape: type[Shape]) -> Shape:
    try:
        try:
            return msgspec.json.decode(line, type=shape)
        except ValueError:
            # Many JSON writers let NaN or a stray byte through. That spoils a value, not the line.
            text = line.decode(errors="replace")
            loose = json.loads(text, parse_constant=str, parse_float=_float)
            tidy = json.dumps(loose, ensure_ascii=False).encode(errors="replace")
            return msgspec.json.decode(tidy, type=shape)
    except msgspec.ValidationError as error:
        raise EngineFailure(f"its reply has the wrong shape: {one_line(str(error))}") from None
    except (ValueError, RecursionError):
        shown = one_line(line.decode(errors="replace"), 120)
        raise EngineFailure(
            f"it wrote a line that starts with {{ but is not JSON: {shown}"
        ) from None


def _float(text: str) -> float | str:
    return text if abs(float(text)) == float("inf") else float(text)
