/* Refuse a varied value that comes back as a float from a disguise that activity does not follow.

   Foreign code that is given a varied value, and a conversion to integer, nearly always give plain integers, which
   have no derivative. They are only suspect until they are read as a float's bits or as text. So is a pointer that
   is made from a float's bits, and a byte that they look up, as in an encoding. */
#include "analysis/address.h"
#include "analysis/bits.h"
#include "analysis/library.h"
#include "analysis/loans.h"
#include "diagnose/refusal.h"
#include "diagnose/words.h"
#include "ir/const.h"
#include "jumps/jumps.h"

typedef enum DisguiseKind { AS_FOREIGN_INTEGER, AS_TEXT, AS_CONVERSION, AS_POINTER, AS_LOOKUP } DisguiseKind;

typedef struct Disguise {
  DisguiseKind kind;
  const Instr *origin;
} Disguise;

typedef struct Tracer {
  const Activity *activity;
  Words words;
  Map disguises;     /* by value or by cell */
  Map stores;        /* by cell: the earliest of an integer from foreign code */
  Map overwrites;    /* by cell: a store of a float since the last of those, in the order of the text */
  const Instr *jump; /* a `longjmp` whose value may be a float's bits */
  bool changed;
} Tracer;

static const Disguise *disguise_of(const Tracer *tracer, const void *holder)
{
  return map_get(&tracer->disguises, holder);
}

/* The first disguise stays, unless it is a lookup, which is refused in the fewest places. */
static void mark(Tracer *tracer, const void *holder, const Disguise *disguise)
{
  const Disguise *old = disguise_of(tracer, holder);
  if (disguise && (!old || (old->kind == AS_LOOKUP && disguise->kind != AS_LOOKUP))) {
    *(Disguise *)map_entry(&tracer->disguises, holder, sizeof *disguise) = *disguise;
    tracer->changed = true;
  }
}

static void mark_value(Tracer *tracer, const Value *value, const Disguise *disguise)
{
  if (disguise && (is_integer(value->type) || (value->type == TY_PTR && disguise->kind == AS_POINTER)))
    mark(tracer, value, disguise);
}

static void link_disguise(void *tracer, const Value *from, const Value *to)
{
  mark(tracer, to, disguise_of(tracer, from));
}

static bool is_bare_union(const Object *object)
{
  return object->shape && object->shape->is_union;
}

static bool is_one_number(const Object *object)
{
  return object->shape && (is_bare_union(object) || object->shape->kind == SHAPE_SCALAR) &&
         object->shape->size <= type_size(TY_F64);
}

static bool has_only_pointers(const Object *object)
{
  return object->shape && contents_of(object->shape).types == 1U << TY_PTR;
}

static bool has_no_tag(const Object *object)
{
  return is_bare_union(object) || has_only_pointers(object) || (object->shape && object->shape->kind == SHAPE_SCALAR);
}

static bool stores_pointer(const Cell *cell)
{
  for_each (pointers, cell->object->pointers)
    if (pointers->targets.count && places_overlap(pointers->place, cell->place))
      return true;
  return false;
}

static bool has_varied_float(const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (other->type != TY_COUNT && is_float(other->type) && other->varied_from != NEVER)
      return true;
  return false;
}

static const Disguise *disguise_in(const Tracer *tracer, const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (disguise_of(tracer, other))
      return disguise_of(tracer, other);
  return NULL;
}

static void trace_lookup(Tracer *tracer, const Instr *load)
{
  const Instr *offset = defined_by(split_address(operand_of(load, 0)).base, OP_OFFSET);
  if (!offset || variation_of(tracer->activity, result_of(load)))
    return;
  const Disguise *earlier = disguise_of(tracer, operand_of(offset, 1));
  if (earlier && earlier->kind == AS_LOOKUP)
    mark_value(tracer, result_of(load), earlier);
  else if (access_size(load) == 1 && variation_of(tracer->activity, operand_of(offset, 1)) == VARIED)
    mark_value(tracer, result_of(load), &(Disguise){AS_LOOKUP, load});
}

/* A swapped number may pass as a float that nothing computes with, until it is swapped back. */
static void trace_float(Tracer *tracer, const Instr *load)
{
  CellList cells = cells_at(tracer->activity->cells, load, 0);
  for_each (cell, cells) {
    const Disguise *disguise = disguise_in(tracer, cell);
    if (disguise && disguise->kind == AS_FOREIGN_INTEGER && is_one_number(cell->object) && !has_varied_float(cell))
      mark(tracer, result_of(load), disguise);
  }
}

static void trace_load(Tracer *tracer, const Instr *load)
{
  const Value *result = result_of(load);
  CellList cells = cells_at(tracer->activity->cells, load, 0);
  for_each (cell, cells) {
    mark_value(tracer, result, disguise_in(tracer, cell));
    if (result->type == TY_PTR && has_no_tag(cell->object) && !stores_pointer(cell) && has_varied_float(cell))
      mark_value(tracer, result, &(Disguise){AS_POINTER, load});
    for_each (other, cell->neighbours) {
      const Instr *writer = other->type == TY_COUNT ? other->first_store : NULL;
      if (writer && !has_property(writer, IS_ACCESS) && !rules_of(writer) &&
          is_varied_before(tracer->activity, other, load))
        mark_value(
            tracer, result,
            &(Disguise){known_callee(writer) && type_size(result->type) == 1 ? AS_TEXT : AS_FOREIGN_INTEGER, writer});
    }
  }
}

/* A conversion that is shifted or scaled makes an exponent, unless it only moves to the high word. */
static bool keeps_disguise(const Instr *instr, DisguiseKind kind)
{
  if (kind == AS_CONVERSION)
    return instr->op == OP_ADD || instr->op == OP_SUB || instr->op == OP_CONVERT || instr->op == OP_SELECT ||
           (instr->op == OP_SHL && const_equals(operand_of(instr, 1), 32));
  return kind != AS_POINTER || instr->op == OP_CONVERT || instr->op == OP_SELECT;
}

static void trace_arithmetic(Tracer *tracer, const Instr *instr)
{
  const Value *first = operand_of(instr, 0), *result = result_of(instr);
  if (instr->op == OP_CONVERT && variation_of(tracer->activity, first) == VARIED) {
    if (is_float(first->type))
      mark_value(tracer, result, &(Disguise){AS_CONVERSION, instr});
    else if (result->type == TY_PTR && first->definition && moves_bits(first->definition))
      mark_value(tracer, result, &(Disguise){AS_POINTER, instr});
  }
  for_each (operand, instr->operands)
    if (disguise_of(tracer, operand) && keeps_disguise(instr, disguise_of(tracer, operand)->kind))
      mark_value(tracer, result, disguise_of(tracer, operand));
}

static const Disguise *disguise_given(const Tracer *tracer, const Instr *foreign)
{
  for_each (operand, foreign->operands) {
    const Disguise *disguise = disguise_of(tracer, operand);
    CellList cells = cells_at(tracer->activity->cells, foreign, operand_at);
    for_each (cell, cells)
      disguise = disguise ? disguise : disguise_in(tracer, cell);
    if (disguise && disguise->kind != AS_CONVERSION)
      return disguise;
  }
  return NULL;
}

static bool calls_any(const Instr *instr, const char *part_of_name)
{
  return has_name_part(instr, part_of_name) && direct_callee(instr)->is_library;
}

static bool is_given_doubtful(const Tracer *tracer, const Instr *foreign)
{
  for_each (operand, foreign->operands)
    if (variation_of(tracer->activity, operand))
      return true;
  return false;
}

static void trace_foreign(Tracer *tracer, const Instr *instr)
{
  const Function *callee = called_function(instr);
  const KnownFunction *known = known_callee(instr);
  bool is_detached = callee && callee->has_no_derivative;
  bool is_fed = map_get(&tracer->activity->fed, instr) && !is_detached;
  bool is_character = known && (known->flags & READS_FILE) && known->arguments[0] == '-' && !known->arguments[1];
  const Disguise *given = callee && callee->is_const ? disguise_given(tracer, instr) : NULL;
  if (!tracer->jump && calls_any(instr, "longjmp") && is_given_doubtful(tracer, instr)) {
    tracer->jump = instr;
    tracer->changed = true;
  }
  for_each (result, instr->results)
    if ((is_fed && (is_character || is_given_varied(tracer->activity, instr))) ||
        (!is_detached && is_given_bits(&tracer->words, instr)))
      mark_value(tracer, result, &(Disguise){is_character ? AS_TEXT : AS_FOREIGN_INTEGER, instr});
    else if (tracer->jump && calls_any(instr, "setjmp"))
      mark_value(tracer, result, &(Disguise){AS_FOREIGN_INTEGER, tracer->jump});
    else
      mark_value(tracer, result, given);
}

static void trace_store(Tracer *tracer, const Instr *store)
{
  const Program *program = tracer->activity->program;
  const Disguise *disguise = disguise_of(tracer, operand_of(store, 1));
  /* A whole word from a table is an approximation, such as the seed of Newton's method, and is flat in its index. */
  if (disguise && disguise->kind == AS_LOOKUP && access_size(store) > 1)
    return;
  CellList cells = disguise ? cells_at(tracer->activity->cells, store, 0) : (CellList){0};
  for_each (cell, cells) {
    mark(tracer, cell, disguise);
    const Instr *first = map_get(&tracer->stores, cell);
    if (disguise->kind == AS_FOREIGN_INTEGER &&
        (!first || span_of(program, store).earliest < span_of(program, first).earliest))
      map_put(&tracer->stores, cell, (void *)store);
  }
}

static void trace(Tracer *tracer, const Instr *instr)
{
  if (has_property(instr, IS_PURE)) {
    trace_arithmetic(tracer, instr);
  } else if (instr->op == OP_LOAD && is_float(result_of(instr)->type)) {
    trace_float(tracer, instr);
  } else if (instr->op == OP_LOAD) {
    trace_load(tracer, instr);
    trace_lookup(tracer, instr);
  } else if (instr->op == OP_STORE) {
    trace_store(tracer, instr);
  } else if (!follow_links(tracer->activity->program, instr, link_disguise, tracer) &&
             (instr->op == OP_CALL || instr->op == OP_OPAQUE)) {
    trace_foreign(tracer, instr);
  }
}

static void note_overwrite(Tracer *tracer, const Instr *store)
{
  const Disguise *disguise = disguise_of(tracer, operand_of(store, 1));
  CellList cells = cells_at(tracer->activity->cells, store, 0);
  for_each (cell, cells)
    if (disguise)
      for_each (other, cell->neighbours)
        map_put(&tracer->overwrites, other, NULL);
    else if (is_float(access_type(store)))
      map_put(&tracer->overwrites, cell, (void *)store);
}

/* A loop may fill a buffer, compute with it, and then swap its bytes for output. */
static bool may_reach(const Tracer *tracer, const Instr *store, const Instr *load, const Cell *loaded)
{
  const Program *program = tracer->activity->program;
  const Instr *overwrite = map_get(&tracer->overwrites, loaded);
  unsigned stored_at = span_of(program, store).earliest;
  return stored_at < span_of(program, load).latest && !(overwrite && span_of(program, overwrite).latest > stored_at);
}

/* What foreign code has made of a float, and put where no tag can tell it from one. */
static const Disguise *disguise_in_place(const Tracer *tracer, const Instr *load)
{
  const Words *words = &tracer->words;
  CellList cells = cells_at(tracer->activity->cells, load, 0);
  for_each (cell, cells)
    for_each (other, cell->neighbours) {
      const Instr *store = map_get(&tracer->stores, other);
      if (!store || !may_reach(tracer, store, load, cell))
        continue;
      const Disguise *disguise = disguise_of(tracer, operand_of(store, 1));
      if (is_one_number(cell->object) ||
          (is_given_bits(words, disguise->origin) && takes_place_of_float(words, store, other)))
        return disguise;
    }
  return NULL;
}

/* The same, left in the caller's floats. Another store there may be to integers that are carved from a workspace. */
static const Disguise *disguise_left(const Tracer *tracer, const Instr *store)
{
  const Disguise *disguise = disguise_of(tracer, operand_of(store, 1));
  if (!disguise || disguise->kind != AS_FOREIGN_INTEGER || !is_given_bits(&tracer->words, disguise->origin) ||
      !(store->access.is_bytes || is_float(access_type(store)) || rewrites_in_place(&tracer->words, store)))
    return NULL;
  CellList cells = cells_at(tracer->activity->cells, store, 0);
  for_each (cell, cells)
    if (cell->object->shape && listed_floats(cell) && contents_at(cell->object->shape, cell->place).types & FLOAT_TYPES)
      return disguise;
  return NULL;
}

/* Other memory that is also given varied floats is a tagged union or a pool, and is read as it was written. */
static const Disguise *disguise_loaded(const Tracer *tracer, const Instr *load)
{
  CellList cells = cells_at(tracer->activity->cells, load, 0);
  for_each (cell, cells) {
    const Disguise *disguise = disguise_in(tracer, cell);
    if (disguise && (!load->is_phantom || has_only_pointers(cell->object) || disguise->kind == AS_LOOKUP) &&
        is_ours(cell->object) && !has_varied_float(cell) &&
        (disguise->kind != AS_CONVERSION || is_bare_union(cell->object)))
      return disguise;
  }
  return NULL;
}

/* The disguise that an instruction with a useful float result takes off, or null. */
static const Disguise *disguise_lifted(const Tracer *tracer, const Instr *instr)
{
  if (instr->op == OP_LOAD)
    return disguise_loaded(tracer, instr);
  const Disguise *disguise = instr->op == OP_CALL && !called_procedure(tracer->activity->program, instr)
                                 ? disguise_given(tracer, instr)
                             : instr->operands.count ? disguise_of(tracer, operand_of(instr, 0))
                                                     : NULL;
  if (instr->op == OP_BITCAST)
    return disguise && disguise->kind != AS_LOOKUP ? disguise : NULL;
  return disguise && disguise->kind == AS_TEXT && (instr->op == OP_CONVERT || instr->op == OP_CALL) ? disguise : NULL;
}

static bool refuse_disguise(Checker *checker, const Instr *reader, const Disguise *disguise)
{
  if (disguise->kind == AS_FOREIGN_INTEGER || disguise->kind == AS_TEXT) {
    refuse_foreign(checker, disguise->origin,
                   disguise->kind == AS_TEXT ? "its text is read as a floating-point value"
                                             : "it gives the bits of a floating-point value",
                   foreign_cure(disguise->origin));
    add_remark(checker, reader->location, "the value is %s here", reader->op == OP_STORE ? "written" : "read back");
    return true;
  }
  if (disguise->kind == AS_CONVERSION)
    refuse(checker, reader, "these bits: they are an integer that an active value was converted to; %s", bits_cure);
  else
    refuse(checker, reader, "these bits: they are those of an active value that %s",
           disguise->kind == AS_POINTER ? "was kept in a pointer; pass its address"
                                        : "went through a table; keep the value in a variable");
  add_remark(checker, disguise->origin->location, "the value loses its derivative here");
  return true;
}

static const Disguise *disguise_at(const Tracer *tracer, const Instr *instr)
{
  if (instr->op == OP_STORE)
    return disguise_left(tracer, instr);
  if (!instr->results.count || !is_float(result_of(instr)->type) || !is_useful(tracer->activity, result_of(instr)))
    return NULL;
  const Disguise *disguise = disguise_lifted(tracer, instr);
  return disguise || instr->op != OP_LOAD ? disguise : disguise_in_place(tracer, instr);
}

bool check_disguises(Checker *checker)
{
  Map empty = {.arena = checker->program->arena};
  Tracer tracer = {checker->activity, find_words(checker->activity), empty, empty, .changed = true};
  while (tracer.changed) {
    tracer.changed = false;
    for_each (procedure, checker->program->procedures)
      for_each_nested (instr, procedure->copy->body)
        trace(&tracer, instr);
  }
  for_each (procedure, checker->program->procedures) {
    tracer.overwrites = empty;
    for_each_nested (instr, procedure->copy->body) {
      const Disguise *disguise = disguise_at(&tracer, instr);
      if (disguise)
        return refuse_disguise(checker, instr, disguise);
      if (instr->op == OP_STORE)
        note_overwrite(&tracer, instr);
    }
  }
  return false;
}
