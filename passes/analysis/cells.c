#include "analysis/cells.h"

#include "analysis/address.h"
#include "ir/const.h"

#include <stdlib.h>

static Cell *intern_cell(Cells *cells, Cell wanted)
{
  Arena *arena = cells->points_to->program->arena;
  Run run = wanted.place.run;
  uintptr_t hash = ((uintptr_t)wanted.object->id * 1000003 + (uintptr_t)(run.stride ? 0 : run.offset)) * 2 + 1;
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
                                        .place = place_of_size(target.place, size),
                                        .type = type,
                                        .is_exact = instr->access.is_exact,
                                        .is_bytes = instr->access.is_bytes}));
}

CellList cells_at(const Cells *cells, const Instr *instr, unsigned operand)
{
  const CellList *list = map_get(&cells->by_operand, operand_key(instr, operand));
  return list ? *list : (CellList){0};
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

static void add_cells_of(Cells *cells, const Instr *instr)
{
  if (instr->op == OP_LOAD || instr->op == OP_STORE) {
    add_cells(cells, instr, 0, access_type(instr), access_size(instr));
    CellList stored =
        instr->op == OP_STORE && is_integer(access_type(instr)) ? cells_at(cells, instr, 0) : (CellList){0};
    for_each (cell, stored)
      cell->holds_integers |= is_plain_integer(operand_of(instr, 1), 6);
  } else if (has_property(instr, IS_ACCESS)) {
    for (unsigned side = 0; side <= (instr->op == OP_COPY); side++)
      add_cells(cells, instr, side, TY_COUNT, access_size(instr));
    CellList written = instr->is_spelled_out && instr->op == OP_COPY ? cells_at(cells, instr, 0) : (CellList){0};
    for_each (cell, written)
      cell->holds_integers |= (contents_of(instr->shape).types & INTEGER_TYPES) != 0;
  } else if (instr->op == OP_OPAQUE || (instr->op == OP_CALL && !called_procedure(cells->points_to->program, instr))) {
    for_each (operand, instr->operands) {
      const Shape *shape = instr->passing ? instr->passing[operand_at].shape : NULL;
      char use = operand_use(instr, operand_at);
      if (operand->type == TY_PTR && (use == 'r' || use == 'w'))
        add_cells(cells, instr, operand_at, TY_COUNT, shape ? shape->size : UNKNOWN_SIZE);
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

Cells *find_cells(const PointsTo *points_to)
{
  Arena *arena = points_to->program->arena;
  Cells *cells = arena_new(arena, Cells);
  *cells =
      (Cells){points_to, {.arena = arena}, {.arena = arena}, arena_array(arena, CellList, points_to->objects.count)};
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      add_cells_of(cells, instr);
  for_each (object, points_to->objects) {
    exposed_cell(cells, object);
    find_neighbours(arena, cells->by_object[object->id]);
  }
  return cells;
}
