/* Calls of a static function that has no contract.

   Each of its outcomes is a state whose roots are its parameters and its result. Its inputs stand for the caller's
   terms, so an outcome applies if their ranges agree; then the caller repeats its stores and its changes of count. */
#include "ownership/walk.h"

#include <string.h>

typedef struct Importer {
  Walk *walk;
  const State *outcome;
  Id images[TERM_LIMIT];
  bool is_bound[TERM_LIMIT]; /* to a term that the caller had before the call */
} Importer;

/* What the caller must do to the count, apart from the stores that it repeats. */
static int change_of_count(const State *outcome, Id id)
{
  return is_followed(&outcome->terms[id]) ? outcome->terms[id].object.count + count_stores(outcome, id) : 0;
}

static bool bind_input(Importer *importer, Id id, Id actual)
{
  State *state = importer->walk->state;
  const Term *term = &importer->outcome->terms[id];
  if (state->terms[actual].opposes_zero && range_has(term->range, 0) && is_informative(importer->outcome, id))
    return false;
  if (importer->images[id] && !refine(state, actual, range_of(state, importer->images[id])))
    return false;
  if (!is_literal(term) && !importer->images[id]) {
    importer->images[id] = actual;
    importer->is_bound[id] = true;
  }
  return refine(state, actual, term->range);
}

static Id address_of_cell(Importer *importer, const Cell *cell)
{
  State *state = importer->walk->state;
  return compute_term(state, OP_OFFSET, TY_PTR, importer->images[cell->base], constant_term(state, cell->offset));
}

static Place place_of_cell(const State *outcome, const Cell *cell, Id content)
{
  return (Place){cell->type, outcome->terms[content].object.kind ? HOLDS_OBJECT : HOLDS_OTHER, cell->field};
}

static bool is_root(const State *outcome, Id id)
{
  return outcome->root_count && outcome->roots[outcome->root_count - 1] == id;
}

static bool bind_inputs(Importer *importer)
{
  Walk *walk = importer->walk;
  const State *outcome = importer->outcome;
  const Instr *call = walk->step->instr;
  for (unsigned i = 0; i < direct_callee(call)->parameter_types.count; i++)
    if (!bind_input(importer, outcome->roots[i], term_of(walk, operand_of(call, i + 1))))
      return false;
  for_each_term (id, outcome)
    if (is_symbol(&outcome->terms[id]) && !bind_input(importer, id, symbol_term(walk, outcome->terms[id].identity)))
      return false;
  bool is_loaded[CELL_LIMIT] = {0};
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for_each_cell (cell, outcome) {
      if (is_loaded[cell - outcome->cells] || !cell->initial || !importer->is_bound[cell->base])
        continue;
      has_changed = is_loaded[cell - outcome->cells] = true;
      Id address = address_of_cell(importer, cell);
      /* A mere test in the helper must not replace what the caller expects of a stale cell. */
      if (cell->initial == cell->value && !change_of_count(outcome, cell->initial) && is_stale(walk->state, address) &&
          !is_root(outcome, cell->initial))
        continue;
      Id actual = load_from(walk, address, place_of_cell(outcome, cell, cell->initial));
      if (!bind_input(importer, cell->initial, actual))
        return false;
    }
  }
  return true;
}

static Id import_object(Importer *importer, Id id)
{
  Walk *walk = importer->walk;
  const Object *model = &importer->outcome->terms[id].object;
  int count = change_of_count(importer->outcome, id);
  if (count < 0 || model->is_dead || importer->outcome->terms[id].is_input)
    return unknown_term(walk->state, TY_PTR);
  Id image = create_object(walk, count ? EVENT_CREATED : EVENT_LENT, model->kind, count);
  if (image == NO_TERM)
    return image;
  Object *object = &term_at(walk, image)->object;
  object->spare = model->spare;
  object->is_floating = model->is_floating;
  object->may_float = model->may_float;
  return image;
}

static Id import_term(Importer *importer, Id id)
{
  State *state = importer->walk->state;
  const Term *term = &importer->outcome->terms[id];
  if (id == NO_TERM || importer->images[id])
    return importer->images[id];
  if (is_literal(term))
    return constant_term(state, term->range.low);
  if (is_defined(term) && term->op != TERM_RELOADED) {
    Id left = import_term(importer, term->left), right = import_term(importer, term->right);
    return importer->images[id] = term->op < OP_COUNT
                                      ? compute_term(state, term->op, term->type, left, right)
                                      : recall_term(state, term->op, term->identity, term->type, left, right);
  }
  Id image = is_followed(term) ? import_object(importer, id) : unknown_term(state, term->type);
  state->terms[image].opposes_zero = image && term->opposes_zero;
  return importer->images[id] = image;
}

static bool import_facts(Importer *importer)
{
  for_each_term (id, importer->outcome) {
    const Term *term = &importer->outcome->terms[id];
    if (!importer->is_bound[id] && !is_literal(term) &&
        !refine(importer->walk->state, import_term(importer, id), term->range))
      return false;
  }
  return true;
}

/* Effects, in an order that lets no object die early. */

static void start_effects(Importer *importer, Id id)
{
  Walk *walk = importer->walk;
  const Term *term = &importer->outcome->terms[id];
  Id actual = importer->images[id];
  int change = change_of_count(importer->outcome, id);
  if (term->is_exposed)
    expose_memory(walk, actual);
  if (term->is_escaped && actual && !term_at(walk, root_of(walk->state, actual))->is_slot)
    term_at(walk, root_of(walk->state, actual))->is_escaped = !is_single(term_at(walk, actual)->range);
  if (change == 0 && is_followed(term) && (term->depth == 0 || term->object.was_used))
    use_object(walk, actual);
  if ((term->is_forgotten || term->object.is_doubted) && is_symbol(term))
    term_at(walk, actual)->object.is_doubted = is_followed(term_at(walk, actual));
  bool is_whole = root_of(walk->state, actual) == actual;
  if (term->is_forgotten || (!is_followed(term) && is_followed(term_at(walk, actual))) || (change && !is_whole))
    forget(walk->state, actual);
  for (; change > 0; change--)
    retain(walk, actual);
}

static void repeat_stores(Importer *importer)
{
  const State *outcome = importer->outcome;
  for_each_cell (cell, outcome) {
    if (!cell->is_written)
      continue;
    Id value = import_term(importer, cell->value);
    import_term(importer, cell->base);
    /* Unless it fills a cache once, a global may only show what the caller owns. */
    if (is_symbol(&outcome->terms[cell->base]) && !importer->is_bound[cell->value] &&
        !is_zero(outcome->terms[cell->initial].range) && is_followed(term_at(importer->walk, value)))
      term_at(importer->walk, value)->object.spare = 1;
    store_to(importer->walk, address_of_cell(importer, cell), value, place_of_cell(outcome, cell, cell->value));
  }
}

/* A helper that empties a field and returns what was there gives the field's reference to its caller. */
static void take_emptied_field(const Importer *importer)
{
  const State *outcome = importer->outcome;
  for_each_cell (cell, outcome) {
    Id taken = importer->images[cell->initial];
    Term *term = term_at(importer->walk, taken);
    if (cell->is_written && is_zero(outcome->terms[cell->value].range) && is_root(outcome, cell->initial) &&
        !change_of_count(outcome, cell->initial) && is_followed(term) && term->object.spare && !term->object.count &&
        !term->is_input && !count_stores(importer->walk->state, taken)) {
      term->object.spare--;
      give_back(importer->walk, taken);
    }
  }
}

static void keep_as_helper_does(Importer *importer, Id id)
{
  const Object *model = &importer->outcome->terms[id].object;
  if (is_followed(&importer->outcome->terms[id]) && (model->is_kept || model->keeper))
    keep_alive(importer->walk, importer->images[id], model->is_kept ? NO_TERM : importer->images[model->keeper]);
}

static void finish_effects(Importer *importer, Id id)
{
  Walk *walk = importer->walk;
  const Object *model = &importer->outcome->terms[id].object;
  Id actual = importer->images[id];
  if (model->was_sunk && term_at(walk, actual)->object.may_float)
    forget(walk->state, actual);
  if (model->was_sunk)
    sink(walk, actual, NO_TERM);
  for (int change = change_of_count(importer->outcome, id); change < 0; change++)
    if (model->was_released)
      release(walk, actual);
    else
      consume(walk, actual, NO_TERM);
}

/* A helper that gives a new reference has not also failed, whatever it let its callees do to `error`. */
static void clear_errors(const Importer *importer)
{
  Walk *walk = importer->walk;
  const State *outcome = importer->outcome;
  bool has_succeeded = false;
  for_each_term (id, outcome)
    has_succeeded |= !outcome->terms[id].is_input && change_of_count(outcome, id) > 0;
  for (unsigned i = 0; has_succeeded && i < direct_callee(walk->step->instr)->parameter_types.count; i++) {
    const Value *error = operand_of(walk->step->instr, i + 1);
    const Shape *shape = defined_by(error, OP_SLOT) ? error->definition->shape : NULL;
    if (shape && shape->kind == SHAPE_SCALAR && names_an_error(error->name) &&
        outcome->terms[outcome->roots[i]].is_exposed)
      store_to(walk, term_of(walk, error), constant_term(walk->state, 0), (Place){shape->scalar, HOLDS_OTHER, NULL});
  }
}

/* Ignored statuses. */

static bool consumes_more(const State *first, const State *second)
{
  for (unsigned i = 0; i + 1 < first->root_count; i++)
    if (change_of_count(first, first->roots[i]) < 0 && is_followed(&second->terms[second->roots[i]]) &&
        change_of_count(second, second->roots[i]) == 0)
      return true;
  return false;
}

/* An ignored status counts as success, which is the outcome that consumes and returns no negative number. */
static bool is_ignored_failure(const Step *call, const State *outcome)
{
  if (!call->is_ignored || !call->instr->results.count || result_of(call->instr)->type == TY_PTR)
    return false;
  Range status = range_of(outcome, outcome->roots[outcome->root_count - 1]);
  for_each (other, call->helper->outcomes) {
    Range better = range_of(other, other->roots[other->root_count - 1]);
    if (better.low >= 0 && is_empty(intersect(status, better)) && consumes_more(other, outcome))
      return true;
  }
  return false;
}

bool run_helper(Walk *walk, unsigned way)
{
  const Step *step = walk->step;
  Importer importer;
  const State *outcome = importer.outcome = step->helper->outcomes.items[way];
  importer.walk = walk;
  memset(importer.images, 0, outcome->term_count * sizeof(Id));
  memset(importer.is_bound, 0, outcome->term_count * sizeof(bool));
  if (is_ignored_failure(step, outcome) || !bind_inputs(&importer) || !import_facts(&importer))
    return false;
  /* It reads these with `va_arg`, if at all. */
  for (unsigned i = direct_callee(step->instr)->parameter_types.count + 1; i < step->instr->operands.count; i++)
    forget(walk->state, term_of(walk, operand_of(step->instr, i)));
  if (step->helper->exposes_globals)
    expose_shared(walk, true);
  for_each_term (id, outcome)
    if (importer.is_bound[id])
      start_effects(&importer, id);
  clear_errors(&importer);
  if (!step->is_ignored)
    take_emptied_field(&importer);
  repeat_stores(&importer);
  for_each_term (id, outcome)
    keep_as_helper_does(&importer, id);
  for_each_term (id, outcome)
    if (importer.is_bound[id])
      finish_effects(&importer, id);
  if (step->instr->results.count)
    bind_value(walk, result_of(step->instr), import_term(&importer, outcome->roots[outcome->root_count - 1]));
  return true;
}
