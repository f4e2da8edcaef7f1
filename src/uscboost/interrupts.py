"""Make Ctrl-C count. numba, imports and some estimators turn it into another error, or drop it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interruptible(on_press: Callable[[], None] = lambda: None) -> Iterator[None]:
    """If Ctrl-C is pressed inside, the block ends in KeyboardInterrupt, however it would have."""
    earlier, pressed = signal.getsignal(signal.SIGINT), []
    if not callable(earlier) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(*arguments: object) -> None:
        try:
            earlier(*arguments)  # type: ignore[arg-type]
        except KeyboardInterrupt as interrupt:  # a caller's own handler may choose not to raise it
            pressed.append(interrupt)
            on_press()
            raise

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
        if pressed:
            raise pressed[0]
