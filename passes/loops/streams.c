#include "loops/streams.h"

#include "analysis/address.h"
#include "analysis/effects.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "loops/sums.h"

enum { MOST_ARRAYS = 48, MOST_TESTS = 64, FARTHEST_NEIGHBOUR = 8 };

static Array *array_for(Walk *walk, const Array *wanted, int64_t *offset)
{
  int64_t size = type_size(wanted->type), reach = wanted->moves ? FARTHEST_NEIGHBOUR * size : 0;
  for_each (array, walk->arrays)
    if (array->type == wanted->type && array->moves == wanted->moves &&
        constant_difference(&wanted->start, &array->start, offset) && *offset % size == 0 && *offset <= reach &&
        *offset >= -reach)
      return array;
  Array *array = arena_new(walk->arena, Array);
  *array = *wanted;
  *offset = 0;
  list_push(walk->arena, walk->arrays, array);
  return array;
}

static Stream *stream_for(Arena *arena, Array *array, int64_t offset)
{
  for_each (stream, array->streams)
    if (stream.offset == offset)
      return &array->streams.items[stream_at];
  list_push(arena, array->streams, (Stream){.offset = offset});
  int64_t end = offset + type_size(array->type);
  array->low = offset < array->low ? offset : array->low;
  array->high = end > array->high ? end : array->high;
  return &list_last(array->streams);
}

static const char *add_access(Walk *walk, Instr *access, bool is_summed)
{
  Array wanted = {.type = access_type(access)};
  Polynomial step;
  int64_t stride, offset;
  if (!const_equals(*guard_of(access), 1) || access->access.is_volatile)
    return "an access is conditional or volatile";
  if (!expand_address(&wanted.start, operand_of(access, 0)) || !take_stride(&wanted.start, walk->loop, &step) ||
      !is_invariant_polynomial(&wanted.start, walk->loop) || !constant_difference(&step, NULL, &stride) ||
      (stride && stride != type_size(wanted.type)))
    return "an access does not move up one element at a time";
  wanted.moves = wanted.is_summed = stride != 0;
  Array *array = array_for(walk, &wanted, &offset);
  array->is_written |= access->op == OP_STORE;
  array->is_summed &= is_summed;
  Stream *stream = stream_for(walk->arena, array, offset);
  list_push(walk->arena, stream->accesses, access);
  return walk->arrays.count > MOST_ARRAYS ? "it uses too many arrays" : NULL;
}

const char *find_arrays(Walk *walk)
{
  const Block *body = walk->loop->blocks[0];
  walk->uses = count_uses(walk->arena, body);
  Map summed = find_summed(walk->function, &walk->uses, body);
  const char *obstacle = NULL;
  for_each_instr (instr, body)
    if (!obstacle && has_property(instr, IS_ACCESS))
      obstacle = add_access(walk, instr, map_get(&summed, instr));
  for_each (array, walk->arrays)
    if (!obstacle && array->is_written && !array->is_summed && array->streams.count > 1)
      obstacle = "an iteration uses an element that its neighbour writes";
  return obstacle;
}

/* Tests. */

static bool may_conflict(const Array *a, const Array *b)
{
  if ((!a->is_written && !b->is_written) || (a->is_summed && b->is_summed))
    return false;
  for_each (a_stream, a->streams)
    for_each (b_stream, b->streams)
      for_each (a_access, a_stream.accesses)
        for_each (b_access, b_stream.accesses)
          if (may_share_memory(a_access, b_access) && !are_separate_reservations(a_access, b_access))
            return true;
  return false;
}

/* Whether its accesses stay as they are, so that it does no harm if another such array is the very same. */
static bool is_plain(const Walk *walk, const Array *array)
{
  InstrList accesses = array->streams.items[0].accesses;
  const Instr *first = accesses.items[0], *last = list_last(accesses);
  if (!array->moves || array->streams.count > 1 || accesses.count > 2)
    return false;
  return first == last ||
         (first->op == OP_LOAD && last->op == OP_STORE && stored_value(walk->function, last) != result_of(first));
}

static Value *build_length(Builder *builder, const Array *array, Value *steps)
{
  Value *stride = const_int(builder->module, TY_U64, array->moves ? type_size(array->type) : 0);
  return build_binary(builder, OP_ADD, build_binary(builder, OP_MUL, steps, stride),
                      const_int(builder->module, TY_U64, array->high - array->low));
}

/* They overlap if -length(b) < b - a < length(a), which is one comparison of unsigned numbers. */
static Value *build_pair_apart(const Walk *walk, Builder *builder, const Array *a, const Array *b, int64_t span)
{
  Module *module = builder->module;
  bool in_step = a->moves && b->moves && a->type == b->type;
  Value *one = const_int(module, TY_U64, 1);
  Value *count = in_step && !walk->loop->descending ? const_int(module, TY_U64, span)
                                                    : build_convert(builder, TY_U64, operand_of(walk->loop, 0));
  Value *steps = build_binary(builder, OP_SUB, count, one);
  Value *distance = build_convert(builder, TY_U64, build_difference(builder, &b->start, &a->start));
  Value *slack = build_binary(builder, OP_SUB, build_length(builder, b, steps), one);
  Value *shifted = build_binary(builder, OP_ADD, slack, const_int(module, TY_U64, b->low - a->low));
  Value *apart = build_binary(builder, OP_LE, build_binary(builder, OP_ADD, build_length(builder, a, steps), slack),
                              build_binary(builder, OP_ADD, distance, shifted));
  if (!in_step || !is_plain(walk, a) || !is_plain(walk, b))
    return apart;
  return build_binary(builder, OP_OR, apart, build_binary(builder, OP_EQ, distance, const_int(module, TY_U64, 0)));
}

Value *build_apart(const Walk *walk, Builder *builder, int64_t span)
{
  Value *apart = const_bool(builder->module, true);
  unsigned tests = 0;
  for_each (a, walk->arrays)
    for_each (b, walk->arrays)
      if (a_at < b_at && may_conflict(a, b)) {
        if (++tests > MOST_TESTS)
          return NULL;
        apart = build_binary(builder, OP_AND, build_pair_apart(walk, builder, a, b, span), apart);
      }
  return apart;
}

/* Rewriting. */

static Value *recompute(Builder *builder, Map *values, Value *value, const Instr *loop)
{
  value = resolve(value);
  if (!is_invariant_in(value, loop) && !map_get(values, value)) {
    for_each (operand, value->definition->operands)
      recompute(builder, values, operand, loop);
    clone_instr(builder, values, value->definition);
  }
  return mapped_value(values, value);
}

Value *address_at(const Walk *walk, Builder *builder, const Instr *access, Value *index)
{
  Map values = {.arena = walk->arena};
  map_put(&values, walk->loop->blocks[0]->parameters.items[0], index);
  return recompute(builder, &values, operand_of(access, 0), walk->loop);
}

/* Either of the two that are left may be null. */
typedef struct Ends {
  Instr *load, *store;
} Ends;

static Ends merge_stream(const Walk *walk, const Stream *stream)
{
  Ends ends = {0};
  Value *held = NULL;
  for_each (access, stream->accesses)
    if (access->op == OP_STORE) {
      if (ends.store)
        remove_instr(ends.store);
      ends.store = access;
      held = access->operands.items[1] = stored_value(walk->function, access);
    } else if (held) {
      replace_value(result_of(access), held);
      remove_instr(access);
    } else {
      ends.load = access;
      held = result_of(access);
    }
  if (ends.load && ends.store && held == result_of(ends.load)) {
    remove_instr(ends.store);
    ends.store = NULL;
  }
  return ends;
}

static void hold_in_value(const Walk *walk, const Array *array, Ends ends, Value *first)
{
  Module *module = walk->function->module;
  Builder before = builder_before(module, walk->loop), after = builder_after(module, walk->loop);
  Value *address = address_at(walk, &before, array->streams.items[0].accesses.items[0], first);
  Value *value = build_load(&before, array->type, address);
  value->definition->access = (ends.load ? ends.load : ends.store)->access;
  if (ends.store) {
    Carried carried = add_carried(module, walk->loop, value);
    *carried.next = operand_of(ends.store, 1);
    value = carried.current;
    value->is_derivative = is_in_shadow(walk->function, ends.store);
    build_store(&after, address, carried.last)->access = ends.store->access;
    remove_instr(ends.store);
  }
  if (ends.load) {
    replace_value(result_of(ends.load), value);
    remove_instr(ends.load);
  }
}

void merge_accesses(const Walk *walk, const Array *array, Value *first)
{
  for_each (stream, array->streams) {
    Ends ends = merge_stream(walk, &stream);
    if (!array->moves)
      hold_in_value(walk, array, ends, first);
  }
}
