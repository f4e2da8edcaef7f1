"""Make Ctrl-C count. numba, imports and some estimators turn it into another error, or drop it."""

import signal
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 2.0  # seconds, after which a press that has ended nothing is repeated


@contextmanager
def interruptible() -> Iterator[None]:
    """If Ctrl-C is pressed inside, the block ends in KeyboardInterrupt, however it would have."""
    earlier, pressed, reminders = signal.getsignal(signal.SIGINT), [], []
    if not callable(earlier) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(*arguments: object) -> None:
        try:
            earlier(*arguments)  # type: ignore[arg-type]
        except KeyboardInterrupt as interrupt:  # a caller's own handler may choose not to raise it
            pressed.append(interrupt)
            reminders.append(threading.Timer(_PATIENCE, interrupt_main))
            reminders[-1].start()
            raise

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
        for reminder in reminders:
            reminder.cancel()
        if pressed:
            raise pressed[0]
