"""ARFF, and KEEL's dialect of it."""

import re

import arff
import pandas as pd

from uscboost.data.header import RawTable, column_names
from uscboost.data.limits import check_shape
from uscboost.errors import InputError

_DATA = re.compile(r"^[ \t]*@data\b", re.I | re.M)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)$""", re.I | re.M
)
_ROLES = re.compile(r"^[ \t]*@(input|output)s?\b(.*)$", re.I | re.M)  # KEEL's


def read_attributes(text: str) -> RawTable:
    if not (data := _DATA.search(text)):
        raise InputError(
            "The file has no @data line, so it is neither ARFF nor KEEL. If it is a plain table, "
            "end its name in .csv."
        )
    header, body = text[: data.start()], text[data.end() :]
    roles = {role.lower(): names.strip() for role, names in _ROLES.findall(header)}
    header, n_columns = _ATTRIBUTE.subn(_standard_attribute, _ROLES.sub("", header))
    header = re.sub(r"(?im)^[ \t]*@relation\b.*$", "@relation table", header)
    check_shape(body.count("\n"), n_columns)  # a sparse file is small, and its table is not
    try:
        content = arff.loads(f"{header}@data{body.replace('<null>', '?')}")
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"The file is not valid ARFF or KEEL. {_cause(error)}") from error
    names = column_names(name for name, _ in content["attributes"])
    kinds = [kind for _, kind in content["attributes"]]
    nominal = [name for name, kind in zip(names, kinds, strict=True) if isinstance(kind, list)]
    frame = pd.DataFrame(content["data"], columns=names).astype(dict.fromkeys(nominal, "category"))
    return RawTable(frame, roles.get("output") or names[-1])


def _standard_attribute(match: re.Match[str]) -> str:
    """The library knows no ranges and no dates, and cuts the fraction off an `integer`."""
    name, kind = match.groups()
    if re.match(r"(?i)real|integer|numeric", kind):
        kind = "real"
    elif kind.lower().startswith("date"):
        kind = "string"
    return f"@attribute {name} {kind.strip()}"


def _cause(error: Exception) -> str:
    """The library fills the line into its message with %, which a value like 5% breaks."""
    return str(getattr(error, "message", error)).replace("%d", str(getattr(error, "line", "?")))
