"""Floats that move unchanged through integers, unions and bytes."""

from expressions import address, condition, place, value
from scope import Scope
from tree import Statement

CARRIERS = (("double", "uint64_t"), ("double", "long"), ("float", "uint32_t"))


def through_integer(scope: Scope) -> Statement:
    kind, word = scope.pick(CARRIERS if scope.unit.has_floats else CARRIERS[:-1])
    first, second, choice = value(scope, 1), value(scope, 1), condition(scope)
    name = scope.fresh("bits")
    if scope.chance(0.5):
        start = (f"union {{ {kind} number; {word} word; }} in = {{{first}}}, other = {{{second}}}, out;",)
        take, put = ("in.word", "other.word"), (f"out.word = {name};", f"{kind} moved = out.number;")
        declare = f"{word} {name} = {scope.pick((take[0], f'{choice} ? {take[0]} : {take[1]}'))};"
    else:
        start = (f"{kind} in = {first};",)
        declare = f"{word} {name}; memcpy(&{name}, &in, sizeof in);"
        put = (f"{kind} moved;", f"memcpy(&moved, &{name}, sizeof moved);")
    return Statement("{", *start, declare, scope.block(0, 1), *put, f"{place(scope)} = moved;", "}")


def generic_swap(scope: Scope) -> Statement:
    """A helper that knows nothing of the type that it exchanges."""
    name = scope.fresh_global("swap")
    body = scope.pick(
        (
            "uint64_t p, q; memcpy(&p, left, 8), memcpy(&q, right, 8); memcpy(left, &q, 8), memcpy(right, &p, 8);",
            "char held[16]; memcpy(held, left, size), memmove(left, right, size), memcpy(right, held, size);",
            "for (char *p = left, *q = right; size--; p++, q++) { char held = *p; *p = *q; *q = held; }",
        )
    )
    scope.define(f"void {name}(void *left, void *right, size_t size)", body)
    return Statement(f"{name}({address(scope)}, {address(scope)}, sizeof(double));")


def integer_buffer(scope: Scope) -> Statement | None:
    """An array that is saved as words, and restored in another order."""
    size = scope.unit.size
    if not scope.can_repeat(size):
        return None
    name, source = scope.fresh("words"), scope.readable().name
    save = scope.pick(
        (
            f"memcpy({name}, {source}, sizeof {name});",
            f"for (int e = 0; e < {size}; e++) memcpy(&{name}[e], &{source}[e], sizeof(double));",
        )
    )
    word = f"{name}[{scope.pick(('e', 'n - 1 - e', 'e / 2'))}]"
    target = scope.writable().name
    restore = f"for (int e = 0; e < n; e++) {{ uint64_t word = {word}; memcpy(&{target}[e], &word, 8); }}"
    return Statement("{", f"uint64_t {name}[{size}];", save, scope.block(0, 2), restore, "}")
