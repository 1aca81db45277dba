/* Loads and stores. A local variable only holds a pointer; any other memory takes a reference with it.

   Two different terms are taken to address different memory. That can hide a path, but not invent one. */
#include "ownership/walk.h"

enum { CHAIN_LIMIT = 3, FILLED_LIMIT = 32 };

typedef struct Address {
  Id base;
  int64_t offset;
} Address;

static Address split(const State *state, Id address)
{
  const Term *term = &state->terms[address];
  return term->op == OP_OFFSET ? (Address){term->left, state->terms[term->right].range.low} : (Address){address, 0};
}

static Id offset_by(Walk *walk, Id address, int64_t bytes)
{
  return compute_term(walk->state, OP_OFFSET, TY_PTR, address, constant_term(walk->state, bytes));
}

Place place_of(Type type, const Shape *pointee, const void *field)
{
  Holds holds = type != TY_PTR                  ? HOLDS_OTHER
                : !pointee                      ? HOLDS_VOID_POINTER
                : pointee->is_refcounted        ? HOLDS_OBJECT
                : pointee->kind == SHAPE_SCALAR ? HOLDS_DATA_POINTER
                                                : HOLDS_OTHER;
  return (Place){type, holds, field};
}

static bool is_untraceable(const Term *base)
{
  return base->is_escaped || base->op == TERM_INDEXED || is_single(base->range);
}

/* Loads. */

static bool is_immortal(const Walk *walk, const Term *base)
{
  return symbol_of(base) && walk->unit->host->is_immortal(symbol_of(base));
}

static Id first_value(Walk *walk, const Term *base, Place place)
{
  bool is_object = place.holds == HOLDS_OBJECT || (place.holds == HOLDS_VOID_POINTER && base->is_input && !place.field);
  if (!is_object || base->is_slot || is_untraceable(base) || base->depth >= CHAIN_LIMIT || is_immortal(walk, base))
    return unknown_term(walk->state, place.type);
  Id id = unknown_term(walk->state, TY_PTR);
  if (id != NO_TERM)
    term_at(walk, id)->object = (Object){.kind = OBJECT_MORTAL, .spare = 1};
  add_event(walk, id, EVENT_LOADED, place.field);
  return id;
}

/* The value may be new, and a test that finds it so is a surprise; see flow.c. */
static void expect_same(Walk *walk, Id id, Id old)
{
  State *state = walk->state;
  Term *former = term_at(walk, old);
  Id expected =
      former->op == TERM_RELOADED && (is_tested(state, former->left) || !is_tested(state, old)) ? former->left : old;
  if (expected == old && former->op == TERM_RELOADED)
    former->op = TERM_FREE, former->left = NO_TERM;
  if (is_tested(state, expected))
    term_at(walk, id)->op = TERM_RELOADED, term_at(walk, id)->left = expected;
  for_each_cell (cell, state)
    if (cell->base == old && !cell->is_written && !is_followed(term_at(walk, cell->value)))
      add_cell(state, (Cell){cell->offset, cell->field, id, cell->value, NO_TERM, cell->type, false, true});
}

bool is_stale(const State *state, Id address)
{
  Address at = split(state, address);
  const Cell *cell = find_cell(state, at.base, at.offset);
  return cell && cell->is_stale;
}

/* With optimization, GCC tests `p->a == 0 && p->b == 0` by one wide load. */
static bool straddles_cell(const State *state, Address at, Type type)
{
  for_each_cell (cell, state)
    if (cell->base == at.base && is_integer(type) && is_integer(cell->type) &&
        type_size(cell->type) != type_size(type) && cell->offset < at.offset + type_size(type) &&
        at.offset < cell->offset + type_size(cell->type))
      return true;
  return false;
}

/* Of this function, or of a helper's caller. */
static bool may_be_local_array(const Term *root, Place place)
{
  if (root->is_slot)
    return place.type == TY_PTR;
  return root->is_input && !root->object.kind && (place.holds == HOLDS_OBJECT || place.holds == HOLDS_VOID_POINTER);
}

Id load_from(Walk *walk, Id address, Place place)
{
  State *state = walk->state;
  Address at = split(state, address);
  if (straddles_cell(state, at, place.type))
    doubt_all(state);
  use_object(walk, address);
  if (term_at(walk, at.base)->op == TERM_INDEXED && may_be_local_array(term_at(walk, root_of(state, address)), place))
    forget(state, address);
  Cell *cell = find_cell(state, at.base, at.offset);
  if (cell && type_size(cell->type) == type_size(place.type) && cell->type != place.type)
    forget(state, cell->value);
  if (cell && cell->type != place.type)
    return unknown_term(state, place.type);
  if (cell && !cell->is_stale)
    return cell->value;
  const Term *base = term_at(walk, at.base);
  Id id = cell && term_at(walk, cell->value)->is_forgotten ? unknown_term(state, place.type)
                                                           : first_value(walk, base, place);
  if (id == NO_TERM || at.base == NO_TERM || is_single(base->range) ||
      (base->depth >= CHAIN_LIMIT && base->op != TERM_INDEXED))
    return id;
  term_at(walk, id)->depth = base->depth + 1;
  if (cell) {
    Id old = cell->value;
    cell->value = id;
    cell->is_stale = false;
    expect_same(walk, id, old);
  } else {
    bool is_input = term_at(walk, id)->is_input =
        base->is_input && !base->is_exposed && !(is_symbol(base) && walk->subject->is_large);
    add_cell(state, (Cell){at.offset, place.field, at.base, id, is_input ? id : NO_TERM, place.type, false, false});
  }
  return id;
}

/* Stores. */

static void overwrite(Walk *walk, const Cell *cell)
{
  const Term *old = term_at(walk, cell->value);
  if (holds_reference(walk->state, cell))
    give_back(walk, cell->value);
  else if (cell->is_written && is_followed(old) && old->object.count > 0)
    add_event(walk, cell->value, EVENT_OVERWRITTEN, NULL);
}

/* A store at a variable index may hit any cell of its type. */
static void store_indexed(Walk *walk, Id address, Type type)
{
  State *state = walk->state;
  Id root = root_of(state, address);
  if (type == TY_PTR)
    (term_at(walk, root)->is_slot ? forget(state, root) : expose_memory(walk, root));
  for_each_cell (cell, state)
    if (cell->type == type && type != TY_PTR && !cell->initial && root_of(state, cell->base) == root)
      remove_cell(state, cell);
}

static void name_after_slot(Walk *walk, Id value, Address at)
{
  Term *term = term_at(walk, value);
  const Instr *slot = ((const Value *)term_at(walk, at.base)->identity)->definition;
  if (is_followed(term) && !term->object.name && slot->text && slot->text[0] != '_' &&
      slot->size == type_size(TY_PTR) && slot->shape && slot->shape->kind == SHAPE_SCALAR)
    term->object.name = slot->text;
}

static bool is_parameter(Walk *walk, Id id)
{
  for_each (parameter, walk->subject->function->body->parameters)
    if (parameter->type == TY_PTR && term_of(walk, parameter) == id)
      return true;
  return false;
}

void store_to(Walk *walk, Id address, Id value, Place place)
{
  State *state = walk->state;
  Address at = split(state, address);
  const Term *base = term_at(walk, at.base);
  use_object(walk, address);
  drop_queries(state, root_of(state, address));
  if (base->op == TERM_INDEXED)
    store_indexed(walk, address, place.type);
  /* A pointer to an object's characters carries no reference, but one to a link inside it may. */
  bool is_data = place.holds == HOLDS_DATA_POINTER && root_of(state, value) != value &&
                 !term_at(walk, root_of(state, value))->is_slot;
  bool is_hidden = !base->is_slot && (place.holds != HOLDS_OBJECT || !is_followed(term_at(walk, value)));
  /* Through a pointer of unknown origin, as from `va_arg`, a borrow may be passed out. */
  is_hidden |= !base->is_slot && !place.field && !at.offset && term_at(walk, value)->object.count <= 0 &&
               !is_parameter(walk, at.base);
  if (!is_data && (is_untraceable(base) || is_hidden || root_of(state, value) == at.base))
    forget(state, value);
  if (at.base == NO_TERM || is_single(base->range))
    return;
  term_at(walk, at.base)->was_changed = true;
  if (base->is_input && !base->is_exposed && place.type == TY_PTR && !find_cell(state, at.base, at.offset))
    load_from(walk, address, place);
  Cell *cell = find_cell(state, at.base, at.offset);
  Cell written = {at.offset, place.field, at.base, value, cell ? cell->initial : NO_TERM, place.type, true, false};
  if (cell && cell->value == value && cell->is_written)
    return;
  if (cell) {
    overwrite(walk, cell);
    written.initial = cell->type == place.type ? cell->initial : NO_TERM;
    *cell = written;
  } else {
    add_cell(state, written);
  }
  if (base->is_slot)
    name_after_slot(walk, value, at);
  else
    charge_for_store(walk, value, place.field);
}

/* Whole objects. */

static bool is_within_span(const Cell *cell, Address at, int64_t size)
{
  return cell->base == at.base && cell->offset >= at.offset && cell->offset - at.offset < size;
}

/* Returns whether it is known which cells those are. */
static bool clear_span(Walk *walk, Id to, Range size)
{
  State *state = walk->state;
  Address at = split(state, to);
  use_object(walk, to);
  if (!is_single(size) || !term_at(walk, at.base)->is_slot) {
    expose_memory(walk, to);
    return false;
  }
  for_each_cell (cell, state)
    if (is_within_span(cell, at, size.low)) {
      overwrite(walk, cell);
      remove_cell(state, cell);
    }
  return true;
}

void copy_memory(Walk *walk, Id to, Id from, Range size)
{
  State *state = walk->state;
  Address source = split(state, from);
  use_object(walk, from);
  if (to == from)
    return;
  Cell moved[FILLED_LIMIT];
  unsigned count = 0;
  bool is_known = is_single(size) && term_at(walk, source.base)->is_slot;
  for_each_cell (cell, state)
    if (is_known && is_within_span(cell, source, size.low) && (is_known = count < FILLED_LIMIT))
      moved[count++] = *cell;
  /* A pointer that is moved by `memcpy`, as Py_CLEAR may do, is stored. */
  bool is_store =
      is_known && count == 1 && moved[0].type == TY_PTR && size.low == type_size(TY_PTR) && !walk->step->instr->shape;
  bool is_followed_through = is_store || (clear_span(walk, to, size) && is_known);
  for (unsigned i = 0; i < count && is_followed_through; i++)
    store_to(walk, offset_by(walk, to, moved[i].offset - source.offset), moved[i].value,
             (Place){moved[i].type, moved[i].type == TY_PTR ? HOLDS_OBJECT : HOLDS_OTHER, NULL});
  if (is_followed_through)
    return;
  expose_memory(walk, from);
  /* The pointers in a copy are often retained afterwards, through either struct. */
  const Shape *shape = walk->step->instr->shape;
  Id ends[] = {root_of(state, to), root_of(state, from)};
  for (unsigned i = 0; i < countof(ends) && (!shape || shape->holds_pointer); i++) {
    Term *term = term_at(walk, ends[i]);
    term->is_escaped |=
        ends[i] && !term->is_slot && !is_single(term->range) && !(symbol_of(term) && symbol_of(term)->is_constant);
  }
}

static unsigned zero_scalars(Walk *walk, Address at, int64_t size, const Shape *shape, int64_t offset, unsigned room)
{
  if (shape->kind == SHAPE_SCALAR && room && !is_float(shape->scalar) && offset >= at.offset &&
      offset + shape->size - at.offset <= size && !find_cell(walk->state, at.base, offset)) {
    add_cell(walk->state,
             (Cell){offset, NULL, at.base, constant_term(walk->state, 0), NO_TERM, shape->scalar, true, false});
    return room - 1;
  }
  int64_t end = 0;
  for (unsigned i = 0; shape->kind == SHAPE_RECORD && i <= shape->fields.count; i++) {
    Field field = i < shape->fields.count ? shape->fields.items[i] : (Field){shape->size, NULL};
    /* Bit-fields are in the gaps. */
    if (end < field.offset)
      room = zero_scalars(walk, at, size, scalar_shape(TY_U8), offset + end, room);
    if (field.shape) {
      room = zero_scalars(walk, at, size, field.shape, offset + field.offset, room);
      end = field.offset + field.shape->size;
    }
  }
  for (int64_t i = 0;
       shape->kind == SHAPE_ARRAY && shape->holds_pointer && room && shape->element->size > 0 && i < shape->size;
       i += shape->element->size)
    room = zero_scalars(walk, at, size, shape->element, offset + i, room);
  return room;
}

void fill_memory(Walk *walk, Id to, Range byte, Range size)
{
  if (!clear_span(walk, to, size) || !is_zero(byte))
    return;
  Address at = split(walk->state, to);
  const Instr *slot = ((const Value *)term_at(walk, at.base)->identity)->definition;
  if (slot->shape && !term_at(walk, at.base)->is_escaped)
    zero_scalars(walk, at, size.low, slot->shape, 0, FILLED_LIMIT);
}
