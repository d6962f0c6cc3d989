"""All that differs between Windows and other systems in running programs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

IS_WINDOWS = sys.platform == "win32"

if sys.platform == "win32":
    import ctypes
    import weakref

    import colorama  # pyright: ignore[reportMissingModuleSource]

    _kernel, _nt = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
    # A job's limits are a record of 144 bytes (112 on 32 bits), whose fifth word is the flags.
    _Limits = ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28)
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _NO_CRASH_DIALOG, _SUSPENDED = 9, 0x2000, 0x400, 0x4
    _PROGRAMS = (".com", ".exe", ".bat", ".cmd")

    class ProcessTree:
        """A process and all that it starts. Ctrl-C does not reach them, and they end with us.

        They form a job, which Windows ends when our handle to it closes.
        """

        def __init__(self, argv: Sequence[str], cwd: Path | None = None, **options: Any) -> None:
            self.root: subprocess.Popen[Any] = subprocess.Popen(
                [_program(argv[0], cwd or Path.cwd()), *argv[1:]],
                cwd=cwd,
                # Suspended, so that it starts nothing before it is in the job.
                creationflags=_SUSPENDED | subprocess.CREATE_NO_WINDOW,
                **options,
            )
            root, self._job = vars(self.root)["_handle"], _kernel.CreateJobObjectW(None, None)
            weakref.finalize(self, _kernel.CloseHandle, self._job)
            limits = _Limits(0, 0, 0, 0, _KILL_ON_CLOSE | _NO_CRASH_DIALOG)
            size = ctypes.sizeof(limits)
            if not (
                _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size)
                and _kernel.AssignProcessToJobObject(self._job, root)
            ):
                self.root.kill()
                raise ctypes.WinError(ctypes.get_last_error())
            _nt.NtResumeProcess(root)

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def wait(self) -> None:
            """Call it once, after `kill`."""
            self.root.wait()

    def _program(name: str, folder: Path) -> Path:
        """As cmd finds it from that folder. Windows itself would look from ours, and for .exe."""
        homes = [folder] if Path(name).name != name else [folder, *os.get_exec_path()]
        names = [name] if name.lower().endswith(_PROGRAMS) else [name + end for end in _PROGRAMS]
        for path in filter(os.path.isfile, (Path(home, one) for home in homes for one in names)):
            return path
        raise FileNotFoundError("there is no such program (.exe, .bat or .cmd)")

    def widen(pipe: IO[bytes], size: int) -> None:
        pass

    def most_open_files() -> int:
        return 8192  # the C library's limit

    def allow_colour() -> None:
        """The older console of Windows shows the codes for colour as text, unless it is told."""
        colorama.just_fix_windows_console()

else:
    import fcntl
    import signal
    from contextlib import suppress

    # Holds a pipe from bidcheck, which closes even on SIGKILL, and then ends the group.
    _WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'

    class ProcessTree:
        """A process and all that it starts. Ctrl-C does not reach them, and they end with us.

        They form a process group, which a watchdog ends if we cannot.
        """

        def __init__(self, argv: Sequence[str], cwd: Path | None = None, **options: Any) -> None:
            self.root: subprocess.Popen[Any] = subprocess.Popen(
                argv, cwd=cwd, start_new_session=True, **options
            )
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, str(self.root.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.root.pid, signal.SIGKILL)

        def wait(self) -> None:
            """Call it once, after `kill`."""
            self.root.wait()
            self._watchdog.kill()
            self._watchdog.communicate()

    def widen(pipe: IO[bytes], size: int) -> None:
        with suppress(AttributeError, OSError):  # only Linux can, and within the user's quota
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)

    def most_open_files() -> int:
        return os.sysconf("SC_OPEN_MAX")  # negative if there is no limit

    def allow_colour() -> None:
        pass
