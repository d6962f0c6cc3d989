"""Speaks the protocol for a Python engine. It is a script: `python_host.py file|module NAME`."""

import ast  # noqa: F401  # pyright: ignore[reportUnusedImport]
import importlib
import importlib.machinery
import importlib.util
import inspect
import numbers
import os
import random
import sys
import traceback
import unicodedata  # noqa: F401  # pyright: ignore[reportUnusedImport]
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

# `traceback` imports ast and unicodedata late, by when they could be the engine's neighbours.

Message = dict[str, Any]
TRACEBACK_HEADING = "Traceback (most recent call last):\n"


def load(kind: str, name: str) -> ModuleType:
    path = Path(name).resolve()
    folder = str(path.parent if kind == "file" else Path.cwd())
    # As in a script of its own, the engine's neighbours come before what this host has imported.
    for loaded in list(sys.modules):
        top = loaded.partition(".")[0]
        neighbour = importlib.machinery.PathFinder.find_spec(top, [folder])
        if neighbour and neighbour.origin and top not in (*sys.builtin_module_names, "__main__"):
            del sys.modules[loaded]
    sys.path.insert(0, folder)
    sys.argv = [name]
    if kind == "module":
        return importlib.import_module(name)
    sys.path.append(str(Path.cwd()))
    own_name = "bidcheck_engine" if path.stem in sys.modules else path.stem.replace(".", "_")
    spec = importlib.util.spec_from_file_location(own_name, path)
    assert spec is not None
    engine = sys.modules[own_name] = importlib.util.module_from_spec(spec)
    # Never from cached bytecode, which misses an edit of the same size within the same second.
    exec(compile(path.read_bytes(), name, "exec", dont_inherit=True), engine.__dict__)
    return engine


def seed(value: int) -> None:
    random.seed(value)
    if numpy_random := getattr(sys.modules.get("numpy"), "random", None):
        numpy_random.seed(value)


def own_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    return "".join(report.format()).encode(errors="backslashreplace").decode()


def plain(value: Any) -> Any:
    """The value as JSON can carry it, without making a wrong one right."""
    try:
        if value is None or (type(value) in (bool, int) and abs(value) < 2**63):
            return value
        if isinstance(value, str):
            return value.encode(errors="backslashreplace").decode()
        if getattr(value, "shape", None) == ():  # a numpy scalar
            return plain(value.item())
        if isinstance(value, numbers.Real | Decimal):
            number: Any = value
            whole = int(number)
            if whole == number and abs(whole) < 2**63:
                return whole
            return str(value) if float(number).is_integer() else float(number)
    except (ArithmeticError, ValueError, RecursionError):
        pass  # NaN, infinity or a vast number
    try:
        return ascii(value)[:100]
    except Exception:
        return f"<{type(value).__name__}>"


def plain_list(values: list[Any]) -> Any:
    """Nearly always they are plain numbers, and the encoder shows that sooner than a loop."""
    with suppress(Exception):
        text = msgspec.json.encode(values)
        if text.translate(None, b"0123456789,.-") == b"[]":
            return msgspec.Raw(text)
    return list(map(plain, values))


class Request(msgspec.Struct):
    op: str
    seed: int
    id: int = 0
    rules: Any = None
    board: str = ""
    seat: str = ""
    mine: msgspec.Raw = msgspec.Raw()
    theirs: msgspec.Raw = msgspec.Raw()
    token: bool | None = None


@lru_cache(maxsize=2)  # most requests have the purses of the last one
def purses(mine: bytes, theirs: bytes) -> list[tuple[int, int]]:
    return list(zip(msgspec.json.decode(mine), msgspec.json.decode(theirs), strict=True))


class Host:
    def __init__(self) -> None:
        self.ops: dict[str, Callable[..., Any]] = {}
        self.take_token: set[str] = set()

    def hello(self, request: Request) -> Message:
        reply: Message = {"protocol": 1}
        try:
            seed(request.seed)
            engine = load(*sys.argv[1:])
            for op in ("play", "price", "outcome"):
                if callable(function := getattr(engine, op, None)):
                    self.ops[op] = function
            self.take_token = {op for op, function in self.ops.items() if takes_five(function)}
            reply["ops"] = list(self.ops)
            if isinstance(name := getattr(engine, "NAME", None), str):
                reply["name"] = plain(name)
            declared: Any = getattr(engine, "RULES", None)
            if hasattr(declared, "items"):
                reply["rules"] = {str(key): plain(value) for key, value in declared.items()}
            if callable(setup := getattr(engine, "setup", None)):
                seed(request.seed)
                setup(request.rules)
        except BaseException as error:  # even sys.exit(): the engine did not load
            reply["error"] = own_traceback(error).removeprefix(TRACEBACK_HEADING)
        return reply

    def answer(self, request: Request) -> Message:
        seed(request.seed)
        reply: Message = {"id": request.id}
        function, token = self.ops[request.op], request.token
        if token is not None and request.op in self.take_token:
            function = with_token(function, token)
        {"play": play, "outcome": outcome, "price": price}[request.op](function, request, reply)
        return reply


def play(function: Callable[..., Any], request: Request, reply: Message) -> None:
    board, seat = request.board, request.seat
    bids: list[Any] = []
    squares: list[Any] = []
    spends: dict[int, Any] = {}
    for mine, theirs in purses(bytes(request.mine), bytes(request.theirs)):
        try:
            match function(board, seat, mine, theirs):
                case (bid, square):
                    pass
                case answer:
                    bid, square, spends[len(bids)] = unusual(answer)
        except Exception as error:
            note_failure(reply, len(bids), error)
            bid = square = 0
        bids.append(bid)
        squares.append(square)
    reply["bids"], reply["squares"] = plain_list(bids), plain_list(squares)
    if spends:
        reply["spend"] = [spends.get(at, True) for at in range(len(bids))]


def unusual(answer: Any) -> tuple[Any, Any, Any]:
    match answer.tolist() if hasattr(answer, "tolist") else answer:  # a numpy array
        case (bid, square):
            return bid, square, True
        case (bid, square, spend):
            return bid, square, plain(spend)
        case _:
            return f"{plain(answer)} in place of (bid, square)", None, True


def outcome(function: Callable[..., Any], request: Request, reply: Message) -> None:
    claims: list[Any] = []
    for mine, theirs in purses(bytes(request.mine), bytes(request.theirs)):
        try:
            claim = function(request.board, request.seat, mine, theirs)
            claims.append(claim if type(claim) is str and claim.isascii() else plain(claim))
        except Exception as error:
            note_failure(reply, len(claims), error)
            claims.append(None)
    reply["outcomes"] = claims


def price(function: Callable[..., Any], request: Request, reply: Message) -> None:
    try:
        share = function(request.board, request.seat)
        exact = isinstance(share, numbers.Rational) and not isinstance(share, int)
        reply["price"] = str(share) if exact else plain(share)
    except Exception as error:
        reply["error"] = own_traceback(error)


def note_failure(reply: Message, place: int, error: Exception) -> None:
    if "error" not in reply:
        reply["error"] = own_traceback(error)
    reply.setdefault("failed", []).append(place)


def with_token(function: Callable[..., Any], token: bool) -> Callable[[str, str, int, int], Any]:
    return lambda board, seat, mine, theirs: function(board, seat, mine, theirs, token)


def takes_five(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(*range(5))
    except TypeError:
        return False
    except ValueError:  # no signature to be had
        pass
    return True


def main() -> None:
    # The protocol gets streams of its own, so that nothing the engine prints or reads is in it.
    requests, replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    host = Host()
    for request in map(msgspec.json.Decoder(Request).decode, requests):
        reply = host.hello(request) if request.op == "hello" else host.answer(request)
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
