"""What a program has declared, what is in scope, and expressions without side effects.

No closure may outlive what it captures. Each block is a region. A value names the regions that it needs, and a place
those that outlive it, so a store is safe when the first are among the second."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

from tree import Block, Statement

BARE, PAIR, COUNTED = "Bare", "Pair", "Counted"

# In a place's text, stands for any word.
INDEX = "@"

DEEPEST = 10

Item = TypeVar("Item")
Regions = frozenset[int]
STATIC: Regions = frozenset()


@dataclass(frozen=True)
class Place:
    """A closure, or a whole record."""

    text: str
    type: str
    needs: Regions = STATIC
    accepts: Regions | None = None  # None if it cannot be written

    def can_hold(self, value: Place) -> bool:
        return self.accepts is not None and value.type == self.type and value.needs <= self.accepts


@dataclass(frozen=True)
class Member:
    form: str
    declaration: str
    path: str
    initializer: str = "{}"  # with a pair of braces for each closure


@dataclass(frozen=True)
class Parameter:
    type: str
    passing: str  # value, address, split (a pair as two arguments), consumed or variadic


@dataclass
class Callee:
    name: str
    parameters: list[Parameter]
    result: str
    is_finished: bool = False


@dataclass
class Unit:
    seed: int
    random: Random
    is_tame: bool  # nothing in it gives a reason to keep a trampoline
    forms: Sequence[str]
    has_null: bool
    exits: str  # goto, longjmp or nothing
    productions: Sequence[Production]
    closures_left: int
    statements_left: int
    declarations: Block = field(default_factory=list)
    definitions: Block = field(default_factory=list)
    records: dict[str, list[Member]] = field(default_factory=dict)
    callees: list[Callee] = field(default_factory=list)
    constants: list[Place] = field(default_factory=list)
    helpers: dict[str, str] = field(default_factory=dict)
    names: int = 0

    def number(self) -> int:
        self.names += 1
        return self.names

    def name(self, stem: str) -> str:
        return f"{stem}{self.seed}_{self.number()}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return self.random.choice(items)

    def pick_recent(self, items: Sequence[Item]) -> Item:
        return items[max(self.random.randrange(len(items)) for _ in range(2))]

    def linkage(self, is_static: bool) -> str:
        usual = ["static ", "static inline ", "static __attribute__((noinline)) ", "static " if is_static else ""]
        obstacles = [f"__attribute__(({name})) " for name in ("noclone", "noipa", "weak")]
        return self.pick(obstacles if not self.is_tame and self.chance(0.06) else usual)

    def define(self, head: str, *body: str | Block, is_static: bool = False) -> None:
        head = self.linkage(is_static) + head
        self.declarations.append(Statement(f"{head};"))
        self.definitions.append(Statement(f"{head} {{", *body, "}"))

    def helper(self, head: str, *body: str) -> str:
        """Defines it once. In `head`, a dollar sign follows the stem of its name."""
        key = "\n".join([head, *body])
        if key not in self.helpers:
            stem = head.partition("$")[0].split()[-1].lstrip("*")
            self.helpers[key] = self.name(stem)
            self.define(head.replace(f"{stem}$", self.helpers[key]), *body)
        return self.helpers[key]


@dataclass(frozen=True)
class Scope:
    unit: Unit
    variables: tuple[str, ...] = ()  # words; the last belongs to the innermost function
    places: tuple[Place, ...] = ()
    regions: Regions = STATIC
    labels: tuple[str, ...] = ()
    depth: int = 0

    def inner(self) -> Scope:
        return replace(self, regions=self.regions | {self.unit.number()}, depth=self.depth + 1)

    def local(self, text: str, type: str) -> Place:
        return Place(text, type, self.regions, self.regions)

    def foreign(self, text: str, type: str) -> Place:
        """What a caller owns: its closures may only move within it."""
        region = frozenset({self.unit.number()})
        return Place(text, type, region, region)

    def plus(self, *places: Place) -> Scope:
        regions = self.regions.union(*(place.needs for place in places))
        return replace(self, places=self.places + places, regions=regions)

    def block(self, least: int = 1, most: int = 3) -> Block:
        """Once the program is long or deep enough, only the first production is used."""
        unit, wanted = self.unit, self.unit.random.randint(least, most)
        statements: Block = []
        for _ in range(8 * wanted):
            is_full = unit.statements_left <= 0 or self.depth >= DEEPEST
            statement = unit.pick(unit.productions[: 1 if is_full else None])(self)
            if statement:
                statements.append(statement)
                unit.statements_left -= 1
            if len(statements) == wanted:
                break
        return statements

    # Words.

    def variable(self) -> str:
        return self.unit.pick_recent(self.variables)

    def word(self) -> str:
        number = self.unit.random.randrange(1, 100)
        shapes = ["{0}", "({0} + {2})", "({0} * {2} + {1})", "(({0} >> 1) ^ {2})"]
        return self.unit.pick(shapes).format(self.variable(), self.variable(), number)

    def condition(self) -> str:
        return f"{self.word()} % {self.unit.pick(['2', '3', '3 == 0'])}"

    # Closures and records.

    def all_of(self, type: str) -> list[Place]:
        found = []
        for place in (*self.unit.constants, *self.places):
            found += [place] if place.type == type else []
            for member in self.unit.records.get(place.type, []):
                found += [replace(place, text=place.text + member.path, type=type)] if member.form == type else []
        return found

    def forms(self) -> list[str]:
        return [form for form in self.unit.forms if self.all_of(form)]

    def can_make(self, type: str) -> bool:
        members = self.unit.records.get(type)
        return all(self.all_of(member.form) for member in members) if members else bool(self.all_of(type))

    def one_of(self, places: Sequence[Place]) -> Place:
        place = self.unit.pick_recent(places)
        index = self.word() if self.unit.chance(0.6) else str(self.unit.random.randrange(12))
        return replace(place, text=place.text.replace(INDEX, index))

    def writable(self, type: str) -> list[Place]:
        return [place for place in self.all_of(type) if place.accepts is not None]

    def value(self, type: str, target: Place | None = None) -> Place | None:
        """One that the target can hold."""
        candidates = [place for place in self.all_of(type) if not target or target.can_hold(place)]
        if not candidates:
            return None
        first, second = self.one_of(candidates), self.one_of(candidates)
        if self.unit.has_null and type not in self.unit.records and self.unit.chance(0.4):
            second = Place("(Pair){0}" if type == PAIR else f"({type})0", type)
        if self.unit.chance(0.75):
            return replace(first, accepts=None)
        if self.unit.chance(0.6):
            text = f"({self.condition()} ? {first.text} : {second.text})"
        else:
            choose = self.unit.helper(f"{type} choose$(Word which, {type} a, {type} b)", "return which ? a : b;")
            text = f"{choose}({self.condition()}, {first.text}, {second.text})"
        return Place(text, type, first.needs | second.needs)

    def any_value(self, type: str) -> str:
        """The scope must be able to make one."""
        is_literal = type in self.unit.records and (not self.all_of(type) or self.unit.chance(0.5))
        value = None if is_literal else self.value(type)
        return value.text if value else f"({type}){self.initializer(type)}"

    def initializer(self, record: str) -> str:
        def fill(member: Member) -> str:
            return member.initializer.format(*(self.any_value(member.form) for _ in range(4)))

        return "{" + ", ".join([f".number = {self.word()}", *map(fill, self.unit.records[record])]) + "}"


Production = Callable[[Scope], Statement | None]
