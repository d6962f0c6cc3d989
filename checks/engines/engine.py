"""One engine, started when first needed, greeted, asked in batches and restarted if it fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from ...solvers.rules import Rules, Seat
from ..model.errors import EngineFailure, Refusal
from ..model.finding import Auction
from ..model.progress import SECONDS_TO_NOTICE, Advance, Notify, ignore
from ..model.record import LeftOut
from ..model.terms import DICE_OPS, Op, Position
from ..model.text import excerpt, one_line
from . import greeting, protocol
from .command import Command
from .connection import Connection, Ended, Silence
from .failures import Failures
from .names import by_likeness
from .process import Process
from .protocol import Event, Hello, Request, Response

SECONDS_TO_START = 20  # on top of the timeout
ERRORS_IN_A_ROW = 10_000  # with no answer before them. Each is a request of its own, and so slow.


def _connect(command: Command) -> Connection:
    if command.code is None:
        return Process(command)
    from .in_process import HostThread  # only the library needs it

    return HostThread(command.code)


class Engine:
    """For one thread at a time, but for `cancel`."""

    def __init__(
        self, command: Command, rules: Rules, seed: int, timeout: float, failures: Failures
    ) -> None:
        self._command, self._rules, self._timeout = command, rules, timeout
        self._hello = protocol.hello_line(rules, protocol.seed_for(seed))
        self._connection: Connection | None = None
        self._greeted = False
        self.cancelled = False
        self._sent = 0
        self._purses_held: object = None  # our hosts keep the last that they were sent
        self.name = one_line(command.label)
        self.ops: list[Op] = []  # known once it has started
        self.stateful = False
        self.unused: list[str] = []  # what else it exports, or names in its greeting
        self._beside_dice: list[str] = []  # what is not asked, since it shows its dice
        self.notify: Notify = ignore  # hears of a silence before the first response
        self._errors_so_far: int | None = 0  # None once it has given a decision
        self._untold: list[Event] = []
        self._failures = failures

    def launch(self) -> Connection:
        """Start its process, without waiting for its greeting."""
        if self._connection is None:
            self._connection, self._greeted, self._purses_held = (
                _connect(self._command),
                False,
                None,
            )
            self._connection.send(self._hello)
        return self._connection

    def start(self) -> Connection:
        """Wait for its greeting. Raises Refusal if it cannot be loaded or is for other rules."""
        connection = self.launch()
        if self.cancelled:
            connection.kill()
        if not self._greeted:
            try:
                hello = self._read_greeting(connection)
            except EngineFailure as failure:
                explained = self._explained(connection, failure, self._hello.decode().strip())
                if isinstance(failure, Ended) and not self.cancelled:
                    reason = f"{failure} before its greeting"
                    raise greeting.unloadable(self._command, reason, explained.quoted) from None
                raise explained from None
            self._accept(hello)
            self._greeted = True
        return connection

    def ask(
        self, requests: Sequence[Request], advance: Advance = ignore
    ) -> Iterator[tuple[int, Response]]:
        """Each request's place and its response, in no set order. `advance` counts the states."""
        refused: list[tuple[int, Response]] = []
        events, self._untold = self._untold, []
        responses = self._exchange([*events, *requests], advance)
        for place, response in enumerate(islice(responses, len(events), None)):
            if response.columns:
                if requests[place].op == "play":
                    self._errors_so_far = None
                yield place, response
            else:
                refused.append((place, response))
        for place, response in refused:
            request = requests[place]
            singles = [response] if request.size == 1 else self._ask_singly(request)
            yield place, (whole := protocol.joined(request.op, response.error, singles))
            self._count_errors(request, whole)

    def new_game(self, seat: Seat, start: Position, seed: int) -> None:
        """Only an engine that keeps state is told of events. They go with the next question."""
        if self.stateful:
            mine, theirs = start.purses(seat)
            told: dict[str, object] = {"seat": seat, "mine": mine, "theirs": theirs, "seed": seed}
            self._untold.append(Event("new_game", told, seat, start))

    def on_auction(self, seat: Seat, auction: Auction, after: Position) -> None:
        if self.stateful:
            told = {name: getattr(auction, name) for name in ("x_bid", "o_bid", "winner", "square")}
            self._untold.append(Event("on_auction", told, seat, after))

    def finish_telling(self) -> None:
        list(self.ask([]))

    @property
    def shows_dice(self) -> bool:
        return "bids" in self.ops

    @property
    def left_out(self) -> LeftOut:
        names = by_likeness(self.unused)
        if self._beside_dice:
            names["beside_dice"] = self._beside_dice
        return names

    @property
    def has_failed(self) -> bool:
        return self._failures.first is not None

    def finish(self) -> None:
        """End its process. Raises the first failure, even one that came after its last answer."""
        self.finish_telling()
        self.close()
        if self._failures.first:
            raise self._failures.first

    def cancel(self) -> None:
        self.cancelled = True
        if connection := self._connection:
            connection.kill()

    def resume(self) -> None:
        """Undo `cancel`: the next question starts a new process."""
        if self.cancelled:
            self.close()
            self.cancelled = False

    def close(self) -> None:
        connection, self._connection, self._untold = self._connection, None, []
        if connection:
            self._failures.note(connection.died_unasked() if self._greeted else None)
            connection.close()

    def _read_greeting(self, connection: Connection) -> Hello:
        line = self._receive(connection, SECONDS_TO_START)
        # Python or Node may print something as it starts, before our host has the stream to itself.
        while self._command.host and not line.startswith(b'{"protocol":'):
            line = self._receive(connection, SECONDS_TO_START)
        hello = protocol.read_hello(line)
        names = hello.unused if self._command.host else protocol.unknown_names(line)
        self.unused = [one_line(name, 60) for name in names]
        return hello

    def _ask_singly(self, request: Request) -> list[Response]:
        return list(self._exchange(request.one_at_a_time()))

    def _count_errors(self, request: Request, response: Response) -> None:
        if self._errors_so_far is None or request.op != "play":
            return
        errors = self._errors_so_far + request.size
        self._errors_so_far = errors if len(response.failed) == request.size else None
        if (self._errors_so_far or 0) >= ERRORS_IN_A_ROW:
            self._errors_so_far = None
            at_the_start = replace(request, board="." * self._rules.cells)
            singles = self._ask_singly(at_the_start)
            if not any(single.columns for single in singles):
                reason = f"it answered `error` to each of its first {errors:,} decisions"
                reason += ", and on the empty board too"
                failure = EngineFailure(reason, excerpt(singles[0].error))
                failure.asked = replace(at_the_start.one_at_a_time()[0].for_a_report(), alone=True)
                raise failure

    def _exchange(
        self, requests: Sequence[Request | Event], advance: Advance = ignore
    ) -> Iterator[Response]:
        answered = 0
        while answered < len(requests):
            try:
                for response in self._pipeline(requests[answered:], advance):
                    answered += 1
                    yield response
            except EngineFailure as failure:
                failure = self._narrowed_down(failure, requests[answered])
                if self.cancelled or not self._failures.may_restart(failure):
                    raise failure from None

    def _narrowed_down(self, failure: EngineFailure, request: Request | Event) -> EngineFailure:
        """The same failure at one pair of purses, if that pair alone fails a new process too.

        Only the engine's first failure is narrowed down. A silence is narrowed down only under our
        own hosts: they report progress, so theirs is a hang, while another program may be slow.
        """
        if first := self._failures.first:
            is_the_same = first.asked and first.asked.alone and str(first) == str(failure)
            return first if is_the_same else failure
        has_hung = isinstance(failure, Silence) and self._command.host
        may_recur = (has_hung or isinstance(failure, Ended)) and not self.stateful
        if not (may_recur and isinstance(request, Request)) or self.cancelled:
            return failure
        singles = request.one_at_a_time()
        answered, again = self._ask_until_it_fails(singles)
        if again and answered:  # the earlier pairs may be the cause
            _, again = self._ask_until_it_fails([singles[answered]])
        if again and again.asked and type(again) is type(failure) and not self.cancelled:
            again.asked.alone = True
            return again
        return failure

    def _ask_until_it_fails(self, requests: Sequence[Request]) -> tuple[int, EngineFailure | None]:
        """How many it answered, and its failure if it had one. The process ends either way."""
        answered = 0
        try:
            for _ in self._pipeline(requests, ignore):
                answered += 1
        except EngineFailure as failure:
            return answered, failure
        self.close()
        return answered, None

    def _pipeline(
        self, requests: Sequence[Request | Event], advance: Advance
    ) -> Iterator[Response]:
        try:
            connection = self.start()
        except Refusal as refusal:
            if not self.ops:
                raise
            self.close()
            raise EngineFailure(f"it did not start again: {refusal}", refusal.quoted) from None
        ids = range(self._sent + 1, self._sent + len(requests) + 1)
        connection.send(b"".join(map(protocol.line_of, ids, map(self._abridged, requests))))
        self._sent = ids[-1]
        for id, request in zip(ids, requests, strict=True):
            try:
                response = self._response(connection, id, request, advance)
            except EngineFailure as failure:
                explained = self._explained(connection, failure, protocol.summary(id, request))
                explained.asked = request.for_a_report()
                raise explained from None
            yield response

    def _abridged(self, request: Request | Event) -> Request | Event:
        """The request without its purses, if our own host still has the same from the last one."""
        if not (self._command.host and isinstance(request, Request) and request.mine):
            return request
        held, self._purses_held = self._purses_held, (request.mine, request.theirs)
        return replace(request, mine=(), theirs=()) if held == self._purses_held else request

    def _response(
        self, connection: Connection, id: int, request: Request | Event, advance: Advance
    ) -> Response:
        """Each line of progress before it gives the engine the whole timeout again."""
        op, size = (request.op, request.size) if isinstance(request, Request) else (None, 0)
        done, counts = 0, op == self.ops[0]
        while isinstance(
            said := protocol.read_response(self._receive(connection), id, request), int
        ):
            if not done < said <= size:
                reason = f"it reported progress {said}, but that must be above {done}"
                raise EngineFailure(f"{reason} and at most {size}")
            advance((said - done) * counts)
            done, self.notify = said, ignore
        self.notify = ignore
        if counts:
            advance(size - done)
        return said

    def _receive(self, connection: Connection, extra_seconds: float = 0) -> bytes:
        seconds = self._timeout + extra_seconds
        if self.notify is not ignore and seconds > SECONDS_TO_NOTICE:
            with suppress(Silence):
                return connection.receive(SECONDS_TO_NOTICE)
            self.notify(
                f"{self.name} has been silent for {SECONDS_TO_NOTICE} s. It must flush standard "
                "output after every line. If it is only slow, it can send lines of progress."
            )
            self.notify = ignore
        return connection.receive(seconds)

    def _explained(
        self, connection: Connection, failure: EngineFailure, request: str
    ) -> EngineFailure:
        """The failure with all that helps to mend it. The process is of no more use."""
        reason = str(failure)
        if isinstance(failure, Silence) and not self.cancelled:
            debug = one_line(connection.last_debug_line.decode(errors="replace"), 120)
            if connection.replies_once_input_closes():
                reason += (
                    ", but did reply once its input was closed. Flush standard output after "
                    "every line, and end the line. If it is only slow, raise --timeout"
                )
            else:
                reason += ". If it is only slow, raise --timeout"
                reason += ". If it buffers its output, flush it" * (not self._command.host)
                reason += f". Its last line, taken for debug text, was: {debug}" if debug else ""
        connection.kill()
        self.close()
        stderr = excerpt(connection.stderr_tail.decode(errors="replace"))
        return type(failure)(reason, failure.quoted or stderr, request)

    def _accept(self, hello: Hello) -> None:
        ops = greeting.accepted_ops(hello, self._command, self._rules, self.unused)
        if "bids" in ops:
            ops, self._beside_dice = list(DICE_OPS), [op for op in ops if op not in DICE_OPS]
        self.name = one_line(hello.name or self._command.label)
        self.stateful = hello.stateful
        self.ops = self.ops or ops
