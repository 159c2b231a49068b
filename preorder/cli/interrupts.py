"""Ending a command on Ctrl-C, even in the middle of compiled code."""

import os
import signal
import threading
import time

_GRACE_SECONDS = 0.5  # in which the command may tidy up and end by itself


def watch_for_interrupts() -> None:
    """Python handles a signal only between bytecodes, and one search can run for minutes.

    Ending the process is as safe as a kill: no output has its name until it is whole.
    """
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)

    def watch() -> None:
        while os.read(reading, 1)[0] != signal.SIGINT:
            pass
        time.sleep(_GRACE_SECONDS)
        os._exit(128 + signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()
