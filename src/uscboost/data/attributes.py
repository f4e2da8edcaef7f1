"""ARFF, and KEEL's dialect of it. Each line is brought to the form that liac-arff knows."""

import re

import arff
import pandas as pd

from uscboost.data.header import RawTable, column_names
from uscboost.data.limits import check_shape
from uscboost.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s}}'\"])%.*")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"({_QUOTED}|[^\s,]*)(?:\s*,\s*|\s+|$)")


def read_attributes(text: str) -> RawTable:
    lines = [_without_comment(line).strip() for line in text.split("\n")]
    names: list[str] = []
    targets: list[str] = []
    for place, line in enumerate(lines):
        keyword, rest = [*line.split(maxsplit=1), "", ""][:2]
        keyword = keyword.lower()
        if keyword == "@data":
            break
        if keyword == "@relation":
            lines[place] = "@relation table"
        elif keyword == "@attribute" and (match := _ATTRIBUTE.match(rest)):
            lines[place] = f"@attribute a{place} {_standard_kind(*match.groups())}"
            names.append(_unquoted(match[1]))
        elif keyword in ("@output", "@outputs"):
            targets = [_unquoted(name) for name in _VALUE.findall(rest) if name]
    else:
        raise InputError(
            "The file has no @data line, so it is neither ARFF nor KEEL. If it is a plain table, "
            "end its name in .csv."
        )
    names = column_names(names)
    check_shape(len(lines) - place - 2, len(names))  # a sparse file is small, and its table is not
    lines[place + 1 :] = [_standard_row(line, len(names)) for line in lines[place + 1 :]]
    try:
        content = arff.load(lines)
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"The file is not valid ARFF or KEEL. {_cause(error)}") from error
    kinds = [kind for _, kind in content["attributes"]]
    nominal = [name for name, kind in zip(names, kinds, strict=True) if isinstance(kind, list)]
    frame = pd.DataFrame(content["data"], columns=names).astype(dict.fromkeys(nominal, "category"))
    return RawTable(frame, tuple(column_names(targets) or names[-1:]))


def _without_comment(line: str) -> str:
    return _COMMENT.sub(r"\1", line) if "%" in line else line


def _unquoted(name: str) -> str:
    return re.sub(r"""\\(['"\\%])""", r"\1", name[1:-1]) if name[0] in "'\"" else name


def _standard_kind(name: str, kind: str) -> str:
    """The library knows no ranges and no dates, and cuts the fraction off an `integer`."""
    if kind.lower() == "relational":
        raise InputError(
            f"The attribute {name} is relational: each of its cells holds a table. Such "
            "multi-instance data is not read. Flatten it to one value a cell."
        )
    if re.match(r"(?i)real|integer|numeric", kind):
        return "real"
    return "string" if kind.lower().startswith("date") else kind.expandtabs(1)


def _standard_row(line: str, width: int) -> str:
    """With commas between its values, and none after the last."""
    if line.endswith("}") and re.search(r".\{\s*[\d.]+\s*\}$", line):
        raise InputError(
            f"The rows have weights, as in {line[-40:]}. A comparison counts every row alike: "
            "remove the weights in braces."
        )
    if line.startswith("{") or not re.search(r"[\s<]|,$", line):
        return line
    values = _VALUE.findall(line)
    if not line.endswith(","):
        values.pop()  # the pattern also matches at the end
    while len(values) > width and not values[-1]:
        values.pop()
    return ",".join("?" if value == "<null>" else value for value in values)


def _cause(error: Exception) -> str:
    """The library fills the line into its message with %, which a value like 5% breaks."""
    return str(getattr(error, "message", error)).replace("%d", str(getattr(error, "line", "?")))
