#!/usr/bin/env python3
"""Prints cpython-derived.model, given Doc/data/refcounts.dat from CPython's source."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from model_writer import write_model

# In these families, a function that adds a reference stores it in its first argument.
CONTAINERS = ("PyDict_", "PyList_", "PySet_", "PySequence_", "PyMapping_", "PyObject_", "PyFunction_", "PyException_")
RESULTS = {"+1": "returns_owned", "0": "returns_borrowed", "null": "returns_null"}


class Row(NamedTuple):
    type: str
    parameter: str
    change: str

    def is_object(self) -> bool:
        return self.type.replace(" ", "").endswith("Object*")


def read_rows(path: Path) -> dict[str, list[Row]]:
    """Each function's result, then its parameters."""
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            fields = line.split(":")
            if len(fields) < 4:
                raise SystemExit(f"{path}:{number}: expected function:type:parameter:change")
            rows[fields[0]].append(Row(*fields[1:4]))
    return rows


def facts_of(name: str, result: Row, parameters: list[Row]) -> list[str]:
    """A parameter's -1 is left out: it means a theft in some rows, and a removal from a container in others."""
    facts = []
    if result.is_object() and result.change in RESULTS:
        has_lender = result.change == "0" and parameters and parameters[0].is_object()
        facts.append(RESULTS[result.change] + ("(1)" if has_lender else ""))
    holder = ", result" if result.change == "+1" else ", 1" if name.startswith(CONTAINERS) else ""
    for number, parameter in enumerate(parameters, 1):
        if parameter.is_object() and parameter.change == "+1":
            facts.append(f"keeps({number}{holder})")
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="of CPython, for the credit")
    parser.add_argument("refcounts", type=Path)
    arguments = parser.parse_args()
    functions = {name: facts_of(name, rows[0], rows[1:]) for name, rows in read_rows(arguments.refcounts).items()}
    write_model(
        f"Made by derive_cpython.py from the facts in Doc/data/refcounts.dat of CPython {arguments.version}, which Skip "
        "Montanaro began and CPython's developers keep. Make corrections in cpython.model.",
        {},
        {name: " ".join(facts) for name, facts in functions.items() if facts},
    )


if __name__ == "__main__":
    main()
