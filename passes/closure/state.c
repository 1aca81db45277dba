/* Pointers, the contents of objects, and how both escape. */
#include "closure/finder.h"

#include "closure/intern.h"

#include <string.h>

/* One object may be pointed to at this many places before they become a stride. */
enum { MOST_PLACES = 2 };

const char escapes_elsewhere[] = "is in an object that escapes on another path";
static const char too_many[] = "is one of too many choices";

void begin_states(Finder *finder)
{
  finder->nothing = pointer_from(finder, &(Gathering){0});
  finder->unknown = pointer_from(finder, &(Gathering){.is_unknown = true});
  finder->escaped = make_contents(finder, NULL, false, NULL);
}

/* Pointers. */

/* Orders referents by what they are in, and not by where. */
static int64_t compare_holders(Referent left, Referent right)
{
  if (left.symbol != right.symbol)
    return (left.symbol ? (int64_t)left.symbol->address->id + 1 : 0) -
           (right.symbol ? (int64_t)right.symbol->address->id + 1 : 0);
  return left.object != right.object ? (int64_t)left.object - right.object
                                     : (int64_t)left.is_closure - right.is_closure;
}

static bool same_positions(Positions left, Positions right)
{
  return memcmp(&left, &right, sizeof left) == 0;
}

void add_referent(Walk *walk, Gathering *gathering, Referent referent)
{
  Referent *all = gathering->referents;
  unsigned first = 0;
  while (first < gathering->count && compare_holders(all[first], referent) < 0)
    first++;
  unsigned end = first;
  bool merges = false;
  for (; end < gathering->count && !compare_holders(all[end], referent); end++) {
    if (same_positions(all[end].at, referent.at))
      return;
    merges |= all[end].at.stride || referent.at.stride || end - first + 1 == MOST_PLACES;
  }
  if (merges) {
    for (unsigned i = first; i < end; i++)
      referent.at = cover_both(referent.at, all[i].at);
  } else if (gathering->count == MOST_REFERENTS) {
    gathering->is_unknown = true;
    escape_referent(walk, referent, too_many);
    return;
  } else {
    while (first < end && all[first].at.offset <= referent.at.offset)
      first++;
    end = first;
  }
  memmove(all + first + 1, all + end, (gathering->count - end) * sizeof *all);
  gathering->count += first + 1 - end;
  all[first] = referent;
}

void add_referents(Walk *walk, Gathering *gathering, const Pointer *pointer)
{
  gathering->is_unknown |= pointer->is_unknown;
  for (unsigned i = 0; i < pointer->count; i++)
    add_referent(walk, gathering, pointer->referents[i]);
}

const Pointer *pointer_from(Finder *finder, const Gathering *gathering)
{
  _Static_assert(offsetof(Gathering, referents) == offsetof(Pointer, referents), "a gathering starts as a pointer");
  return intern(&finder->pool, gathering, offsetof(Gathering, referents) + gathering->count * sizeof(Referent));
}

const Pointer *pointer_to(Finder *finder, Referent referent)
{
  return pointer_from(finder, &(Gathering){1, false, {referent}});
}

const Pointer *either_of(Walk *walk, const Pointer *left, const Pointer *right)
{
  if (left == right || left == walk->finder->nothing)
    return right;
  Gathering both = {0};
  add_referents(walk, &both, left);
  add_referents(walk, &both, right);
  return pointer_from(walk->finder, &both);
}

/* Objects. */

const Holdings *contents_in(const Memory *memory, unsigned object)
{
  return object && object <= memory->count ? memory->items[object - 1] : NULL;
}

/* With no `cells`, each points to nothing. */
const Holdings *make_contents(Finder *finder, const Layout *layout, bool is_many, const Pointer *const *cells)
{
  struct {
    const Layout *layout;
    uint64_t is_many;
    const Pointer *cells[MOST_CELLS];
  } contents;
  contents.layout = layout;
  contents.is_many = is_many;
  unsigned count = layout ? layout->count : 0;
  for (unsigned i = 0; i < count; i++)
    contents.cells[i] = cells ? cells[i] : finder->nothing;
  return intern(&finder->pool, &contents, sizeof(Holdings) + count * sizeof(void *));
}

void set_contents(Walk *walk, unsigned object, const Holdings *contents)
{
  while (walk->memory->count < object)
    list_push(walk->finder->arena, *walk->memory, NULL);
  const Holdings *old = walk->memory->items[object - 1];
  walk->instance->changes_input |= object <= walk->instance->input.count && old && old != contents;
  walk->memory->items[object - 1] = contents;
}

void set_cell(Walk *walk, unsigned object, unsigned cell, const Pointer *value, bool replaces)
{
  const Holdings *old = contents_in(walk->memory, object);
  /* Uniting may make the object itself escape. */
  if (old->layout && !replaces)
    value = either_of(walk, old->cells[cell], value);
  old = contents_in(walk->memory, object);
  if (!old->layout) {
    let_escape(walk, value, "is stored in an object that has escaped");
    return;
  }
  const Pointer *cells[MOST_CELLS];
  memcpy((void *)cells, (const void *)old->cells, old->layout->count * sizeof *cells);
  cells[cell] = value;
  set_contents(walk, object, make_contents(walk->finder, old->layout, old->is_many, cells));
}

unsigned name_object(Walk *walk, const Instr *instr, const Layout *layout, unsigned rank)
{
  const uintptr_t name[] = {(uintptr_t)instr, (uintptr_t)layout, rank};
  unsigned *object =
      map_entry(&walk->instance->objects, intern(&walk->finder->pool, name, sizeof name), sizeof *object);
  if (!*object)
    *object = ++walk->instance->object_count;
  return *object;
}

static void escape_cells(Walk *walk, const Holdings *contents, const char *how)
{
  for (unsigned i = 0; contents->layout && i < contents->layout->count; i++)
    let_escape(walk, contents->cells[i], how);
}

static void join_contents(Walk *walk, unsigned object, const Holdings *other, bool is_many)
{
  const Holdings *old = contents_in(walk->memory, object);
  if (!old->layout || !other->layout) {
    escape_referent(walk, (Referent){.object = object}, escapes_elsewhere);
    escape_cells(walk, other, escapes_elsewhere);
    return;
  }
  set_contents(walk, object, make_contents(walk->finder, old->layout, old->is_many || is_many, old->cells));
  for (unsigned i = 0; i < other->layout->count; i++)
    if (other->cells[i] != old->cells[i])
      set_cell(walk, object, i, other->cells[i], false);
}

void bring_into_being(Walk *walk, unsigned object, const Holdings *contents)
{
  if (contents_in(walk->memory, object))
    join_contents(walk, object, contents, true);
  else
    set_contents(walk, object, contents);
}

void assign_memory(Finder *finder, Memory *to, const Memory *from)
{
  to->count = 0;
  for_each (contents, *from)
    list_push(finder->arena, *to, contents);
}

bool join_memory(const Walk *walk, Memory *into, const Memory *from)
{
  Walk there = *walk;
  there.memory = into;
  bool changed = false;
  /* An escape must find every object that it leads to. */
  for_each (contents, *from)
    if (contents && !contents_in(into, contents_at + 1)) {
      set_contents(&there, contents_at + 1, contents);
      changed = true;
    }
  for_each (contents, *from) {
    const Holdings *old = contents_in(into, contents_at + 1);
    if (!contents || old == contents)
      continue;
    uint64_t escapes = walk->finder->escapes;
    join_contents(&there, contents_at + 1, contents, contents->is_many);
    changed |= contents_in(into, contents_at + 1) != old || walk->finder->escapes != escapes;
  }
  return changed;
}

/* Escapes. */

static void note_leak(Walk *walk, Referent referent, const char *how)
{
  Instance *instance = walk->instance;
  Leak leak = {referred_function(referent), referent.is_closure, walk->is_returning, walk->instr, how};
  const uintptr_t name[] = {(uintptr_t)leak.function, leak.is_closure, leak.is_returned, how == escapes_elsewhere};
  if (map_add(&instance->seen, intern(&walk->finder->pool, name, sizeof name)))
    list_push(walk->finder->arena, instance->leaks, leak);
}

void escape_referent(Walk *walk, Referent referent, const char *how)
{
  if (referred_function(referent))
    note_leak(walk, referent, how);
  const Holdings *contents = contents_in(walk->memory, referent.object);
  if (!contents || !contents->layout)
    return;
  walk->finder->escapes++;
  set_contents(walk, referent.object, walk->finder->escaped);
  escape_cells(walk, contents, how);
}

void let_escape(Walk *walk, const Pointer *pointer, const char *how)
{
  for (unsigned i = 0; i < pointer->count; i++)
    escape_referent(walk, pointer->referents[i], how);
}
