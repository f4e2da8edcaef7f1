"""The array type that annotations use."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
