"""Leaving the processor and the disk to other programs."""

import ctypes
import os
import sys
from functools import cache

_MORE_NICENESS = 5  # a tenth of a contested core, so that the work still ends on a busy computer
_IDLE_PRIORITY_CLASS, _THREAD_MODE_BACKGROUND_BEGIN = 0x40, 0x10000
_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_THROTTLE = 0, 0, 3


@cache
def yield_to_others() -> None:
    """For a worker process, which cannot take it back. Linux ranks its reads by its niceness."""
    if sys.platform == "win32":
        system = ctypes.WinDLL("kernel32")
        system.GetCurrentProcess.restype = system.GetCurrentThread.restype = ctypes.c_void_p
        system.SetPriorityClass(ctypes.c_void_p(system.GetCurrentProcess()), _IDLE_PRIORITY_CLASS)
        # This lowers the disk's priority. The same mode for a process caps its memory at 32 MB.
        thread = ctypes.c_void_p(system.GetCurrentThread())
        system.SetThreadPriority(thread, _THREAD_MODE_BACKGROUND_BEGIN)
    else:
        os.nice(_MORE_NICENESS)
    if sys.platform == "darwin":
        ctypes.CDLL(None).setiopolicy_np(_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_THROTTLE)
