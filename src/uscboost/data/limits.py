"""The largest tables that are read. docs/your-data.md states them."""

from uscboost.errors import InputError

LIMITS = {
    "bytes": 2 * 1024**3,  # of a file, packed or unpacked
    "columns": 100_000,
    "cells": 250_000_000,
    "categories": 1_000_000,  # in one column
}


def check_limit(subject: str, count: int, unit: str) -> None:
    if count > LIMITS[unit]:
        advice = "Leave it out with --drop." if unit == "categories" else "Use a part of the data."
        raise InputError(f"{subject} has more than {LIMITS[unit]:,} {unit}, the limit. {advice}")


def check_shape(rows: int, columns: int) -> None:
    check_limit("The table", columns, "columns")
    check_limit("The table", rows * columns, "cells")
