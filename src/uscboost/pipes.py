"""Let work outlast whoever reads its output, such as `head` or a pager that is closed."""

import io
import sys
from typing import Any


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def outlast_readers() -> None:
    """Drop what nobody reads any more. It would end a run early, or fail a fit that prints."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream and stream is getattr(sys, f"__{name}__") and not stream.isatty():
            stream.flush()
            pipe = _Pipe(stream.fileno(), "w", closefd=False)
            text = io.TextIOWrapper(pipe, stream.encoding, stream.errors, write_through=True)
            setattr(sys, name, text)
