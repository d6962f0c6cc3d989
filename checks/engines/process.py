"""An engine's process as lines in and lines out. No call waits past its deadline."""

import codecs
import fcntl
import os
import select
import signal
import subprocess
import time
from collections import deque
from contextlib import suppress

from ..model.errors import EngineFailure, refusing
from .command import Command

OPEN_FILES = 4  # for each process
LONGEST_LINE = 16 << 20
STDERR_KEPT = 2000
GRACE_SECONDS = 1.0
SHORTEST_PAUSE, LONGEST_PAUSE = 0.0001, 0.01  # seconds to sleep while replies pile up
FEW_REPLIES = 16  # if a pause gathers fewer, the next one is longer
USUAL_PIPE, WIDE_PIPE = 1 << 16, 1 << 18  # bytes. The more replies fit, the longer a pause can be.
WATCHING_SECONDS = 0.0003
# Holds a pipe from bidcheck, which closes even on SIGKILL, and then ends the engine's group.
_WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'


class Silence(EngineFailure):
    """No reply came in time."""


class Ended(EngineFailure):
    """The engine closed its output."""


class Process:
    def __init__(self, command: Command) -> None:
        pipe, argv = subprocess.PIPE, command.argv
        environment = {"PYTHONHASHSEED": "0", **os.environ}  # or sets differ between processes
        if command.python_path:
            paths = filter(None, [*command.python_path, environment.get("PYTHONPATH")])
            environment["PYTHONPATH"] = os.pathsep.join(paths)
        with refusing(f"cannot run {argv[0]}", OSError):
            self._engine = subprocess.Popen(
                argv,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=command.folder,
                env=environment,
                start_new_session=True,
            )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(self._engine.pid)],
            stdin=pipe,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._engine.stdin and self._engine.stdout and self._engine.stderr
        self._stdin, self._stderr = self._engine.stdin, self._engine.stderr.fileno()
        self._open_outputs = [self._engine.stdout.fileno(), self._stderr]
        for descriptor in (self._stdin.fileno(), *self._open_outputs):
            os.set_blocking(descriptor, False)
        self._pipe_size = USUAL_PIPE
        with suppress(AttributeError, OSError):  # only Linux can, and within the user's quota
            self._pipe_size = fcntl.fcntl(self._engine.stdout, fcntl.F_SETPIPE_SZ, WIDE_PIPE)
        self._unsent = bytearray()
        self._partial = bytearray()
        self._replies: deque[bytes] = deque()
        self._stderr_tail = b""
        self._ended = self._killed = False
        self._pause = SHORTEST_PAUSE
        self.last_debug_line = b""

    def send(self, lines: bytes) -> None:
        self._unsent += lines
        self._write()

    def let_replies_gather(self) -> None:
        """To be woken for each reply of a quick engine costs more than to read it."""
        if not self._replies:
            time.sleep(self._pause)
            self._pump(0, self._pipe_size)  # only here: a large buffer slows the read of one reply
            far_from_full = sum(map(len, self._replies)) < self._pipe_size / 4
            few = len(self._replies) < FEW_REPLIES and far_from_full  # a full pipe stops the engine
            self._pause = min(max(self._pause * (2 if few else 0.7), SHORTEST_PAUSE), LONGEST_PAUSE)

    def watch_for_a_reply(self) -> None:
        """A quick engine answers one question in less time than it takes to wake this process."""
        deadline = time.monotonic() + WATCHING_SECONDS
        while not self._replies and time.monotonic() < deadline:
            self._pump(0)

    def receive(self, seconds: float) -> bytes:
        """The next line that starts with `{`."""
        deadline = time.monotonic() + seconds
        while not self._replies:
            if len(self._partial) > LONGEST_LINE:
                raise EngineFailure(f"it wrote a line of over {LONGEST_LINE >> 20} MB")
            left = deadline - time.monotonic()
            if self._ended or (left <= 0 and self._engine.poll() is not None):
                raise Ended(self._how_it_ended())
            if left <= 0:
                raise Silence(f"it gave no reply within {seconds:g} s")
            # A child that left the group keeps the pipes open even after the kill.
            if not self._pump(min(left, GRACE_SECONDS)) and self._killed:
                self._ended = True
        return self._replies.popleft()

    def replies_once_input_closes(self) -> bool:
        """Whether a reply was only waiting in a buffer, which the engine empties as it exits."""
        self._stdin.close()
        try:
            return bool(self.receive(GRACE_SECONDS))
        except EngineFailure:
            return False

    def stderr_tail(self) -> str:
        for _ in range(32):  # what is in the pipe by now, but not a flood
            if not self._pump(0):
                break
        return self._stderr_tail.decode(errors="replace")

    def died_unasked(self) -> Ended | None:
        return Ended(self._how_it_ended()) if not self._killed and self._engine.poll() else None

    def kill(self) -> None:
        """Safe from any thread. Whoever is waiting for a reply sees the engine end."""
        if not self._killed:
            self._killed = True
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._engine.pid, signal.SIGKILL)

    def close(self) -> None:
        """Give the engine a moment to end by itself, then end it with all that it started."""
        try:
            self._stdin.close()
            with suppress(EngineFailure):
                self.receive(GRACE_SECONDS)
        finally:
            self.kill()
            self._watchdog.kill()
            with self._engine, self._watchdog:  # closes their pipes and waits
                self._open_outputs.clear()

    def _pump(self, seconds: float, most_bytes: int = USUAL_PIPE) -> bool:
        """Wait for some pipe to be ready, and read or write it. False if none was in time."""
        poll = select.poll()
        for stream in self._open_outputs:
            poll.register(stream, select.POLLIN)
        if self._unsent and not self._stdin.closed:
            poll.register(self._stdin, select.POLLOUT)
        ready = poll.poll(1000 * seconds)
        for pipe, _ in ready:
            if pipe not in self._open_outputs:
                self._write()
                continue
            data = os.read(pipe, most_bytes)
            if not data:
                self._open_outputs.remove(pipe)
            if pipe == self._stderr:
                self._stderr_tail = (self._stderr_tail + data)[-STDERR_KEPT:]
            else:
                self._ended = not data
                self._take(data or b"\n")
        return bool(ready)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._stdin.fileno(), self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()

    def _take(self, data: bytes) -> None:
        self._partial += data
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            for line in (bytes(line).removeprefix(codecs.BOM_UTF8) for line in lines):
                if line.startswith(b"{"):
                    self._replies.append(line)
                elif line.strip():
                    self.last_debug_line = line

    def _how_it_ended(self) -> str:
        try:
            code = self._engine.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        return f"it exited with status {code}" if code >= 0 else f"it was ended by signal {-code}"
