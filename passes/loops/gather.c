/* Turn the scatter of a stencil's reverse into one update of each element.

   The reverse of reading a[i - 1], a[i] and a[i + 1] adds to three neighbours, and as vectors each of those loads
   would wait for a store that it half overlaps. Instead, what is meant for a higher element is carried on to the
   iteration in which that element is the lowest, and what is left at the end is added after the loop.

   Legal because the array is only added to, and no access in the loop but another such sum meets it: only the order
   of a sum of derivatives changes. No element is touched that the loop would not have touched.

   In the same way, neighbours that are only read are loaded once, as the highest, and carried on. No store can come
   between, since the array is apart from every store of the block of iterations that loads it.

   Needs:  a loop whose arrays are apart.
   Leaves: carried values whose next value is computed before they are used. */
#include "loops/streams.h"
#include "loops/sums.h"

/* With two iterations, a wider gap would leave an element in between untouched. */
enum { WIDEST_GAP = 2 };

static bool is_dense(const Array *array)
{
  int64_t size = type_size(array->type);
  for_each (stream, array->streams) {
    bool has_next = stream.offset + size == array->high;
    for_each (other, array->streams)
      has_next |= other.offset > stream.offset && other.offset <= stream.offset + WIDEST_GAP * size;
    if (!has_next)
      return false;
  }
  return true;
}

/* Removes the updates at an offset, and returns `total` with their amounts. */
static Value *take_amounts(Builder *builder, const Array *array, int64_t offset, Value *total)
{
  for_each (stream, array->streams)
    for (unsigned i = 0; stream.offset == offset && i < stream.accesses.count; i += 2) {
      Instr *load = stream.accesses.items[i], *store = stream.accesses.items[i + 1];
      Instr *sum = operand_of(store, 1)->definition;
      total = build_binary(builder, sum->op, total, amount_added(sum, result_of(load)));
      remove_instr(store);
      remove_instr(sum);
      remove_instr(load);
    }
  return total;
}

bool gather_sums(const Walk *walk, const Array *array, Value *end)
{
  Module *module = walk->function->module;
  if ((array->streams.count == 1 && array->streams.items[0].accesses.count == 2) || !is_dense(array))
    return false;
  const Instr *lowest = NULL;
  for_each (stream, array->streams)
    lowest = !lowest || stream.offset == array->low ? stream.accesses.items[0] : lowest;
  if (!lowest)
    return false;
  Builder inside = builder_before(module, walk->loop->blocks[0]->last), after = builder_after(module, walk->loop);
  Value *nothing = const_parse(module, array->type, "-0.0"), *pending = nothing;
  int64_t size = type_size(array->type);
  for (int64_t offset = array->high - size; offset > array->low; offset -= size) {
    Carried delay = add_carried(module, walk->loop, nothing);
    *delay.next = take_amounts(&inside, array, offset, pending);
    pending = delay.current;
    Value *index = build_binary(&after, OP_ADD, end, build_i64(&after, (offset - array->low) / size - 1));
    add_to_memory(&after, address_at(walk, &after, lowest, index), delay.last, lowest->access);
  }
  add_to_memory(&inside, operand_of(lowest, 0), take_amounts(&inside, array, array->low, pending), lowest->access);
  return true;
}

static Value *load_like(const Walk *walk, Builder *builder, const Instr *model, Value *index)
{
  Value *value = build_load(builder, result_of(model)->type, address_at(walk, builder, model, index));
  value->definition->access = model->access;
  return value;
}

void share_loads(const Walk *walk, const Array *array, Value *first)
{
  Module *module = walk->function->module;
  int64_t size = type_size(array->type);
  const Instr *highest = NULL;
  for_each (stream, array->streams)
    highest = stream.offset + size == array->high ? stream.accesses.items[0] : highest;
  if (!highest || array->streams.count == 1 || !is_dense(array))
    return;
  const Block *body = walk->loop->blocks[0];
  Builder before = builder_before(module, walk->loop), top = builder_before(module, body->first);
  Value *element = load_like(walk, &top, highest, body->parameters.items[0]);
  for (int64_t offset = array->high - size, back = 0; offset >= array->low; offset -= size, back++) {
    if (back) {
      Value *index = build_binary(&before, OP_SUB, first, build_i64(&before, back));
      Carried delay = add_carried(module, walk->loop, load_like(walk, &before, highest, index));
      *delay.next = element;
      element = delay.current;
    }
    for_each (stream, array->streams)
      if (stream.offset == offset)
        replace_value(result_of(stream.accesses.items[0]), element);
  }
}
