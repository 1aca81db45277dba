#!/usr/bin/env python3
"""Prints glib-derived.model, given the GIR files of GLib, GObject and GIO.

GIR records who owns what after a call. It does not record whether a callee adds a reference of its own or sinks a
floating one, so those are guessed from names and types, on the side that causes no warning.
"""

import argparse
import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from model_writer import write_model

CORE = "{http://www.gtk.org/introspection/core/1.0}"
C = "{http://www.gtk.org/introspection/c/1.0}"
CALLABLES = {CORE + "function", CORE + "method", CORE + "constructor"}

# Their new values are floating.
FLOATING = {"GVariant", "GClosure", "GParamSpec"}
# Their functions are named like counts, but count something else.
NOT_COUNTED = {"GHook", "GTypeClass"}
COUNTING = {"ref": "retains(1)", "unref": "releases(1)"}
KEEPING_NAME = re.compile(r"_(new|add|append|prepend|insert|set|push|attach|register|export|bind|join|splice)(_|$)")
GLOBAL_NAME = re.compile(r"_(set_default|register|export|own|watch)")


class Slot:
    """A parameter or a result."""

    def __init__(self, element: Element, namespace: str) -> None:
        type_element = next((child for child in element if child.tag in (CORE + "type", CORE + "array")), element)
        name = type_element.get("name", "")
        self.name = name if "." in name else f"{namespace}.{name}"
        self.c_type = re.sub(r"\b(const|volatile)\b|\s", "", type_element.get(C + "type", ""))
        self.is_instance = element.tag == CORE + "instance-parameter"
        self.is_nullable = element.get("nullable") == "1"
        self.is_callback = self.c_type == "GAsyncReadyCallback"
        self.direction = element.get("direction", "in")
        self.transfer = element.get("transfer-ownership")
        self.is_owned = self.transfer in ("full", "container")

    def tracked_type(self, types: dict[str, str]) -> str | None:
        """`types` maps GIR's names, and C's, to C's."""
        if self.c_type in ("gpointer", "gconstpointer"):
            return types.get(self.name)
        stars = "*" if self.direction == "in" else "**"
        return types.get(self.c_type.removesuffix(stars))


class Function:
    def __init__(self, element: Element, namespace: str, types: dict[str, str]) -> None:
        self.name = element.attrib[C + "identifier"]
        self.short_name = element.attrib["name"]
        self.types = types
        self.result = Slot(next(element.iter(CORE + "return-value")), namespace)
        self.parameters = [Slot(parameter, namespace) for parameter in element.findall(CORE + "parameters/*")]
        self.throws = element.get("throws") == "1"
        self.is_constructor = element.tag == CORE + "constructor" or re.search("_new(_|$)", self.name) is not None
        self.result_type = self.result.tracked_type(types)
        self.has_instance = bool(self.parameters and self.parameters[0].tracked_type(types))
        self.is_asynchronous = any(parameter.is_callback for parameter in self.parameters)

    def success(self) -> str | None:
        """How the result shows success, if it does."""
        if self.result.c_type == "gboolean" or (self.throws and self.result.c_type.endswith(("*", "gpointer"))):
            return "nonzero"
        return "nonnegative" if self.throws and self.result.c_type in ("gssize", "gint", "int") else None

    def result_facts(self) -> list[str]:
        if not self.result_type or not self.result.transfer:
            return []
        is_new = self.is_constructor and not self.throws
        if self.result_type == "GParamSpec" and self.result.is_owned and self.name.startswith("g_param_spec_"):
            return ["returns_floating"]
        if self.result.is_owned:
            return ["returns_owned"] + ["never_null"] * (is_new and not self.result.is_nullable)
        if self.result_type in FLOATING and is_new:
            return ["returns_floating"]
        return ["returns_borrowed(1)" if self.has_instance else "returns_borrowed"]

    def holder(self, number: int) -> str:
        if self.is_asynchronous or GLOBAL_NAME.search(self.name):
            return ""
        if self.is_constructor and self.result_type:
            return ", result"
        return ", 1" if self.has_instance and number > 1 else ""

    def input_fact(self, number: int, parameter: Slot, type_name: str) -> str | None:
        if parameter.is_owned:
            return f"consumes({number}{self.holder(number)})"
        if parameter.is_instance and self.is_asynchronous:
            return f"escapes({number})"  # The callback is given it, and often releases it.
        is_subject = parameter.is_instance and not GLOBAL_NAME.search(self.name)
        if type_name in FLOATING and not is_subject and not parameter.c_type.endswith("pointer"):
            return f"sinks({number}{self.holder(number)})"
        is_extra = type_name == "GCancellable" and number > 1
        may_keep = self.is_asynchronous or (KEEPING_NAME.search(self.name) and not self.name.endswith("_finish"))
        if may_keep and not is_subject and not is_extra:
            return f"keeps({number}{self.holder(number)})"
        # With no contract, an untyped argument would escape and a floating one might be sunk.
        return f"borrows({number})" if parameter.c_type.endswith("pointer") or type_name in FLOATING else None

    def output_fact(self, number: int, parameter: Slot) -> str:
        when = "_on_success" if self.success() else ""
        if parameter.is_owned:
            return f"out_owned{when}({number})"
        return f"out_borrowed{when}({number}{', 1' if self.has_instance else ''})"

    def facts(self) -> list[str]:
        if self.has_instance and self.short_name in COUNTING:
            return [COUNTING[self.short_name]]
        facts = self.result_facts()
        for number, parameter in enumerate(self.parameters, 1):
            type_name = parameter.tracked_type(self.types)
            if type_name and parameter.direction == "out":
                facts.append(self.output_fact(number, parameter))
            elif type_name and parameter.direction == "in" and (fact := self.input_fact(number, parameter, type_name)):
                facts.append(fact)
        has_error = self.throws and self.success() and any("_owned" in fact for fact in facts)
        if has_error:
            facts.append(f"out_error({len(self.parameters) + 1})")
        if has_error or any("_on_success" in fact for fact in facts):
            facts.append(f"success({self.success()})")
        return facts


def is_counted(element: Element) -> bool:
    if element.get(C + "type") in NOT_COUNTED:
        return False
    if element.tag in (CORE + "class", CORE + "interface"):
        return True
    names = {child.get("name") for child in element if child.tag in CALLABLES}
    return element.tag == CORE + "record" and {"ref", "unref"} <= names


def is_wanted(element: Element) -> bool:
    """A function that has moved is listed twice, and only GObject calls a marshaller."""
    name = element.get(C + "identifier", "")
    return element.tag in CALLABLES and not element.get("moved-to") and not name.startswith("g_cclosure_marshal_")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="of GLib, for the credit")
    parser.add_argument("gir", type=Path, nargs="+")
    arguments = parser.parse_args()
    namespaces = [next(ElementTree.parse(path).iter(CORE + "namespace")) for path in arguments.gir]

    types: dict[str, str] = {}
    for namespace in namespaces:
        for element in filter(is_counted, namespace):
            c_name = element.attrib[C + "type"]
            types[f"{namespace.get('name')}.{element.get('name')}"] = types[c_name] = c_name
    functions = [
        Function(element, namespace.attrib["name"], types)
        for namespace in namespaces
        for element in filter(is_wanted, namespace.iter())
    ]
    write_model(
        f"Made by derive_glib.py from the transfer annotations that GLib's developers publish in the GIR files of GLib "
        f"{arguments.version}. Make corrections in glib.model.",
        {f"_{name}": "refcounted" for name in types.values()},  # their struct tags
        {function.name: " ".join(facts) for function in functions if (facts := function.facts())},
    )


if __name__ == "__main__":
    main()
