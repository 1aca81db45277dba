/* Follow pointers through address arithmetic and through memory. */
#include "closure/finder.h"

#include "analysis/address.h"
#include "analysis/place.h"
#include "ir/const.h"

static const char stored_elsewhere[] = "is stored in memory that is not followed, such as a global variable";
static const char read_as_data[] = "is read or copied as plain data";

/* Constants. */

static const Layout *layout_of_constant(Finder *finder, const Symbol *symbol)
{
  bool is_whole = symbol->is_constant && symbol->shape && symbol->size == symbol->shape->size;
  return is_whole ? layout_of(&finder->layouts, symbol->shape, EXTENT_EXACT) : NULL;
}

static const Pointer *pointer_to_symbol(Finder *finder, const Value *value)
{
  if (!value->symbol)
    return const_equals(value, 0) || is_undefined(value) ? finder->nothing : finder->unknown;
  if (!value->symbol->function && !layout_of_constant(finder, value->symbol))
    return finder->unknown;
  return pointer_to(finder, (Referent){value->symbol, .at = start_of_object});
}

static const Holdings *contents_of_constant(Finder *finder, const Symbol *symbol)
{
  const Holdings *contents = map_get(&finder->constants, symbol);
  if (contents)
    return contents;
  const Layout *layout = layout_of_constant(finder, symbol);
  const Pointer *cells[MOST_CELLS];
  for (unsigned i = 0; i < layout->count; i++) {
    const Value *value = finder->host->read_constant(symbol, layout->offsets[i]);
    cells[i] = value ? pointer_to_symbol(finder, value) : finder->unknown;
  }
  contents = make_contents(finder, layout, false, cells);
  map_put(&finder->constants, symbol, contents);
  return contents;
}

const Pointer *pointer_of(Walk *walk, const Value *value)
{
  if (value->type != TY_PTR)
    return walk->finder->unknown;
  if (!defining_block(value))
    return pointer_to_symbol(walk->finder, value);
  const Pointer *pointer = map_get(&walk->instance->values, value);
  return pointer ? pointer : walk->finder->unknown;
}

/* Addresses. */

static const Pointer *move_pointer(Walk *walk, const Pointer *pointer, Positions (*move)(Positions, int64_t),
                                   int64_t amount)
{
  if (!pointer->count)
    return pointer;
  Gathering moved = {.is_unknown = pointer->is_unknown};
  for (unsigned i = 0; i < pointer->count; i++) {
    Referent referent = pointer->referents[i];
    if (referred_function(referent)) {
      escape_referent(walk, referent, read_as_data);
      moved.is_unknown = true;
    } else {
      referent.at = move(referent.at, amount);
      add_referent(walk, &moved, referent);
    }
  }
  return pointer_from(walk->finder, &moved);
}

const Pointer *follow_address(Walk *walk, const Instr *instr)
{
  const Pointer *base = pointer_of(walk, operand_of(instr, 0));
  int64_t bytes;
  /* Nothing leads from a captured variable to the rest of its frame. */
  if (instr->op == OP_MEMBER && instr->is_exact && !may_touch_cell(walk, base, instr->size))
    return walk->finder->unknown;
  if (instr->op == OP_MEMBER)
    return move_pointer(walk, base, confine_to, instr->size);
  if (const_get_int(operand_of(instr, 1), &bytes))
    return move_pointer(walk, base, move_by, bytes);
  /* Null plus a number is a way to make a pointer of it. */
  if (base == walk->finder->nothing)
    return walk->finder->unknown;
  const Value *index = operand_of(instr, 1);
  return base->count
             ? move_pointer(walk, base, has_negative_term(index) ? spread_back_by : spread_by, known_multiple(index))
             : base;
}

const Pointer *somewhere_from(Walk *walk, const Pointer *pointer)
{
  return either_of(walk, move_pointer(walk, pointer, spread_by, 1), walk->finder->unknown);
}

/* Loads and stores. */

/* Null if there is no such object on this path. */
static const Holdings *contents_behind(Walk *walk, Referent referent)
{
  if (referred_function(referent)) {
    escape_referent(walk, referent, read_as_data);
    return walk->finder->escaped;
  }
  return referent.symbol ? contents_of_constant(walk->finder, referent.symbol)
                         : contents_in(walk->memory, referent.object);
}

static Touch touch_of(const Holdings *contents, Referent referent, int64_t size)
{
  if (!contents)
    return (Touch){0};
  return contents->layout ? find_touched(contents->layout, referent.at, size) : (Touch){.is_elsewhere = true};
}

#define for_each_bit(index, mask)                                                                                      \
  for (uint64_t index##_left = (mask), index; index##_left && (index = __builtin_ctzll(index##_left), true);           \
       index##_left &= index##_left - 1)

bool may_touch_cell(Walk *walk, const Pointer *address, int64_t size)
{
  for (unsigned i = 0; i < address->count; i++) {
    const Holdings *contents = contents_behind(walk, address->referents[i]);
    Touch touched = touch_of(contents, address->referents[i], size);
    if (touched.whole || touched.partly || (contents && is_untyped(contents)))
      return true;
  }
  return false;
}

/* How an access treats the bytes. */
typedef enum Use {
  AS_POINTER,
  AS_DATA,
  AS_FLOAT, /* at a variable index, it stays among floats unless a union lets it out */
  AS_BYTES  /* a copy, which may run from one member into the next */
} Use;

/* An index can lead from an array to the struct around it. So its bounds are trusted only for numbers, but not for the
   bytes at a struct's start, and for pointers that are all cells. */
static Touch touch_by(const Holdings *contents, Referent referent, int64_t size, Use use)
{
  if (use == AS_FLOAT && referent.at.stride && contents && contents->layout && !contents->layout->has_union)
    return (Touch){.is_elsewhere = true};
  if (use == AS_POINTER && referent.at.stride && touch_of(contents, referent, size).is_elsewhere)
    referent.at = unconfined(referent.at);
  if ((use == AS_BYTES && size == UNKNOWN_SIZE) || (size == 1 && referent.at.low == 0))
    referent.at.high = start_of_object.high;
  return touch_of(contents, referent, size);
}

static const Pointer *load(Walk *walk, const Pointer *address, int64_t size, Use use)
{
  if (!address->count)
    return address;
  Gathering loaded = {.is_unknown = address->is_unknown};
  for (unsigned i = 0; i < address->count; i++) {
    Referent referent = address->referents[i];
    const Holdings *contents = contents_behind(walk, referent);
    Touch touched = touch_by(contents, referent, size, use);
    loaded.is_unknown |= touched.is_elsewhere;
    for_each_bit (cell, touched.whole | touched.partly)
      if (use == AS_POINTER && !(touched.partly >> cell & 1))
        add_referents(walk, &loaded, contents->cells[cell]);
      else
        let_escape(walk, contents->cells[cell], read_as_data);
  }
  return use == AS_POINTER ? pointer_from(walk->finder, &loaded) : walk->finder->unknown;
}

static bool is_one_place(const Pointer *address, const Holdings *contents)
{
  return address->count == 1 && !address->is_unknown && !address->referents[0].at.stride && !contents->is_many;
}

static void store(Walk *walk, const Pointer *address, int64_t size, Use use, const Pointer *value)
{
  bool is_elsewhere = address->is_unknown;
  for (unsigned i = 0; i < address->count; i++) {
    Referent referent = address->referents[i];
    const Holdings *contents = contents_behind(walk, referent);
    if (contents && is_untyped(contents))
      escape_referent(walk, referent, stored_elsewhere);
    if (!contents)
      continue;
    Touch touched = referent.symbol ? (Touch){.is_elsewhere = true} : touch_by(contents, referent, size, use);
    is_elsewhere |= touched.is_elsewhere;
    for_each_bit (cell, touched.whole)
      set_cell(walk, referent.object, cell, value, is_one_place(address, contents));
    for_each_bit (cell, touched.partly)
      set_cell(walk, referent.object, cell, walk->finder->unknown, false);
  }
  if (is_elsewhere)
    let_escape(walk, value, stored_elsewhere);
}

/* Copies and fills. */

/* The distances from an address to the cells that some bytes from there on cover. */
typedef struct Distances {
  unsigned count;
  int64_t items[2 * MOST_CELLS];
} Distances;

static bool add_distance(Distances *distances, int64_t distance)
{
  for (unsigned i = 0; i < distances->count; i++)
    if (distances->items[i] == distance)
      return true;
  if (distances->count == countof(distances->items))
    return false;
  distances->items[distances->count++] = distance;
  return true;
}

/* Returns false if a cell may be covered only in part, or at more than one distance. */
static bool find_cells_covered(Walk *walk, const Pointer *address, int64_t size, Distances *distances)
{
  for (unsigned i = 0; i < address->count; i++) {
    Referent referent = address->referents[i];
    const Holdings *contents = contents_behind(walk, referent);
    if (!contents || !contents->layout)
      continue;
    Touch touched = touch_by(contents, referent, size, AS_BYTES);
    int64_t period = period_of(contents->layout, referent.at);
    if (is_untyped(contents) || ((touched.whole || touched.partly) && period && size > period))
      return false;
    for_each_bit (cell, touched.whole | touched.partly) {
      int64_t distance = distance_to_cell(contents->layout, referent.at, cell);
      if (distance < 0 || distance + CELL_SIZE > size || !add_distance(distances, distance))
        return false;
    }
  }
  return true;
}

static void follow_copy(Walk *walk, const Instr *copy, const Pointer *to, const Pointer *from)
{
  int64_t size = access_size(copy);
  Distances distances = {0};
  if (copy->access.is_volatile || !find_cells_covered(walk, to, size, &distances) ||
      !find_cells_covered(walk, from, size, &distances)) {
    load(walk, from, size, AS_BYTES);
    store(walk, to, size, AS_BYTES, walk->finder->unknown);
    return;
  }
  const Pointer *values[countof(distances.items)];
  for (unsigned i = 0; i < distances.count; i++)
    values[i] = load(walk, move_pointer(walk, from, move_by, distances.items[i]), CELL_SIZE, AS_POINTER);
  for (unsigned i = 0; i < distances.count; i++)
    store(walk, move_pointer(walk, to, move_by, distances.items[i]), CELL_SIZE, AS_POINTER, values[i]);
}

/* Zeros add nothing to what a cell may point to, so they matter only where they surely replace it. */
static void follow_fill(Walk *walk, const Instr *fill, const Pointer *to)
{
  int64_t size = access_size(fill);
  Distances distances = {0};
  if (!const_equals(operand_of(fill, 1), 0))
    store(walk, to, size, AS_BYTES, walk->finder->unknown);
  else if (find_cells_covered(walk, to, size, &distances))
    for (unsigned i = 0; i < distances.count; i++)
      store(walk, move_pointer(walk, to, move_by, distances.items[i]), CELL_SIZE, AS_POINTER, walk->finder->nothing);
}

static Use use_of(const Instr *access)
{
  Type type = access_type(access);
  return type == TY_PTR && !access->access.is_volatile ? AS_POINTER : is_float(type) ? AS_FLOAT : AS_DATA;
}

static void follow_store(Walk *walk, const Instr *instr, const Pointer *address)
{
  const Pointer *value = pointer_of(walk, operand_of(instr, 1));
  if (instr->access.is_volatile) {
    let_escape(walk, value, "is stored in a volatile variable");
    value = walk->finder->unknown;
  }
  store(walk, address, access_size(instr), use_of(instr), value);
}

const Pointer *follow_access(Walk *walk, const Instr *instr)
{
  const Pointer *address = pointer_of(walk, operand_of(instr, 0));
  if (instr->op == OP_LOAD)
    return load(walk, address, access_size(instr), use_of(instr));
  if (instr->op == OP_STORE)
    follow_store(walk, instr, address);
  else if (instr->op == OP_COPY)
    follow_copy(walk, instr, address, pointer_of(walk, operand_of(instr, 1)));
  else
    follow_fill(walk, instr, address);
  return walk->finder->unknown;
}
