"""Speaks the protocol for a Python engine. It is a script: `python_host.py file|module NAME`."""

import ast  # noqa: F401  # pyright: ignore[reportUnusedImport]
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import numbers
import os
import random
import sys
import traceback
import unicodedata  # noqa: F401  # pyright: ignore[reportUnusedImport]
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

# `traceback` imports ast and unicodedata late, by when they could be the engine's neighbours.

Message = dict[str, Any]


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
    if numpy_random := sys.modules.get("numpy.random"):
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
        if value is None or type(value) is bool:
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


def plain_list(values: list[Any]) -> list[Any]:
    return values if set(map(type, values)) == {int} else list(map(plain, values))


class Host:
    def __init__(self) -> None:
        self.ops: dict[str, Callable[..., Any]] = {}
        self.take_token: set[str] = set()

    def hello(self, request: Message) -> Message:
        reply: Message = {"protocol": 1}
        try:
            seed(request["seed"])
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
                seed(request["seed"])
                setup(request["rules"])
        except BaseException as error:  # even sys.exit(): the engine did not load
            reply["error"] = own_traceback(error)
        return reply

    def answer(self, request: Message) -> Message:
        seed(request["seed"])
        op, board, seat = request["op"], request["board"], request["seat"]
        function = self.ops[op]
        reply: Message = {"id": request["id"]}
        if op == "price":
            try:
                price = function(board, seat)
                exact = isinstance(price, numbers.Rational) and not isinstance(price, int)
                reply["price"] = str(price) if exact else plain(price)
            except Exception as error:
                reply["error"] = own_traceback(error)
            return reply

        ask = function
        if "token" in request and op in self.take_token:
            ask = with_token(function, request["token"])
        answers: list[Any] = []
        failed: list[int] = []
        for mine, theirs in zip(request["mine"], request["theirs"], strict=True):
            try:
                answer = ask(board, seat, mine, theirs)
                # Copied, since an engine may fill the same list again.
                answers.append(answer if type(answer) is tuple else frozen(answer))
            except Exception as error:
                if not failed:
                    reply["error"], reply["failed"] = own_traceback(error), failed
                failed.append(len(answers))
                answers.append((0, 0))
        return reply | (decisions(answers) if op == "play" else {"outcomes": claims(answers)})


def with_token(function: Callable[..., Any], token: bool) -> Callable[[str, str, int, int], Any]:
    return lambda board, seat, mine, theirs: function(board, seat, mine, theirs, token)


def frozen(answer: Any) -> tuple[Any, ...]:
    sequence = issubclass(answer.__class__, list | tuple) or len(getattr(answer, "shape", ())) == 1
    return tuple(answer) if sequence else (answer,)


def decisions(answers: list[tuple[Any, ...]]) -> Message:
    if set(map(len, answers)) == {2}:
        bids, squares = [bid for bid, _ in answers], [square for _, square in answers]
        return {"bids": plain_list(bids), "squares": plain_list(squares)}
    full = [
        (*answer, True)[:3] if len(answer) in (2, 3) else (not_a_pair(answer), None, True)
        for answer in answers
    ]
    columns = (list(map(plain, values)) for values in zip(*full, strict=True))
    return dict(zip(("bids", "squares", "spend"), columns, strict=True))


def not_a_pair(answer: tuple[Any, ...]) -> str:
    return f"{plain(answer[0] if len(answer) == 1 else answer)} in place of (bid, square)"


def claims(answers: list[tuple[Any, ...]]) -> list[Any]:
    return [plain(answer[0] if len(answer) == 1 else answer) for answer in answers]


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
    for line in requests:
        request: Message = msgspec.json.decode(line)
        reply = host.hello(request) if request["op"] == "hello" else host.answer(request)
        try:
            replies.write(msgspec.json.encode(reply) + b"\n")
        except (ValueError, OverflowError):  # an integer too vast to write out
            vast = {key: list(map(plain, reply[key])) for key in ("bids", "squares")}
            replies.write(json.dumps(reply | vast).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
