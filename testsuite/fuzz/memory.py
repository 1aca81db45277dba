"""Storage of every kind, and pointers into it."""

from expressions import address, condition, integer, operand, place, value
from scope import Array, Index, Scope
from tree import Statement


def fill(scope: Scope, name: str, count: int | str, start: int = 0) -> str:
    inner = scope.with_index(Index("e"))
    return f"for (int e = 0; e < {count}; e++) {name}[{f'{start} + ' if start else ''}e] = {value(inner, 1)};"


def initialize(scope: Scope, name: str) -> str:
    size = scope.unit.size
    copy = f"memcpy({name}, {scope.readable().name}, {size} * sizeof(double));"
    clear = f"memset({name}, 0, {size} * sizeof(double));"
    return scope.pick((fill(scope, name, size), fill(scope, name, size), copy, clear))


def use(scope: Scope, *arrays: Array) -> list[Statement]:
    """Statements that work on new arrays, and then let them reach something older."""
    inner = scope.with_arrays(*arrays)
    first, second = (f"{scope.pick(arrays).name}[e]" for _ in range(2))
    term = scope.pick((first, f"{first} * {second}"))
    gather = f"for (int e = 0; e < n; e++) {scope.writable().name}[e] += 0.25 * {term};"
    return inner.block(1, 2) + [Statement(gather)]


def stack_array(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    name, size = scope.fresh("u"), scope.unit.size
    length = scope.pick((size, size, f"{size} + m", f"{size} + {integer(scope)}"))
    if length == size and scope.chance(0.3):
        declaration = f"double {name}[{size}] = {{{operand(scope)}, {operand(scope)}}};"
        return Statement("{", declaration, use(scope, Array(name)), "}")
    return Statement("{", f"double {name}[{length}];", initialize(scope, name), use(scope, Array(name)), "}")


def rows(scope: Scope) -> Statement | None:
    """Two arrays in one object, or behind a table of pointers."""
    if not scope.can_repeat(scope.unit.size):
        return None
    name, size = scope.fresh("u"), scope.unit.size
    first, second = f"{name}[0]", f"{name}[1]"
    declaration, finish = scope.pick(
        (
            (f"double {name}[2][{size}];", ""),
            (f"double {name}[2][{size} + m];", ""),
            (f"double *{name}[2]; for (int e = 0; e < 2; e++) {name}[e] = malloc({size} * sizeof(double));",
             f"free({first}), free({second});"),
        )
    )
    body = use(scope, Array(first), Array(f"{name}[m % 2]"), Array(second))
    return Statement("{", declaration, initialize(scope, first), initialize(scope, second), body, finish, "}")


def heap_array(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    name, size = scope.fresh("h"), scope.unit.size
    start = scope.pick(
        (
            (f"double *{name} = malloc({size} * sizeof(double));", initialize(scope, name)),
            (f"double *{name} = calloc({size} + m, sizeof(double));",),
        )
    )
    body = use(scope, Array(name))
    if scope.chance(0.4):
        grow = f"{name} = realloc({name}, {2 * size} * sizeof(double));"
        body.append(Statement(grow, fill(scope, name, size, size), use(scope, Array(name), Array(f"({name} + 3)"))))
    return Statement("{", *start, body, f"free({name});", "}")


def linked_list(scope: Scope) -> Statement | None:
    if not scope.can_repeat(4):
        return None
    head, inner = scope.fresh("list"), scope.in_loop(4).without_jumps("break", "continue")
    push = ("struct node *node = malloc(sizeof *node);", f"node->value = {value(scope.with_counter('e'))};")
    build = ("for (int e = 0; e < m; e++) {", *push, f"node->next = {head};", f"{head} = node;", "}")
    pop = (f"struct node *next = {head}->next;", f"free({head});", f"{head} = next;")
    body = inner.with_scalars(f"{head}->value").block()
    return Statement("{", f"struct node *{head} = NULL;", *build, f"while ({head}) {{", body, *pop, "}", "}")


def alias(scope: Scope) -> Statement:
    name = scope.fresh("p")
    is_writable = scope.chance(0.6)
    first, second = (scope.writable() if is_writable else scope.pick(scope.arrays) for _ in range(2))
    shifted = f"{first.name} + {scope.pick(('1', '2', 'm', 'n'))}" if first.is_square else first.name
    target = scope.pick((shifted, f"{condition(scope)} ? {shifted} : {second.name}"))
    declaration = f"{'' if is_writable else 'const '}double *{name} = {target};"
    return Statement("{", declaration, scope.with_arrays(Array(name, is_writable)).block(), "}")


def scalar_pointer(scope: Scope) -> Statement:
    name = scope.fresh("p")
    declaration = f"double *{name} = {condition(scope)} ? {address(scope)} : {address(scope)};"
    return Statement("{", declaration, scope.with_scalars(f"(*{name})").block(), "}")


def block_operation(scope: Scope) -> Statement:
    target, source, size = scope.writable().name, scope.readable().name, scope.unit.size
    count = f"{scope.pick(('n / 2', 'm', '1', '3', str(size - 2)))} * sizeof(double)"
    if scope.chance(0.25):
        return Statement(f"memset({target} + {scope.between(0, 2)}, 0, {count});")
    return Statement(f"memmove({target} + {scope.between(0, 2)}, {source} + {scope.between(0, 2)}, {count});")


def sort(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size * 4):
        return None
    return Statement(f"qsort({scope.writable().name}, {scope.pick(('n', 'm', '5'))}, sizeof(double), compare_doubles);")


def structs(scope: Scope) -> Statement:
    first, second = scope.fresh("s"), scope.fresh("s")
    declarations = (
        f"struct pair {first} = {{{value(scope, 1)}, m, {{{operand(scope)}, {operand(scope)}}}}};",
        f"struct pair {second} = {first};",
    )
    inner = scope.with_scalars(f"{first}.head", f"{second}.tail[m % 2]", f"{first}.tail[1]", f"{second}.head")
    copy = scope.pick((f"{first} = {second};", f"memcpy(&{second}, &{first}, sizeof {first});"))
    copies = [Statement(f"if ({condition(inner)}) {copy}")]
    finish = f"{place(scope)} += 0.25 * {first}.head * {second}.tail[{first}.count % 2];"
    return Statement("{", *declarations, inner.block(), copies, inner.block(), finish, "}")


def view(scope: Scope) -> Statement:
    name = scope.fresh("s")
    declaration = f"struct view {name} = {{{scope.writable().name}, {operand(scope)}}};"
    inner = scope.with_scalars(f"{name}.scale").with_arrays(Array(f"{name}.data"))
    retarget = Statement(f"if ({condition(scope)}) {name}.data = {scope.writable().name};")
    return Statement("{", declaration, inner.block(0, 2), [retarget], inner.block(), "}")


def tagged_union(scope: Scope) -> Statement:
    name = scope.fresh("s")
    number, whole, pointer = (f"{name}.as.{member}" for member in ("number", "whole", "pointer"))
    return Statement(
        "{",
        f"struct tagged {name};",
        f"if ({condition(scope)}) {name}.tag = 0, {number} = {value(scope, 1)};",
        f"else if ({condition(scope)}) {name}.tag = 1, {whole} = {integer(scope)};",
        f"else {name}.tag = 2, {pointer} = {scope.writable().name};",
        scope.block(0, 1),
        f"if ({name}.tag == 0) {{",
        scope.with_scalars(number).block(1, 2),
        f"}} else if ({name}.tag == 1) {{",
        [Statement(f"{place(scope)} *= 1.0 / (1 + {whole});")],
        "} else {",
        scope.with_arrays(Array(pointer)).block(1, 2),
        "}",
        "}",
    )
