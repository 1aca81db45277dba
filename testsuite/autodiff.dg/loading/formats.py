#!/usr/bin/env python3
"""Check that a compile gives the same diagnostics in a machine-readable format as in text.

Usage: formats.py json|sarif COMMAND...

It prints the kind of each diagnostic and fix-it that the two agree on, or fails and prints how they differ.
"""

import codecs
import difflib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

TEXT_DIAGNOSTIC = re.compile(r".*?:(\d+):(\d+): (error|warning|note): (.*)")
TEXT_EVENT = re.compile(r".*?:(\d+):(\d+): note: \(\d+\) (.*)")
TEXT_FIX = re.compile(r'fix-it:".*?":\{(\d+):(\d+)-\d+:\d+\}:"(.*)"')


class Item(NamedTuple):
    kind: str  # error, warning, note, fix-it, or event on a path
    line: int
    column: int
    text: str


def read_text(printed: str) -> Iterator[Item]:
    for line in printed.splitlines():
        if match := TEXT_FIX.fullmatch(line):
            yield Item("fix-it", int(match[1]), int(match[2]), codecs.decode(match[3], "unicode_escape"))
        elif match := TEXT_EVENT.fullmatch(line):
            yield Item("event", int(match[1]), int(match[2]), match[3])
        elif match := TEXT_DIAGNOSTIC.fullmatch(line):
            yield Item(match[3], int(match[1]), int(match[2]), match[4])


def json_items(diagnostic: dict[str, Any]) -> Iterator[Item]:
    caret = diagnostic["locations"][0]["caret"]
    yield Item(diagnostic["kind"], caret["line"], caret["column"], diagnostic["message"])
    for fix in diagnostic.get("fixits", []):
        yield Item("fix-it", fix["start"]["line"], fix["start"]["column"], fix["string"])
    for event in diagnostic.get("path", []):
        yield Item("event", event["location"]["line"], event["location"]["column"], event["description"])
    for child in diagnostic.get("children", []):
        yield from json_items(child)


def read_json(document: list[dict[str, Any]]) -> Iterator[Item]:
    for diagnostic in document:
        if diagnostic["kind"] == "note":
            sys.exit(f"a note belongs to no error or warning: {diagnostic['message']}")
        yield from json_items(diagnostic)


def sarif_item(kind: str, location: dict[str, Any], message: dict[str, str]) -> Item:
    text = re.sub(r"\\([][\\])", r"\1", message["text"]).replace("{{", "{").replace("}}", "}")
    return Item(kind, location["physicalLocation"]["region"]["startLine"], 0, text)


def read_sarif(document: dict[str, Any]) -> Iterator[Item]:
    for result in document["runs"][0]["results"]:
        if result["level"] == "note":
            sys.exit(f"a note belongs to no error or warning: {result['message']['text']}")
        yield sarif_item(result["level"], result["locations"][0], result["message"])
        for fix in result.get("fixes", []):
            for change in fix["artifactChanges"][0]["replacements"]:
                yield Item("fix-it", change["deletedRegion"]["startLine"], 0, change["insertedContent"]["text"])
        for flow in result.get("codeFlows", []):
            for event in flow["threadFlows"][0]["locations"]:
                yield sarif_item("event", event["location"], event["location"]["message"])
        # The locations with no message are the places of an `#include`.
        for related in result.get("relatedLocations", []):
            if "message" in related:
                yield sarif_item("note", related, related["message"])


def compile_with(command: list[str], *flags: str) -> str:
    return subprocess.run([*command, *flags], capture_output=True, text=True, check=False).stderr


def parse(printed: str) -> Any:
    """GCC prints a line of plain text beside the document under -Werror."""
    return json.loads(re.sub(r"cc1: (all|some) warnings being treated as errors\n", "", printed))


def main() -> int:
    format_, *command = sys.argv[1:]
    command += ["-fno-diagnostics-show-option", "-fdiagnostics-column-unit=byte"]
    wanted = list(read_text(compile_with(command, "-fdiagnostics-plain-output", "-fdiagnostics-parseable-fixits")))
    if format_ == "json":
        found = list(read_json(parse(compile_with(command, "-fdiagnostics-format=json"))))
    else:
        found = list(read_sarif(parse(compile_with(command, "-fdiagnostics-format=sarif-stderr"))))
        wanted = [item._replace(column=0) for item in wanted]  # SARIF gives the start of a range, not its caret
    if found != wanted:
        lines = difflib.unified_diff(list(map(str, wanted)), list(map(str, found)), "text", format_, lineterm="")
        sys.exit("\n".join(lines))
    print(*(item.kind for item in found))
    return 0


if __name__ == "__main__":
    sys.exit(main())
