"""Allocators of the program's own, scratch that outlives the call, and data that is not a plain array."""

from expressions import address, condition, operand, place, value
from loops import sweep
from memory import initialize, use
from scope import Array, Index, Scope, View
from tree import Statement


def at_each(scope: Scope, depth: int = 1) -> str:
    return value(scope.with_index(Index("e")), depth)


def work_on(scope: Scope, *views: View) -> list[Statement]:
    """Statements that use the views, and then let them reach an array."""
    inner = scope.with_views(*views)
    first, second = (scope.pick(views).form.format("e") for _ in range(2))
    gather = f"for (int e = 0; e < n; e++) {scope.writable().name}[e] += 0.25 * {first} * {second};"
    return [sweep(inner, Scope.block), *inner.block(0, 1), Statement(gather)]


def bump_allocator(scope: Scope) -> Statement | None:
    """Arrays of doubles and of integers in one buffer, which may then be reset and cut up in another way."""
    size = scope.unit.size
    if not scope.can_repeat(size):
        return None
    take, arena, room = scope.fresh_global("take"), scope.fresh("arena"), 24 * size + 64
    body = "void *taken = arena->base + arena->used; arena->used += (size + 15) & ~(size_t)15; return taken;"
    scope.define(f"void *{take}(struct arena *arena, size_t size)", body)
    start, finish = scope.pick(
        (
            (f"char *{arena}_room = malloc({room});", f"free({arena}_room);"),
            (f"static _Alignas(16) char {arena}_room[{room}];", ""),
            (f"_Alignas(16) char {arena}_room[{room}];", ""),
        )
    )

    def cut_up() -> Statement:
        names, index = [scope.fresh("h") for _ in range(scope.between(1, 2))], scope.fresh("index")
        taken = f"{take}(&{arena}, {size} * sizeof(double))"
        parts = [f"double *{name} = {taken}; {initialize(scope, name)}" for name in names]
        subscripts = f"int *{index} = {take}(&{arena}, {size} * sizeof(int));"
        parts.insert(scope.between(0, 1), f"{subscripts} for (int e = 0; e < {size}; e++) {index}[e] = e * m % {size};")
        inner = scope.with_views(View(f"{names[0]}[{index}[{{}}]]"))
        return Statement("{", f"{arena}.used = 0;", *parts, use(inner, *(Array(name) for name in names)), "}")

    uses = [cut_up() for _ in range(scope.pick((1, 1, 2)))]
    return Statement("{", start, f"struct arena {arena} = {{{arena}_room, 0}};", uses, finish, "}")


def node_pool(scope: Scope) -> Statement | None:
    """A stack whose nodes come from a list of free ones, and go back to it."""
    if not scope.can_repeat(6):
        return None
    pool, top, spare, step = (scope.fresh(name) for name in ("pool", "top", "spare", "t"))
    inner = scope.in_loop(6).with_counter(step)
    start = (
        f"{scope.pick(('', 'static '))}struct node {pool}[3];",
        f"struct node *{top} = NULL, *{spare} = NULL;",
        f"for (int e = 0; e < 3; e++) {pool}[e].next = {spare}, {spare} = &{pool}[e];",
    )
    push = f"struct node *node = {spare}; {spare} = node->next, node->next = {top}, {top} = node;"
    pop = f"struct node *node = {top}; {top} = node->next, node->next = {spare}, {spare} = node;"
    return Statement(
        "{",
        *start,
        f"for (int {step} = 0; {step} < 6; {step}++) {{",
        f"if (!{top} || ({spare} && {condition(inner)})) {{ {push} node->value = {value(inner, 1)}; }}",
        f"else {{ {place(inner)} += 0.25 * square({top}->value); {pop} }}",
        f"if ({top}) {{",
        inner.with_scalars(f"{top}->value").block(0, 1),
        "}",
        "}",
        "}",
    )


def growing_vector(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    items, count, room = scope.fresh("items"), scope.fresh("count"), scope.fresh("room")

    def body(inner: Scope) -> list[Statement]:
        grow = f"if ({count} == {room}) {items} = realloc({items}, ({room} = 2 * {room} + 1) * sizeof *{items});"
        return [Statement(f"if ({condition(inner)}) {{", grow, f"{items}[{count}++] = {value(inner, 1)};", "}")]

    gather = f"for (int e = 0; e < {count}; e++) {place(scope)} += 0.125 * {items}[e] * {items}[e / 2];"
    start = f"double *{items} = NULL; int {count} = 0, {room} = 0;"
    return Statement("{", start, [sweep(scope, body)], gather, f"free({items});", "}")


def scratch(scope: Scope) -> Statement | None:
    """An array that is written before it is read, so that calls do not depend on each other."""
    size = scope.unit.size
    if not scope.can_repeat(size):
        return None
    name = scope.fresh_global("scratch")
    declaration = scope.pick(
        (
            "",
            f"static double {name}[{size}];",
            f"double *{name} = alloca({size} * sizeof(double));",
            f"double *{name} = (double[{size}]){{0}};",
        )
    )
    if not declaration:
        scope.unit.declarations.append(f"{scope.pick(('', 'static '))}double {name}[{size}];")
    return Statement("{", declaration, initialize(scope, name), use(scope, Array(name)), "}")


def flexible_array(scope: Scope) -> Statement | None:
    size = scope.unit.size
    if not scope.can_repeat(size):
        return None
    name = scope.fresh("series")
    start = f"struct series *{name} = malloc(sizeof *{name} + {size} * sizeof(double)); {name}->count = n;"
    body = use(scope.with_counter(f"({name}->count / 2)"), Array(f"{name}->terms"))
    return Statement("{", start, initialize(scope, f"{name}->terms"), body, f"free({name});", "}")


def grid(scope: Scope) -> Statement | None:
    """A variable-length array of two dimensions, which a helper may get with its bounds."""
    size = scope.unit.size
    if not scope.can_repeat(size * 4):
        return None
    name, width = scope.fresh("grid"), scope.fresh("width")
    declaration, finish = scope.pick(
        (
            (f"double {name}[{size}][{width}];", ""),
            (f"double (*{name})[{width}] = malloc({size} * sizeof *{name});", f"free({name});"),
        )
    )
    cell = value(scope.with_index(Index("e")).with_counter("c"), 1)
    fill = f"for (int e = 0; e < {size}; e++) for (int c = 0; c < {width}; c++) {name}[e][c] = {cell};"
    body = work_on(scope, View(f"{name}[{{}}][0]"), View(f"{name}[{{}}][{width} - 1]"))
    if scope.chance(0.5):
        relax = scope.fresh_global("relax")
        update = "g[r][c] = 0.5 * g[r - 1][c] * g[r][c - 1] + 0.25 * g[r][c];"
        loops = "for (int r = 1; r < rows; r++) for (int c = 1; c < columns; c++)"
        scope.define(f"void {relax}(int rows, int columns, double g[rows][columns])", f"{loops} {update}")
        body.insert(scope.between(0, 1), Statement(f"{relax}(n, {width}, {name});"))
    return Statement("{", f"int {width} = 1 + m % 4;", declaration, fill, body, finish, "}")


def particles(scope: Scope) -> Statement | None:
    """An array of structs, which are copied and sorted whole."""
    size = scope.unit.size
    if not scope.can_repeat(size * 4):
        return None
    name = scope.fresh("particles")
    declaration, finish = scope.pick(
        (
            (f"struct particle {name}[{size}];", ""),
            (f"struct particle *{name} = malloc({size} * sizeof *{name});", f"free({name});"),
        )
    )
    charge = at_each(scope, 0) if scope.unit.has_floats else "0.5"
    fields = f"{{{at_each(scope, 0)}, {at_each(scope, 0)}}}, e % 3, {charge}, {at_each(scope)}"
    fill = f"for (int e = 0; e < {size}; e++) {name}[e] = (struct particle){{{fields}}};"
    members = ("position[0]", f"position[{name}[m].kind % 2]", "mass", "charge")[: 3 + scope.unit.has_floats]
    body = work_on(scope, *(View(f"{name}[{{}}].{member}") for member in members))
    shuffle = scope.pick(
        (
            f"qsort({name}, n, sizeof *{name}, compare_masses);",
            f"memmove({name} + 1, {name}, m * sizeof *{name});",
            f"for (int e = 1; e < n; e++) if ({name}[e].mass < {name}[e - 1].mass) {{ "
            f"struct particle held = {name}[e]; {name}[e] = {name}[e - 1]; {name}[e - 1] = held; }}",
        )
    )
    body.insert(scope.between(0, 1), Statement(shuffle))
    return Statement("{", declaration, fill, body, finish, "}")


def float_array(scope: Scope) -> Statement | None:
    size = scope.unit.size
    if not scope.can_repeat(size) or not scope.unit.has_floats:
        return None
    name = scope.fresh("u")
    fill = f"for (int e = 0; e < {size}; e++) {name}[e] = {at_each(scope)};"
    declaration = f"float {name}[{scope.pick((size, f'{size} + m'))}], {name}_total = {operand(scope)};"
    body = work_on(scope, View(f"{name}[{{}}]"), View(f"{name}_total"))
    return Statement("{", declaration, fill, body, "}")


def pointer_table(scope: Scope) -> Statement:
    """Pointers that are kept in memory, chosen by a subscript, and changed through a pointer to a pointer."""
    name = scope.fresh("table")
    start = f"double *{name}[3] = {{{', '.join(address(scope) for _ in range(3))}}}, **{name}_at = {name} + m % 3;"
    inner = scope.with_scalars(f"(*{name}[n % 3])", f"(**{name}_at)")
    change = Statement(f"if ({condition(inner)}) *{name}_at = {address(scope)};")
    return Statement("{", start, inner.block(1, 2), [change], inner.block(1, 2), "}")
