"""Speaks the protocol for a Python engine. It is a script: `python_host.py file|module NAME`.

It may run in the engine's own environment, so it needs only Python 3.9 and its standard library.
For an engine in the caller's own process, `in_process.py` imports it and calls `serve`.
"""

from __future__ import annotations

import ast
import gc
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import math
import numbers
import os
import random
import sys
import threading
import traceback
import unicodedata  # noqa: F401  # pyright: ignore[reportUnusedImport]
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

# `traceback` imports unicodedata late, by when that could be one of the engine's neighbours.

Message = dict[str, Any]
Function = Callable[..., Any]
OPS, EVENTS = ("play", "price", "outcome"), ("new_game", "on_auction")
DICE = ("bids", "place")
# To call one of these runs none of its code.
NEVER_RUN = (
    ("async", inspect.iscoroutinefunction),
    ("async", inspect.isasyncgenfunction),
    ("a generator", inspect.isgeneratorfunction),
)
TEXT = (str, bytes, bytearray)
NOT_YET = object()  # in the place of an answer
TRACEBACK_HEADING = "Traceback (most recent call last):\n"
SECONDS_BETWEEN_PROGRESS = 0.25
ALIAS = "BIDCHECK_ENGINE_ALIAS"  # in the environment, so that the engine's own workers have it


def encode_with_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


try:
    from msgspec.json import decode, encode
except ImportError:
    decode, encode = json.loads, encode_with_json


class Imports:
    """Seeds numpy as it is imported, and finds an engine whose file name is no module name."""

    seed = 0
    generator: Any = None  # behind every `default_rng()` that has no seed of its own

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: object = None, /
    ) -> importlib.machinery.ModuleSpec | None:
        alias, _, file = os.environ.get(ALIAS, "").partition("=")
        if name == alias:
            return importlib.util.spec_from_file_location(name, file)
        spec = name == "numpy.random" and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.loader:
            return None
        run = spec.loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run(module)
            module.seed(cls.seed)
            if hasattr(module, "default_rng"):
                vars(module)["default_rng"] = cls.seeded(module, module.default_rng)

        spec.loader.exec_module = run_and_seed
        return spec

    @classmethod
    def seeded(cls, numpy_random: ModuleType, default_rng: Function) -> Function:
        def with_our_seed(seed: object = None) -> object:
            if seed is None:
                seed = cls.generator = cls.generator or numpy_random.PCG64(cls.seed)
            return default_rng(seed)

        return with_our_seed


def seed(value: int) -> None:
    Imports.seed = value
    random.seed(value)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(value)
    if Imports.generator:
        Imports.generator.state = type(Imports.generator)(value).state


def load(kind: str, name: str) -> ModuleType:
    path = Path(name).resolve()
    folder = str(path.parent if kind == "file" else Path.cwd())
    # As in a script of its own, the engine's neighbours come before what this host has imported.
    for loaded in list(sys.modules):
        top = loaded.partition(".")[0]
        neighbour = importlib.machinery.PathFinder.find_spec(top, [folder])
        if neighbour and neighbour.origin and top not in (*sys.builtin_module_names, "__main__"):
            del sys.modules[loaded]
    sys.path[:] = [folder, *(entry for entry in sys.path if entry != str(Path(__file__).parent))]
    sys.argv = [name]
    return importlib.import_module(name) if kind == "module" else load_file(path, name)


def load_file(path: Path, name: str) -> ModuleType:
    # Never from cached bytecode, which misses an edit of the same size within the same second.
    source = ast.parse(path.read_bytes(), name)
    levels = [node.level for node in ast.walk(source) if isinstance(node, ast.ImportFrom)]
    root = path.parents[max([0, *levels])]
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    sys.path += [str(Path.cwd()), str(root)]

    own_name = "bidcheck_engine" if path.stem in sys.modules else path.stem.replace(".", "_")
    if any(levels):  # relative imports need its package, which is otherwise left alone
        package = ".".join(path.parent.relative_to(root).parts)
        sys.path.insert(0, str(root))
        importlib.import_module(package)
        own_name = f"{package}.{path.stem.replace('.', '_')}"
        if own_name in sys.modules:
            return sys.modules[own_name]
    os.environ[ALIAS] = f"{own_name}={path}"
    spec = importlib.util.spec_from_file_location(own_name, path)
    assert spec is not None
    engine = sys.modules[own_name] = importlib.util.module_from_spec(spec)
    exec(compile(source, name, "exec", dont_inherit=True), engine.__dict__)
    return engine


def hook(engine: object, name: str) -> Function | None:
    function = getattr(engine, name, None)
    for what, is_so in NEVER_RUN:
        if is_so(function):
            raise TypeError(f"`{name}` is {what}, and would never run. Use a plain def.")
    return function if callable(function) else None


def check_it_ran(name: str, result: object) -> None:
    """A plain function may return the coroutine of an async one, which nobody awaits."""
    if inspect.iscoroutine(result):
        raise TypeError(f"`{name}` returned a coroutine, which would never run. Use a plain def.")


def names_of(engine: object) -> dict[str, Any]:
    """With their values. No property of an object is run."""
    if inspect.ismodule(engine):
        return vars(engine)
    return {name: inspect.getattr_static(engine, name, None) for name in dir(engine)}


def unused_names(engine: object, used: set[str]) -> list[str]:
    """The engine's public names, less the modules and helpers that it imports. Functions first."""

    def is_its_own(name: str, value: object) -> bool:
        if inspect.ismodule(value) or name == "annotations":
            return False
        home = getattr(value, "__module__", None)
        imported = inspect.ismodule(engine) and callable(value) and home != engine.__name__
        return not imported or any(word in name.lower() for word in OPS)

    public = {n: v for n, v in names_of(engine).items() if not n.startswith("_") and n not in used}
    names = [name for name, value in public.items() if is_its_own(name, value)]
    return [plain(name) for name in sorted(names, key=lambda name: not callable(public[name]))]


def own_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename not in (__file__, ast.__file__) and "importlib" not in frame.filename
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
        if isinstance(value, (numbers.Real, Decimal)):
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


def plain_list(values: list[Any]) -> bytes:
    """Nearly always they are plain numbers, and the encoder shows that sooner than a loop."""
    with suppress(Exception):
        sum(values)  # raises on what only the encoder would take for a number, such as an Enum
        text = encode(values)
        if text.translate(None, b"0123456789,.-") == b"[]":
            return text
    return encode(list(map(plain, values)))


class Responses:
    """Sends them, and from a thread the progress of a slow one. A quick engine pays nothing."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self.write, self.lock, self.ended = write, threading.Lock(), threading.Event()
        self.open: tuple[int, Sequence[object]] = (0, ())  # an id, and its answers so far
        self.told = 0
        threading.Thread(target=self.watch, daemon=True).start()

    def send(self, line: bytes) -> None:
        with self.lock:
            self.open, self.told = (0, ()), 0
            self.write(line)

    def watch(self) -> None:
        while not self.ended.wait(SECONDS_BETWEEN_PROGRESS):
            with self.lock:
                id, answers = self.open
                if (done := sum(answer is not NOT_YET for answer in answers)) > self.told:
                    self.told = done
                    self.write(encode({"id": id, "progress": done}))


class Host:
    def __init__(self, responses: Responses, load: Callable[[], object]) -> None:
        self.responses, self.load = responses, load
        self.engine: object = None
        self.last_asked: dict[str, tuple[Function, bool]] = {}  # and whether it takes a token
        self.purses: list[tuple[int, int, int]] = []  # each pair's place, mine and theirs

    def hello(self, request: Message) -> bytes:
        response: Message = {"protocol": 1}
        try:
            seed(request["seed"])
            self.engine = engine = self.load()
            declared: Any = getattr(engine, "RULES", None)
            if hasattr(declared, "items"):
                response["rules"] = {str(key): plain(value) for key, value in declared.items()}
            on_import = set(names_of(engine))
            if setup := hook(engine, "setup"):
                seed(request["seed"])
                check_it_ran("setup", setup(request["rules"]))
            # The other names are read only now, since `setup` may bind them.
            response["ops"] = ops = [op for op in OPS if hook(engine, op)]
            ops += DICE if shows_dice(engine) else ()
            if isinstance(name := getattr(engine, "NAME", None), str):
                response["name"] = plain(name)
            response["stateful"] = bool(getattr(engine, "STATEFUL", False))
            used = {name.upper() for name in ("name", "rules", "stateful") if name in response}
            hooks = ("setup", *(EVENTS if response["stateful"] else ()))
            used.update(ops, (name for name in hooks if hook(engine, name)))
            its_data = {
                n for n, v in names_of(engine).items() if n not in on_import and not callable(v)
            }
            response["unused"] = unused_names(engine, used | its_data)
        except BaseException as error:  # even sys.exit(): the engine did not load
            response["error"] = own_traceback(error).removeprefix(TRACEBACK_HEADING)
        return encode(response)

    def hear(self, request: Message) -> bytes:
        response: Message = {"id": request.pop("id")}
        op = request.pop("op")
        try:
            if op == "new_game":
                seed(request["seed"])
            if function := hook(self.engine, op):
                if op == "new_game":
                    check_it_ran(op, function(request["seat"], request["mine"], request["theirs"]))
                else:
                    check_it_ran(op, function(request))
        except Exception as error:
            response["error"] = own_traceback(error)
        return encode(response)

    def answer(self, request: Message) -> bytes:
        seed(request["seed"])
        op, token = request["op"], request.get("token")
        function: Any = getattr(self.engine, op, None)  # anew, since the engine may rebind it
        if token is not None and self.takes_token(op, function):
            function = with_token(function, token)
        if "mine" in request:  # bidcheck leaves them out while they stay the same
            self.purses = list(zip(count(), request["mine"], request["theirs"]))
        response: Message = {"id": request["id"]}
        seat = sys.intern(request["seat"])  # makes the engine's `seat == "X"` quicker
        lists = getattr(self, op)(function, request["board"], seat, response)
        return encode(response)[:-1] + lists + b"}"

    def takes_token(self, op: str, function: Function) -> bool:
        if op not in self.last_asked or self.last_asked[op][0] is not function:
            self.last_asked[op] = function, takes(function, 5)
        return self.last_asked[op][1]

    def play(self, function: Function, board: str, seat: str, response: Message) -> bytes:
        bids = self.watched(response)
        squares = bids.copy()
        spends: dict[int, Any] = {}
        usual: Any = tuple
        for at, mine, theirs in self.purses:
            try:
                answer = function(board, seat, mine, theirs)
                if type(answer) is usual:
                    try:  # quicker than testing the length of every answer
                        bids[at], squares[at] = answer
                        continue
                    except ValueError:
                        usual = None  # an exception is slow, so do not try this again
                bids[at], squares[at], spends[at] = unusual(answer)
            except Exception as error:
                note_failure(response, at, error)
                bids[at] = squares[at] = 0
        if any(spend is not True for spend in spends.values()):
            response["spend"] = [spends.get(at, True) for at in range(len(bids))]
        return b',"bids":%s,"squares":%s' % (plain_list(bids), plain_list(squares))

    def outcome(self, function: Function, board: str, seat: str, response: Message) -> bytes:
        return b',"outcomes":' + encode(self.each(function, board, seat, response, plain_word))

    def bids(self, function: Function, board: str, seat: str, response: Message) -> bytes:
        lists = self.each(function, board, seat, response, weights_as_json)
        return b',"weights":[%s]' % b",".join(one or b"null" for one in lists)

    def place(self, function: Function, board: str, seat: str, response: Message) -> bytes:
        return b',"squares":' + encode(self.each(function, board, seat, response, plain))

    def each(
        self, function: Function, board: str, seat: str, response: Message, carried: Function
    ) -> list[Any]:
        """Its answer for each pair of purses, as `carried` gives it. None where it raises."""
        answers = self.watched(response)
        for at, mine, theirs in self.purses:
            try:
                answers[at] = carried(function(board, seat, mine, theirs))
            except Exception as error:
                note_failure(response, at, error)
                answers[at] = None
        return answers

    def price(self, function: Function, board: str, seat: str, response: Message) -> bytes:
        try:
            share = function(board, seat)
            exact = isinstance(share, numbers.Rational) and not isinstance(share, int)
            return b',"price":' + encode(str(share) if exact else plain(share))
        except Exception as error:
            response["error"] = own_traceback(error)
            return b""

    def watched(self, response: Message) -> list[Any]:
        """A place for each answer. As they are filled, progress is sent."""
        answers = [NOT_YET] * len(self.purses)
        self.responses.open = response["id"], answers
        return answers


def as_sequence(answer: Any) -> Sequence[Any] | None:
    parts: Any = answer.tolist() if hasattr(answer, "tolist") else answer  # a numpy array
    kind: type[object] = parts.__class__
    is_list = kind is list or (issubclass(kind, Sequence) and not issubclass(kind, TEXT))
    return parts if is_list else None


def plain_word(claim: Any) -> Any:
    return claim if type(claim) is str and claim.isascii() else plain(claim)


def weights_as_json(answer: Any) -> bytes:
    if (weights := as_sequence(answer)) is None:
        return encode(plain(answer))
    if {*map(type, weights)} <= {int, float}:
        text = encode(list(weights))
        if text.translate(None, b"0123456789,.-+e") == b"[]":  # or else one is not finite
            return text
    return encode(list(map(plain_weight, weights)))


def plain_weight(weight: Any) -> Any:
    if isinstance(weight, bool) or not isinstance(weight, (numbers.Real, Decimal)):
        return plain(weight)
    return float(weight) if math.isfinite(weight) else str(float(weight))


def unusual(answer: Any) -> tuple[Any, Any, Any]:
    if (parts := as_sequence(answer)) and len(parts) in (2, 3):
        return parts[0], parts[1], len(parts) == 2 or plain(parts[2])
    return f"{plain(answer)} in place of (bid, square)", None, True


def note_failure(response: Message, place: int, error: Exception) -> None:
    if "error" not in response:
        response["error"] = own_traceback(error)
    response.setdefault("failed", []).append(place)


def with_token(function: Function, token: bool) -> Callable[[str, str, int, int], Any]:
    return lambda board, seat, mine, theirs: function(board, seat, mine, theirs, token)


def shows_dice(engine: object) -> bool:
    """Beside `play`, functions of those names that take other arguments are only its helpers."""
    functions: list[Any] = [getattr(engine, op, None) for op in DICE]
    if not all(map(callable, functions)):
        return False
    has_others = any(hasattr(engine, op) for op in OPS)
    return not has_others or all(takes(f, 4) or takes(f, 5) for f in functions)


def takes(function: Function, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # no signature to be had
        pass
    return True


def serve(
    requests: Iterable[bytes], write: Callable[[bytes], object], load: Callable[[], object]
) -> None:
    responses = Responses(write)
    host = Host(responses, load)
    handlers = {"hello": host.hello, "new_game": host.hear, "on_auction": host.hear}
    try:
        for request in map(decode, requests):
            responses.send(handlers.get(request["op"], host.answer)(request))
    finally:
        responses.ended.set()


def main() -> None:
    # The protocol gets streams of its own, so that nothing the engine prints or reads is in it.
    requests, responses = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    stderr: Any = sys.__stderr__
    stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # as bidcheck reads it
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    with suppress(AttributeError):  # PyPy lacks it
        gc.freeze()  # the engine's collections need not walk this host's imports

    def write(line: bytes) -> None:
        responses.write(line + b"\n")
        responses.flush()

    write(b"")  # ends any line that was printed while Python started
    try:
        serve(requests, write, lambda: load(*sys.argv[1:]))
    except SystemExit as error:  # Python would not say where the engine exits
        stderr.write(own_traceback(error))
        raise


if __name__ in ("__main__", "__mp_main__"):  # the second is in the engine's own workers
    sys.meta_path.insert(0, Imports)
if __name__ == "__main__":
    main()
