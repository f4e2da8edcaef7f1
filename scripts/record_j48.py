"""Record the trees of Weka's J48 as test fixtures, so that the tests need no Java.

Usage: python scripts/record_j48.py WEKA_JAR
The committed fixtures come from Weka 3.6.14, Debian's package `weka`.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path.insert(0, str(TESTS))
from j48_cases import CASES, load_case  # noqa: E402


def arff(X, y, weights):
    table = X.assign(label=y.astype("category"))
    lines = ["@relation case"]
    for name, column in table.items():
        kind = "{" + ",".join(column.cat.categories) + "}" if column.dtype == "category" else "real"
        lines.append(f"@attribute {name} {kind}")
    rows = table.to_csv(header=False, index=False, na_rep="?").splitlines()
    data = [f"{row},{{{weight}}}" for row, weight in zip(rows, weights, strict=True)]
    return "\n".join([*lines, "@data", *data, ""])


def record(jar, case, folder):
    path = Path(folder, "case.arff")
    path.write_text(arff(*load_case(case)))
    command = ["java", "-cp", jar, "weka.classifiers.trees.J48", "-t", path, "-no-cv"]
    command += ["-U"] if "unpruned" in case else []
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    tree = re.search(r"-{10,}\n(.*?)\n\nNumber of Leaves", output, re.DOTALL)[1].strip()
    right = re.search(r"Correctly Classified Instances\s+(\S+)", output)[1]
    deviation = re.search(r"Mean absolute error\s+(\S+)", output)[1]
    return f"{right} right, mean absolute error {deviation}\n{tree}\n"


if __name__ == "__main__":
    (TESTS / "fixtures/j48").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            (TESTS / f"fixtures/j48/{case}.txt").write_text(record(sys.argv[1], case, folder))
