#include "analysis/cells.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "analysis/loans.h"
#include "ir/const.h"

#include <stdlib.h>

static Cell *intern_cell(Cells *cells, Cell wanted)
{
  Arena *arena = cells->points_to->program->arena;
  Run run = wanted.place.run;
  uintptr_t hash =
      ((uintptr_t)wanted.object->id * 1000003 + (uintptr_t)(run.stride ? wanted.place.field : run.offset)) * 2 + 1;
  Cell **list = map_entry(&cells->by_hash, (void *)hash, sizeof *list); /* NOLINT(performance-no-int-to-ptr): a key */
  for (Cell *cell = *list; cell; cell = cell->next_with_hash)
    if (cell->object == wanted.object && cell->type == wanted.type && cell->is_exact == wanted.is_exact &&
        cell->is_bytes == wanted.is_bytes && same_place(cell->place, wanted.place))
      return cell;
  Cell *cell = arena_new(arena, Cell);
  *cell = wanted;
  cell->varied_from = NEVER;
  cell->next_with_hash = *list;
  *list = cell;
  list_push(arena, cells->by_object[cell->object->id], cell);
  return cell;
}

static const void *operand_key(const Instr *instr, unsigned operand)
{
  return &instr->operands.items[operand];
}

static void add_cells(Cells *cells, const Instr *instr, unsigned operand, Type type, int64_t size)
{
  TargetList targets = targets_of(cells->points_to, operand_of(instr, operand));
  CellList *list = map_entry(&cells->by_operand, operand_key(instr, operand), sizeof *list);
  for_each (target, targets)
    list_push(cells->points_to->program->arena, *list,
              intern_cell(cells, (Cell){.object = target.object,
                                        .place = place_of_access(target.place, instr, size),
                                        .type = type,
                                        .is_exact = instr->access.is_exact,
                                        .is_bytes = instr->access.is_bytes}));
}

CellList cells_at(const Cells *cells, const Instr *instr, unsigned operand)
{
  const CellList *list = map_get(&cells->by_operand, operand_key(instr, operand));
  return list ? *list : (CellList){0};
}

CellList cells_written_at(const Cells *cells, const Instr *call, unsigned operand)
{
  const CellList *list = map_get(&cells->written_by_operand, operand_key(call, operand));
  return list ? *list : (CellList){0};
}

static Cell *lent_cell(Cells *cells, Loan loan)
{
  Place place = loan.target.place;
  place.run.size = place.run.size ? place.run.size : 1;
  Cell *cell = intern_cell(cells, (Cell){.object = loan.target.object, .place = place, .type = TY_COUNT});
  cell->is_open |= loan.is_open;
  return cell;
}

static void keep_cell(Cells *cells, Cell *cell, bool is_writable, unsigned time)
{
  if (!is_ours(cell->object) || (cell->object->symbol && cell->object->symbol->is_constant))
    return;
  if (!cell->is_kept)
    list_push(cells->points_to->program->arena, cells->kept, cell);
  cell->kept_from = cell->is_kept && cell->kept_from < time ? cell->kept_from : time;
  cell->is_kept = true;
  cell->is_kept_writable |= is_writable;
}

static void add_lent_cells(Cells *cells, const Instr *call, unsigned operand)
{
  const Program *program = cells->points_to->program;
  CellList *all = map_entry(&cells->by_operand, operand_key(call, operand), sizeof *all);
  CellList *written = map_entry(&cells->written_by_operand, operand_key(call, operand), sizeof *written);
  LoanList loans = loans_of(cells->points_to, call, operand);
  for_each (loan, loans) {
    Cell *cell = lent_cell(cells, loan);
    list_push(program->arena, *all, cell);
    if (loan.is_writable)
      list_push(program->arena, *written, cell);
    if (is_listed_operand(call, operand) && keeps_loan(call, operand, loan))
      keep_cell(cells, cell, loan.is_writable, span_of(program, call).earliest);
  }
}

/* Whether an integer is computed as one, rather than from bits that were read or cast. */
static bool is_plain_integer(const Value *value, unsigned depth)
{
  const Instr *instr = value->definition;
  if (!instr || !depth)
    return !const_equals(value, 0);
  if (instr->op == OP_LOAD || instr->op == OP_BITCAST)
    return false;
  if (has_property(instr, IS_PURE) && !has_property(instr, IS_COMPARISON))
    for_each (operand, instr->operands)
      if (is_integer(operand->type) && !operand->constant && !is_plain_integer(operand, depth - 1))
        return false;
  return true;
}

/* Bits are masked or shifted before they serve as an index or a count. */
static void mark_counters(Cells *cells, const Value *value, unsigned depth)
{
  const Instr *instr = value->definition;
  if (!instr || !depth || !is_integer(value->type))
    return;
  if (instr->op == OP_LOAD) {
    CellList loaded = cells_at(cells, instr, 0);
    for_each (cell, loaded)
      cell->holds_integers |= !cell->is_bytes;
  } else if (instr->op == OP_CONVERT || instr->op == OP_ADD || instr->op == OP_SUB || instr->op == OP_MUL ||
             instr->op == OP_MAX) {
    for_each (operand, instr->operands)
      mark_counters(cells, operand, depth - 1);
  }
}

static bool is_declared_integer(const Instr *access, const Cell *cell)
{
  Contents by_pointer = contents_by_pointer(operand_of(access, 0), access_size(access));
  Contents by_object = cell->object->shape ? contents_at(cell->object->shape, cell->place) : (Contents){0};
  bool is_plain_field = by_pointer.types && !((by_pointer.types | by_object.types) & FLOAT_TYPES);
  return !access->access.is_bytes && (is_plain_field || by_pointer.has_variant || by_object.has_variant);
}

/* An allocator in another unit gives memory of no type. If that may replace an array of integers, it is one. */
static bool may_be_listed_integer(CellList accessed)
{
  for_each (cell, accessed)
    if (cell->object->kind == OBJECT_LISTED && !cell->is_bytes && !may_lend_floats(cell->object->shape))
      return true;
  return false;
}

static bool depends_on_static(const Value *value, unsigned depth)
{
  const Instr *instr = value->definition;
  if (instr && instr->op == OP_LOAD)
    return split_address(operand_of(instr, 0)).base->symbol != NULL;
  if (instr && depth && has_property(instr, IS_PURE))
    for_each (operand, instr->operands)
      if (depends_on_static(operand, depth - 1))
        return true;
  return false;
}

/* A pool is indexed by a static counter, and its parts are as separate as heap blocks. */
static bool is_named(const Value *address)
{
  for (; defined_by(address, OP_OFFSET) || defined_by(address, OP_MEMBER); address = operand_of(address->definition, 0))
    if (address->definition->op == OP_OFFSET && depends_on_static(operand_of(address->definition, 1), 4))
      return false;
  return address->symbol != NULL;
}

/* The pointer that an address indexes. In a pool, each block has its own. */
static const Value *indexed_pointer(const Value *address)
{
  const Value *base = split_address((Value *)address).base;
  return defined_by(base, OP_OFFSET) ? operand_of(base->definition, 0) : base;
}

static bool is_float_pointer(const Cells *cells, const Value *pointer)
{
  return map_get(&cells->float_bases, pointer) || (pointer->pointee && pointer->pointee->holds_float);
}

Evidence evidence_on(const Cells *cells, const Value *integer)
{
  while (defined_by(integer, OP_CONVERT))
    integer = operand_of(integer->definition, 0);
  const Instr *load = defined_by(integer, OP_LOAD);
  if (!load || load->is_phantom)
    return SHOWS_NOTHING;
  const Value *address = operand_of(load, 0), *base = split_address((Value *)address).base;
  if (load->access.is_bytes)
    return address->pointee && contents_of(address->pointee).types == 1U << TY_F64 ? SHOWS_BITS : SHOWS_NOTHING;
  /* The pool itself is the base of every block. */
  bool is_shared = is_float_pointer(cells, base) ||
                   (indexed_pointer(base) != root_of(base) && is_float_pointer(cells, indexed_pointer(base)));
  return !is_shared || contents_by_pointer(address, access_size(load)).has_variant ? SHOWS_INTEGER : SHOWS_NOTHING;
}

static void describe_access(Cells *cells, const Instr *access)
{
  if (is_float(access_type(access))) {
    map_add(&cells->float_bases, split_address(operand_of(access, 0)).base);
    map_add(&cells->float_bases, indexed_pointer(operand_of(access, 0)));
  }
  CellList accessed = cells_at(cells, access, 0);
  bool is_integer_array = may_be_listed_integer(accessed);
  for_each (cell, accessed) {
    *(access->op == OP_LOAD ? &cell->is_read : &cell->is_written) = true;
    cell->is_named |= is_named(operand_of(access, 0));
    if (is_integer(cell->type))
      cell->holds_integers |= (access->op == OP_STORE && is_plain_integer(operand_of(access, 1), 6)) ||
                              is_integer_array || is_declared_integer(access, cell);
  }
}

static void add_cells_of(Cells *cells, const Instr *instr)
{
  if (instr->op == OP_OFFSET || instr->op == OP_FOR)
    mark_counters(cells, operand_of(instr, instr->op == OP_OFFSET), 6);
  if (instr->op == OP_COPY || instr->op == OP_FILL)
    mark_counters(cells, operand_of(instr, 2), 6);
  if (instr->op == OP_LOAD || instr->op == OP_STORE) {
    add_cells(cells, instr, 0, access_type(instr), access_size(instr));
    describe_access(cells, instr);
  } else if (has_property(instr, IS_ACCESS)) {
    for (unsigned side = 0; side <= (instr->op == OP_COPY); side++)
      add_cells(cells, instr, side, TY_COUNT, access_size(instr));
    CellList written = instr->is_spelled_out && instr->op == OP_COPY ? cells_at(cells, instr, 0) : (CellList){0};
    for_each (cell, written)
      cell->holds_integers |= (contents_of(instr->shape).types & INTEGER_TYPES) != 0;
  } else if (rules_of(instr)) {
    for (unsigned i = 1; i < instr->operands.count; i++)
      add_lent_cells(cells, instr, i);
  } else if (instr->op == OP_OPAQUE || (instr->op == OP_CALL && !called_procedure(cells->points_to->program, instr))) {
    const KnownFunction *known = known_callee(instr);
    if (known && (known->flags & WRITES_INTEGERS))
      return;
    for_each (operand, instr->operands) {
      char use = operand_use(instr, operand_at);
      if (use == 'n')
        mark_counters(cells, operand, 6);
      if (operand->type == TY_PTR && (use == 'r' || use == 'w'))
        add_cells(cells, instr, operand_at, TY_COUNT, operand_extent(instr, operand_at));
    }
  }
}

static Cell whole_of(const Object *object)
{
  return (Cell){.object = (Object *)object, .place.run = {0, 1, 1}, .type = TY_COUNT};
}

Cell *exposed_cell(const Cells *cells, const Object *object)
{
  return object->is_readable ? intern_cell((Cells *)cells, whole_of(object)) : NULL;
}

static int64_t start_of(const Cell *cell)
{
  return cell->place.run.stride ? -ENDLESS : cell->place.run.offset;
}

static int64_t end_of(const Cell *cell)
{
  return cell->place.run.stride ? ENDLESS : cell->place.run.offset + cell->place.run.size;
}

static int compare_starts(const void *left, const void *right)
{
  int64_t a = start_of(*(Cell *const *)left), b = start_of(*(Cell *const *)right);
  return (a > b) - (a < b);
}

static void find_neighbours(Arena *arena, CellList cells)
{
  if (cells.count)
    qsort((void *)cells.items, cells.count, sizeof(Cell *), compare_starts);
  for_each (cell, cells) {
    list_push(arena, cell->neighbours, cell);
    for (unsigned i = cell_at + 1; i < cells.count && start_of(cells.items[i]) < end_of(cell); i++) {
      Cell *other = cells.items[i];
      bool are_apart = cell->is_exact && other->is_exact && cell->type != other->type;
      if (!are_apart && places_overlap(cell->place, other->place)) {
        list_push(arena, cell->neighbours, other);
        list_push(arena, other->neighbours, cell);
      }
    }
  }
}

static bool has_float_neighbour(const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (other->type != TY_COUNT && is_float(other->type))
      return true;
  return false;
}

/* What is copied from a variable that holds only integers is an integer too. */
static void follow_integer_copy(Cells *cells, const Instr *store)
{
  const Instr *load = is_integer(access_type(store)) ? defined_by(operand_of(store, 1), OP_LOAD) : NULL;
  CellList sources = load ? cells_at(cells, load, 0) : (CellList){0}, written = cells_at(cells, store, 0);
  for_each (source, sources)
    if (source->holds_integers && !has_float_neighbour(source))
      for_each (cell, written)
        cell->holds_integers = true;
}

Cells *find_cells(const PointsTo *points_to)
{
  Arena *arena = points_to->program->arena;
  Cells *cells = arena_new(arena, Cells);
  *cells = (Cells){points_to,
                   {.arena = arena},
                   {.arena = arena},
                   {.arena = arena},
                   arena_array(arena, CellList, points_to->objects.count),
                   .written_by_operand.arena = arena};
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      add_cells_of(cells, instr);
  for_each (object, points_to->objects) {
    LoanList loans = object->is_shared ? loans_of_object(points_to, object) : (LoanList){0};
    for_each (loan, loans)
      keep_cell(cells, lent_cell(cells, loan), true, 0);
  }
  for_each (object, points_to->objects) {
    exposed_cell(cells, object);
    find_neighbours(arena, cells->by_object[object->id]);
  }
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (instr->op == OP_STORE)
        follow_integer_copy(cells, instr);
  return cells;
}
