"""What Windows needs for things that other systems do by themselves. Elsewhere it is empty."""

import sys

if sys.platform == "win32":
    import ctypes
    import subprocess
    import weakref
    from ctypes import c_size_t, c_uint32, c_uint64, c_void_p
    from functools import cache

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p
    _EXTENDED_LIMITS, _PROCESS_MEMORY, _KILL_ON_CLOSE = 9, 0x100, 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x101

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits."""

        _fields_ = (
            ("times", c_uint64 * 2),
            ("flags", c_uint32),
            ("others", c_uint64 * 11),
            ("process_memory", c_size_t),
            ("job_memory_and_peaks", c_size_t * 3),
        )

    class Family:
        """A process and all that it starts. They end with this one, even if it is killed."""

        def __init__(self, pid: int) -> None:
            job = _job(_Limits(flags=_KILL_ON_CLOSE))
            _join(job, pid)
            self.end = weakref.finalize(self, _kernel.CloseHandle, job)
            self.end.atexit = False

    def limit_memory(pid: int, most_bytes: int) -> None:
        _join(_job(_Limits(flags=_PROCESS_MEMORY, process_memory=most_bytes)), pid)

    @cache
    def have_a_console() -> None:
        """A hidden one, if there is none. Or each program that a library starts shows its own."""
        if not _kernel.GetConsoleCP():
            with subprocess.Popen(
                "echo ready & pause",
                shell=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                creationflags=subprocess.CREATE_NO_WINDOW,
            ) as lender:
                if lender.stdout and lender.stdout.readline():
                    _kernel.FreeConsole()
                    _kernel.AttachConsole(lender.pid)
                lender.kill()

    def _job(limits: _Limits) -> c_void_p:
        job = c_void_p(_kernel.CreateJobObjectW(None, None))
        _kernel.SetInformationJobObject(
            job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        return job

    def _join(job: c_void_p, pid: int) -> None:
        process = c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        _kernel.AssignProcessToJobObject(job, process)
        _kernel.CloseHandle(process)
