/* Two propagations, each repeated until nothing changes. Memory knows order only by the program's clock: a cell is
   varied from its first varied store on, and useful until its last useful load. */
#include "analysis/activity_solver.h"

#include "partials/partials.h"
#include "analysis/address.h"
#include "analysis/bits.h"
#include "analysis/loans.h"
#include "analysis/untyped.h"

Variation variation_of(const Activity *activity, const Value *value)
{
  return (Variation)map_number(&activity->variations, value);
}

bool is_useful(const Activity *activity, const Value *value)
{
  return map_get(&activity->useful, value) != NULL;
}

bool is_active(const Activity *activity, const Value *value)
{
  return variation_of(activity, value) && is_useful(activity, value);
}

static bool can_carry(const Value *value)
{
  return value->type != TY_BOOL && value->type != TY_PTR && defining_block(value);
}

void vary(Activity *activity, const Value *value, Variation variation)
{
  if (variation && is_float(value->type))
    variation = VARIED;
  if (variation && can_carry(value) && variation > variation_of(activity, value)) {
    map_put_number(&activity->variations, value, variation);
    activity->changed = true;
  }
}

void use(Activity *activity, const Value *value)
{
  if (can_carry(value))
    activity->changed |= map_add(&activity->useful, value);
}

static bool belongs_to_caller(const Object *object)
{
  return object->kind == OBJECT_LISTED || (object->is_output && !object->symbol);
}

unsigned listed_floats(const Cell *cell)
{
  const Object *object = cell->object;
  if (!belongs_to_caller(object) || cell->type == TY_PTR)
    return 0;
  if (cell->type != TY_COUNT && is_float(cell->type))
    return 1U << cell->type;
  bool is_declared = object->shape && (object->shape->kind != SHAPE_OPAQUE || !object->shape->may_reach_float);
  unsigned types = is_declared ? contents_at(object->shape, cell->place).types : 0;
  for_each (other, cell->neighbours)
    if (other->type != TY_COUNT && (cell->type == TY_COUNT || (cell->is_bytes && !is_declared)))
      types |= 1U << other->type;
  /* Raw bytes of the caller's that have no type may be floats. */
  bool is_raw =
      cell->type == TY_COUNT || ((cell->is_bytes || !cell->holds_integers) && type_size(cell->type) == sizeof(double));
  if (is_raw && !is_declared && object->kind == OBJECT_LISTED && !(types & FLOAT_TYPES))
    return 1U << TY_F64;
  return types & FLOAT_TYPES;
}

/* What foreign code writes is varied only as floats. */
static Variation variation_before(const Activity *activity, const Cell *cell, unsigned time)
{
  bool is_integer_cell = cell->type != TY_COUNT && is_integer(cell->type);
  bool holds_integers = false, is_varied = listed_floats(cell), is_doubtful = false;
  unsigned sizes = 0;
  if (is_varied && is_integer_cell)
    holds_integers =
        cell->object->shape ? contents_at(cell->object->shape, cell->place).types & INTEGER_TYPES : !cell->is_bytes;
  for_each (other, cell->neighbours) {
    holds_integers |= other->holds_integers;
    const Instr *writer = other->first_store;
    bool is_foreign = writer && !has_property(writer, IS_ACCESS) && !rules_of(writer);
    if (other->varied_from < time && !(is_integer_cell && is_foreign)) {
      *(other->is_doubtful ? &is_doubtful : &is_varied) = true;
      sizes |= other->type == TY_COUNT ? 0 : type_size(other->type);
    }
  }
  if (cell->object->kind == OBJECT_UNKNOWN)
    is_varied |= !is_integer_cell && activity->to_unknown_code.time < time;
  if (!is_varied && !is_doubtful)
    return NOT_VARIED;
  if (!is_integer_cell || (is_varied && !holds_integers))
    return VARIED;
  for (Type type = TY_F16; type < TY_COUNT; type++)
    sizes |= listed_floats(cell) >> type & 1 ? type_size(type) : 0;
  return sizes & type_size(cell->type) ? DOUBTFUL : NOT_VARIED;
}

bool is_varied_before(const Activity *activity, const Cell *cell, const Instr *instr)
{
  unsigned time = span_of(activity->program, instr).latest;
  for_each (other, cell->neighbours)
    if (other->varied_from < time)
      return true;
  return listed_floats(cell) || variation_before(activity, cell, time);
}

bool is_useful_after(const Activity *activity, const Cell *cell, const Instr *instr)
{
  unsigned time = span_of(activity->program, instr).earliest;
  for_each (other, cell->neighbours)
    if (other->useful_until > time)
      return true;
  return listed_floats(cell);
}

Variation read_cells(const Activity *activity, const Instr *instr, unsigned operand)
{
  Variation most = NOT_VARIED;
  CellList cells = cells_at(activity->cells, instr, operand);
  for_each (cell, cells) {
    Variation variation = variation_before(activity, cell, span_of(activity->program, instr).latest);
    most = variation > most ? variation : most;
  }
  return most;
}

void vary_cell(Activity *activity, Cell *cell, const Instr *writer, Variation variation)
{
  unsigned time = span_of(activity->program, writer).earliest;
  if (cell->object->is_detached || (cell->object->symbol && cell->object->symbol->is_constant))
    return;
  bool is_doubtful = variation == DOUBTFUL && (cell->is_doubtful || cell->varied_from == NEVER);
  activity->changed |= time < cell->varied_from || is_doubtful != cell->is_doubtful;
  cell->is_doubtful = is_doubtful;
  if (time < cell->varied_from) {
    cell->varied_from = time;
    cell->first_store = writer;
  }
}

static void use_cell(Activity *activity, Cell *cell, const Instr *reader)
{
  unsigned time = span_of(activity->program, reader).latest;
  if (time > cell->useful_until) {
    cell->useful_until = time;
    cell->last_load = reader;
    activity->changed = true;
  }
}

void leak(Activity *activity, Leak *to, const Instr *through)
{
  unsigned time = span_of(activity->program, through).earliest;
  if (time < to->time) {
    *to = (Leak){time, through};
    activity->changed = true;
  }
}

/* What other units have left in a shared static is guarded at run time. */
bool is_exposed_varied(const Activity *activity, const Instr *reader)
{
  for_each (object, activity->points_to->objects)
    if (object->is_readable && (!object->is_shared || object->is_written) &&
        (is_varied_before(activity, exposed_cell(activity->cells, object), reader) ||
         may_hide_floats(activity->program, object)))
      return true;
  return false;
}

void write_cells(Activity *activity, const Instr *instr, unsigned operand, Variation variation)
{
  CellList cells = variation ? cells_at(activity->cells, instr, operand) : (CellList){0};
  for_each (cell, cells) {
    vary_cell(activity, cell, instr, variation);
    if (cell->object->kind == OBJECT_UNKNOWN && has_property(instr, IS_ACCESS))
      leak(activity, &activity->to_unknown_code, instr);
    if (may_be_borrowed(cell->object) && has_property(instr, IS_ACCESS)) {
      leak(activity, &activity->to_imports, instr);
      vary_kept(activity, instr);
    }
  }
}

/* Whether a result of a pure instruction depends on an operand in a way that is not piecewise constant. */
static bool depends_on(const Activity *activity, const Instr *instr, unsigned result, unsigned operand)
{
  if (instr->op == OP_MATH)
    return is_float(operand_of(instr, operand)->type) && is_float(instr->results.items[result]->type) &&
           has_partial(instr, result, operand);
  if (rounds_by_shifting(instr) || !has_significand_bits(activity->cells, result_of(instr)))
    return false;
  return instr->op != OP_CONVERT || !is_float(operand_of(instr, 0)->type) || is_float(result_of(instr)->type);
}

/* Plain arithmetic on a doubtful integer shows that it was an integer. Masks and shifts suggest that it was not,
   unless it came through a pointer of its own. */
static Variation passed_on(const Activity *activity, const Instr *instr, const Value *operand)
{
  Variation variation = variation_of(activity, operand);
  if (instr->op == OP_BITCAST && operand->definition && map_get(&activity->fed, operand->definition))
    return VARIED;
  if (variation != DOUBTFUL || moves_bits(instr))
    return variation;
  Evidence evidence = evidence_on(activity->cells, operand);
  if (evidence == SHOWS_BITS || adds_to_exponent(instr))
    return VARIED;
  return instr->op >= OP_AND && instr->op <= OP_SHR && evidence != SHOWS_INTEGER ? VARIED : NOT_VARIED;
}

static void link_forward(void *activity, const Value *from, const Value *to)
{
  vary(activity, to, variation_of(activity, from));
}

static void link_backward(void *activity, const Value *from, const Value *to)
{
  if (is_useful(activity, to))
    use(activity, from);
}

static bool reads_unknown_memory(const Activity *activity, const Instr *instr, unsigned operand)
{
  CellList cells = cells_at(activity->cells, instr, operand);
  for_each (cell, cells)
    if (cell->object->kind == OBJECT_UNKNOWN)
      return true;
  return false;
}

bool reads_varied_unknown(const Activity *activity, const Instr *load)
{
  CellList cells = cells_at(activity->cells, load, 0);
  for_each (cell, cells)
    if (cell->object->kind == OBJECT_UNKNOWN && is_varied_before(activity, cell, load))
      return true;
  return is_exposed_varied(activity, load);
}

static Variation read_memory(Activity *activity, const Instr *instr, unsigned operand)
{
  if (reads_unknown_memory(activity, instr, operand) && (instr->op == OP_COPY || is_float(access_type(instr))) &&
      is_exposed_varied(activity, instr))
    return VARIED;
  return read_cells(activity, instr, operand);
}

static void propagate_varied(Activity *activity, const Instr *instr)
{
  if (has_property(instr, IS_PURE)) {
    for_each (operand, instr->operands) {
      Variation variation = passed_on(activity, instr, operand);
      for (unsigned i = 0; i < instr->results.count && variation; i++)
        if (depends_on(activity, instr, i, operand_at))
          vary(activity, instr->results.items[i], variation);
    }
  } else if (instr->op == OP_LOAD) {
    const Value *punned = float_punned_by(instr);
    if (can_carry(result_of(instr)) && variation_of(activity, result_of(instr)) != VARIED)
      vary(activity, result_of(instr),
           punned && variation_of(activity, punned) ? VARIED : read_memory(activity, instr, 0));
  } else if (instr->op == OP_STORE) {
    write_cells(activity, instr, 0, variation_of(activity, operand_of(instr, 1)));
  } else if (instr->op == OP_COPY && !instr->is_spelled_out) {
    write_cells(activity, instr, 0, read_memory(activity, instr, 1));
  } else if (rules_of(instr)) {
    vary_ruled(activity, instr);
  } else if (!follow_links(activity->program, instr, link_forward, activity) &&
             (instr->op == OP_CALL || instr->op == OP_OPAQUE)) {
    vary_foreign(activity, instr);
  }
}

static bool is_written_for_use(const Activity *activity, const Instr *write)
{
  CellList cells = cells_at(activity->cells, write, 0);
  for_each (cell, cells)
    if (is_useful_after(activity, cell, write))
      return true;
  return false;
}

void use_cells(Activity *activity, const Instr *reader, unsigned operand)
{
  CellList cells = cells_at(activity->cells, reader, operand);
  for_each (cell, cells)
    use_cell(activity, cell, reader);
}

/* Foreign code needs no case here: if what it gives is both varied and useful, it is refused. */
static void propagate_useful(Activity *activity, const Instr *instr)
{
  if (has_property(instr, IS_PURE)) {
    for_each (result, instr->results)
      if (is_useful(activity, result))
        for_each (operand, instr->operands)
          if (depends_on(activity, instr, result_at, operand_at))
            use(activity, operand);
  } else if (instr->op == OP_LOAD) {
    Variation variation = variation_of(activity, result_of(instr));
    if (is_useful(activity, result_of(instr)) && (variation || is_float(access_type(instr))))
      use_cells(activity, instr, 0);
  } else if (instr->op == OP_STORE) {
    if (!is_useful(activity, operand_of(instr, 1)) && is_written_for_use(activity, instr))
      use(activity, operand_of(instr, 1));
  } else if (instr->op == OP_COPY && !instr->is_spelled_out) {
    if (is_written_for_use(activity, instr) || copies_shared_bytes(activity->points_to, instr))
      use_cells(activity, instr, 1);
  } else if (rules_of(instr)) {
    use_ruled(activity, instr);
  } else {
    follow_links(activity->program, instr, link_backward, activity);
  }
}

static void propagate_backward(Activity *activity, const Block *block)
{
  for_each_instr_backward (instr, block) {
    for_each_owned_block (inner, instr)
      propagate_backward(activity, inner);
    propagate_useful(activity, instr);
  }
}

bool writes_derivative(const Activity *activity, const Instr *write)
{
  if (write->is_spelled_out || !is_written_for_use(activity, write))
    return false;
  if (write->op == OP_STORE ? variation_of(activity, operand_of(write, 1))
                            : write->op == OP_COPY && read_cells(activity, write, 1))
    return true;
  CellList cells = cells_at(activity->cells, write, 0);
  for_each (cell, cells)
    if (is_varied_before(activity, cell, write))
      return true;
  return false;
}

Activity *find_activity(const Cells *cells)
{
  const Program *program = cells->points_to->program;
  Activity *activity = arena_new(program->arena, Activity);
  Map empty = {.arena = program->arena};
  Leak none = {NEVER, NULL};
  *activity = (Activity){program, cells->points_to, cells, empty, empty, empty, none, none, none, none, empty, false};
  assume_kept(activity);
  const Block *body = primal_of(program)->body;
  for_each (parameter, body->parameters)
    if (program->parameters[parameter_at].is_listed)
      vary(activity, parameter, VARIED);
  do {
    activity->changed = false;
    for_each (procedure, program->procedures)
      if (!writes_only_constants(procedure))
        for_each_nested (instr, procedure->copy->body)
          propagate_varied(activity, instr);
  } while (activity->changed);

  if (program->has_listed_result && body->last->operands.count)
    use(activity, operand_of(body->last, 0));
  do {
    activity->changed = false;
    for_each (procedure, program->procedures)
      propagate_backward(activity, procedure->copy->body);
  } while (activity->changed);
  return activity;
}
