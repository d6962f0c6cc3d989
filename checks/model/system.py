"""What Windows does differently: trees of processes, pipes, files and the console."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

IS_WINDOWS = sys.platform == "win32"
Output = TypeVar("Output")


def one_spelling(path: Path) -> str:
    """The same text for every way to name a file, even one that does not exist yet.

    Windows and macOS ignore the case of letters, and Windows also ignores a dot at the end.
    """
    whole = os.path.abspath(os.path.realpath(path))  # noqa: PTH100
    return whole.lower() if sys.platform in ("win32", "darwin") else whole


if sys.platform == "win32":
    import ctypes
    import re
    import time
    import weakref
    from concurrent.futures import ThreadPoolExecutor

    import colorama  # pyright: ignore[reportMissingModuleSource]

    _kernel, _nt = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
    # Two records of a job, as 32-bit words: its limits, whose fifth word is the flags, and its
    # accounts, whose eleventh counts the processes that still run.
    _LIMITS, _Limits = 9, ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28)
    _ACCOUNTS, _Accounts = 1, ctypes.c_uint32 * 12
    _KILL_ON_CLOSE, _NO_CRASH_DIALOG, _SUSPENDED = 0x2000, 0x400, 0x4
    _PROGRAMS = (".com", ".exe", ".bat", ".cmd")
    _TRIES, _PAUSE = 300, 0.01  # for three seconds

    class ProcessTree:
        """A process and all that it starts. Ctrl-C does not reach them, and they end with us.

        They form a job, which Windows ends when our handle to it closes.
        """

        def __init__(self, argv: Sequence[str], cwd: Path | None = None, **options: Any) -> None:
            self._job = _checked(_kernel.CreateJobObjectW(None, None))
            weakref.finalize(self, _kernel.CloseHandle, self._job)
            limits = _Limits(0, 0, 0, 0, _KILL_ON_CLOSE | _NO_CRASH_DIALOG)
            _checked(_kernel.SetInformationJobObject(self._job, _LIMITS, limits, 4 * len(limits)))
            options |= _call([_program(argv[0], cwd or Path.cwd()), *argv[1:]]) | {"cwd": cwd}
            with ThreadPoolExecutor(1) as thread:  # Ctrl-C cannot stop a thread halfway
                self.root = thread.submit(self._start, options).result()

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def close(self) -> None:
            """Kill, and wait: no folder can be removed while one of them is still in it."""
            self.kill()
            self.root.wait()
            for _ in range(_TRIES):
                accounts = _Accounts()
                _kernel.QueryInformationJobObject(self._job, _ACCOUNTS, accounts, 48, None)
                if not accounts[10]:
                    break
                time.sleep(_PAUSE)

        def _start(self, options: dict[str, Any]) -> subprocess.Popen[Any]:
            """Suspended at first, so that it starts nothing before it is in the job."""
            flags = _SUSPENDED | subprocess.CREATE_NO_WINDOW
            root: subprocess.Popen[Any] = subprocess.Popen(creationflags=flags, **options)
            handle = vars(root)["_handle"]
            try:
                _checked(_kernel.AssignProcessToJobObject(self._job, handle))
                _checked(not _nt.NtResumeProcess(handle))
            except OSError:
                root.kill()
                raise
            return root

    def _checked(result: int) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    def _program(name: str, folder: Path) -> str:
        """The file that cmd would run for that name, if it were typed in the engine's folder.

        Left to itself, Windows would look in bidcheck's folder, and only for an .exe file.
        """
        homes = [folder] if Path(name).name != name else [folder, *os.get_exec_path()]
        names = [name] if name.lower().endswith(_PROGRAMS) else [name + end for end in _PROGRAMS]
        for path in filter(os.path.isfile, (Path(home, one) for home in homes for one in names)):
            return str(path)
        raise FileNotFoundError("there is no such program (.exe, .bat or .cmd)")

    def _call(argv: list[str]) -> dict[str, Any]:
        """The arguments for Popen.

        A batch file runs in cmd, so its words are quoted: a bare `&` would start another command.
        """
        if not argv[0].lower().endswith((".bat", ".cmd")):
            return {"args": argv}
        if re.search(r'["\n]|%.*%', " ".join(argv)):
            raise OSError("a batch file cannot be given a double quote, a line end or two % signs")
        words = (word if re.fullmatch(r"[\w=:./\\-]+", word) else f'"{word}"' for word in argv[1:])
        return {"args": " ".join([f'"{argv[0]}"', *words]), "shell": True}

    def set_pipe_size(pipe: IO[bytes], size: int) -> None:
        pass

    def most_open_files() -> int:
        return -1  # there is no limit to look up

    def once_it_is_free(use_a_file: Callable[[], Output]) -> Output:
        """Windows refuses to replace a file that is being read, and to read one being replaced."""
        for _ in range(_TRIES):
            with suppress(PermissionError):
                return use_a_file()
            time.sleep(_PAUSE)
        return use_a_file()

    def allow_colour() -> None:
        """The older console prints colour codes as text until colours are switched on."""
        colorama.just_fix_windows_console()

else:
    import fcntl
    import signal

    # Holds a pipe from bidcheck, which closes even on SIGKILL, and then ends the group.
    _WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'

    class ProcessTree:
        """A process and all that it starts. Ctrl-C does not reach them, and they end with us.

        They form a process group, which a watchdog ends if we cannot.
        """

        def __init__(self, argv: Sequence[str], cwd: Path | None = None, **options: Any) -> None:
            self._killed = False
            self.root: subprocess.Popen[Any] = subprocess.Popen(
                argv, cwd=cwd, start_new_session=True, **options
            )
            try:
                self._watchdog = subprocess.Popen(
                    ["/bin/sh", "-c", _WATCHDOG, str(self.root.pid)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            except BaseException:
                self.kill()
                raise

        def kill(self) -> None:
            if not self._killed:  # only once: later, an unrelated group may have its id
                self._killed = True
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.root.pid, signal.SIGKILL)

        def close(self) -> None:
            """Kill, and wait."""
            self.kill()
            with self._watchdog:
                self._watchdog.kill()
            self.root.wait()

    def set_pipe_size(pipe: IO[bytes], size: int) -> None:
        with suppress(AttributeError, OSError):  # only Linux can, and within the user's quota
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)

    def most_open_files() -> int:
        """Negative if there is no limit."""
        return os.sysconf("SC_OPEN_MAX")

    def once_it_is_free(use_a_file: Callable[[], Output]) -> Output:
        return use_a_file()

    def allow_colour() -> None:
        pass
