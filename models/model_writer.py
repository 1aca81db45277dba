"""Writes a derived model, with one entry for all the names that have the same facts."""

import textwrap
from collections import defaultdict


def entries(subject: str, facts_by_name: dict[str, str]) -> str:
    names_by_facts: defaultdict[str, list[str]] = defaultdict(list)
    for name, facts in sorted(facts_by_name.items()):
        names_by_facts[facts].append(name)
    return "".join(
        textwrap.fill(f"{subject} {facts}".strip() + ": " + " ".join(names), 120, subsequent_indent="  ") + "\n"
        for facts, names in sorted(names_by_facts.items())
    )


def write_model(credit: str, types: dict[str, str], functions: dict[str, str]) -> None:
    print(textwrap.fill(credit, 120, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False))
    print("autodiff-model 1\n")
    print(entries("type", types) + entries("function", functions), end="")
