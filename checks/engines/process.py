"""An engine in a process of its own.

A pipe can block for ever, so each has a thread of its own, and the caller waits only on a queue.
"""

import codecs
import os
import subprocess
import time
from contextlib import suppress
from io import BufferedReader, BufferedWriter
from queue import SimpleQueue
from sys import getsizeof
from threading import Thread

from ..model.errors import EngineFailure, refusing
from ..model.system import ProcessTree, set_pipe_size
from ..model.threads import LONGEST_WAIT, next_in
from .command import Command
from .connection import END, GRACE_SECONDS, Connection, Ended, Silence

OPEN_FILES = 4  # for each process
LONGEST_LINE = 16 << 20
STDERR_KEPT = 2000
WIDE_PIPE = 1 << 18  # bytes. A quick engine need not wait while its replies are judged.
MOST_UNREAD = 16 << 20  # bytes. An engine that writes replies unasked must not fill the memory.


class Process(Connection):
    def __init__(self, command: Command) -> None:
        environment = {"PYTHONHASHSEED": "0", **os.environ}  # or sets differ between processes
        if command.python_path:
            paths = filter(None, [*command.python_path, environment.get("PYTHONPATH")])
            environment["PYTHONPATH"] = os.pathsep.join(paths)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with refusing(f"cannot run {command.argv[0]}", OSError):
            self._tree = ProcessTree(
                command.argv, command.folder, env=environment, bufsize=WIDE_PIPE, **pipes
            )
        self._engine = engine = self._tree.root
        assert engine.stdout
        set_pipe_size(engine.stdout, WIDE_PIPE)
        self._requests, self._replies = SimpleQueue[bytes](), SimpleQueue[bytes]()
        self._killed_at: float | None = None
        self._threads = [
            Thread(target=self._write_requests, args=[engine.stdin], daemon=True),
            Thread(target=self._read_replies, args=[engine.stdout], daemon=True),
            Thread(target=self._read_errors, args=[engine.stderr], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, lines: bytes) -> None:
        self._requests.put(lines)

    def receive(self, seconds: float) -> bytes:
        """The next line that starts with `{`."""
        line = next_in(self._replies, seconds, self._is_given_up)
        if line is None and self._engine.poll() is None:
            raise Silence.after(seconds)
        if not line:
            self._replies.put(END)  # for the next call too
            raise Ended(self._how_it_ended())
        if len(line) > LONGEST_LINE:
            raise EngineFailure(f"it wrote a line of over {LONGEST_LINE >> 20} MB")
        return line

    def replies_once_input_closes(self) -> bool:
        self._requests.put(END)
        try:
            return bool(self.receive(GRACE_SECONDS))
        except EngineFailure:
            return False

    def died_unasked(self) -> Ended | None:
        died = self._killed_at is None and self._engine.poll()
        return Ended(self._how_it_ended()) if died else None

    def kill(self) -> None:
        if self._killed_at is None:
            self._killed_at = time.monotonic()
            self._tree.kill()

    def close(self) -> None:
        """All that it started ends too."""
        try:
            self.replies_once_input_closes()
        finally:
            self.kill()
            self._tree.close()
        deadline = time.monotonic() + GRACE_SECONDS
        for thread in self._threads:
            thread.join(deadline - time.monotonic())

    def _is_given_up(self) -> bool:
        """A child that left the tree outlives the kill, and can keep the pipes open."""
        return self._killed_at is not None and time.monotonic() > self._killed_at + GRACE_SECONDS

    def _write_requests(self, pipe: BufferedWriter) -> None:
        with suppress(OSError), pipe:  # if the engine has gone, `receive` says so
            for lines in iter(self._requests.get, END):
                pipe.write(lines)
                pipe.flush()

    def _read_replies(self, pipe: BufferedReader) -> None:
        with pipe:
            while not self._is_given_up() and (line := pipe.readline(LONGEST_LINE + 1)):
                if self._killed_at is not None:
                    continue  # keep reading, or a dying engine could report a broken pipe
                text = line.removeprefix(codecs.BOM_UTF8)
                if len(line) > LONGEST_LINE:
                    self._pass_on(line)
                elif text.startswith(b"{"):
                    self._pass_on(text.removesuffix(b"\n"))
                elif text.strip():
                    self.last_debug_line = text.rstrip()
        self._replies.put(END)

    def _pass_on(self, line: bytes) -> None:
        """Queue the line, and wait while the queue is full. This line's size stands for all."""
        self._replies.put(line)
        while self._replies.qsize() * getsizeof(line) > MOST_UNREAD and self._killed_at is None:
            time.sleep(LONGEST_WAIT)

    def _read_errors(self, pipe: BufferedReader) -> None:
        with pipe:
            while not self._is_given_up() and (data := pipe.read1(1 << 16)):
                self.stderr_tail = (self.stderr_tail + data)[-STDERR_KEPT:]

    def _how_it_ended(self) -> str:
        try:
            code = self._engine.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        if code < 0:
            return f"it was ended by signal {-code}"
        # Windows tells of a crash by a status such as 0xC0000005, which people know in that form.
        return f"it exited with status {code if code < 1 << 16 else f'0x{code:X}'}"
