/* Put the kept values on the tape, and fetch or recompute every forward value where the reverse sweep first needs it.

   A frame is one run of a loop's body, or of a callee. A `for` reserves room for all its frames before it starts, so
   its body has no check: one array for each value, or an array of records if it would not vectorize anyway. A `loop`
   links one record to the last in each iteration, and a callee returns its record. Each frame's address is kept in the
   frame around it. Outside loops, an outermost function of ordinary size keeps values in variables.

   Needs:  the kept values.
   Leaves: two functions in proper SSA form, or for the outermost sweep, one. */
#include "ad/reverse.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "loops/skip.h"
#include "runtime/runtime.h"

enum { MOST_ARRAYS = 24 };

typedef struct Frame {
  Instr *loop; /* null for the function */
  ValueList values;
  int64_t size;
  bool has_arrays;
  Value *base;         /* the reservation, or the last record of a `loop` */
  Value *reverse_base; /* of the current record, where that is a parameter of reverse code */
} Frame;

typedef struct Home {
  Frame *frame;
  int64_t offset;
  unsigned field;
  const Region *region;
  Value *variable;
} Home;

typedef struct Taper {
  Sweep *sweep;
  Module *module;
  RegionPool *regions;
  Map frames;    /* by the body of the loop or function */
  Map homes;     /* by kept value */
  Map recalled;  /* by forward value */
  Map positions; /* the instruction that the walk is at, by reverse block */
} Taper;

static Frame *frame_around(Taper *taper, const Block *block)
{
  Instr *loop = enclosing_loop(block);
  Frame *frame = map_entry(&taper->frames, loop ? loop->blocks[0] : taper->sweep->forward->body, sizeof *frame);
  frame->loop = loop;
  return frame;
}

static void keep(Taper *taper, Value *value)
{
  if (is_at_hand(taper->sweep, value)) {
    map_put(&taper->recalled, value, value);
    return;
  }
  Home *home = map_entry(&taper->homes, value, sizeof *home);
  home->frame = frame_around(taper, defining_block(value));
  home->field = value->id + 1;
  list_push(taper->sweep->arena, home->frame->values, value);
}

/* The largest values first, so that all are aligned. */
static void assign_offsets(Taper *taper, Frame *frame)
{
  const Region *shared = new_region(taper->regions);
  for (unsigned size = 16; size; size /= 2)
    for_each (value, frame->values)
      if (type_size(value->type) == size) {
        Home *home = map_get(&taper->homes, value);
        home->offset = frame->size;
        home->region = frame->has_arrays ? new_region(taper->regions) : shared;
        frame->size += size;
      }
  if (!frame->has_arrays)
    frame->size = (frame->size + TAPE_ALIGNMENT - 1) / TAPE_ALIGNMENT * TAPE_ALIGNMENT;
}

/* `count` and `index` are those of a `for`, and otherwise null. */
static Value *address_in(Builder *builder, const Home *home, Type type, Value *base, Value *count, Value *index)
{
  const Frame *frame = home->frame;
  if (frame->has_arrays)
    base = build_offset(builder, base, build_binary(builder, OP_MUL, count, build_i64(builder, home->offset)));
  if (index)
    base = build_offset(
        builder, base,
        build_binary(builder, OP_MUL, index, build_i64(builder, frame->has_arrays ? type_size(type) : frame->size)));
  return frame->has_arrays ? base : build_offset_by(builder, base, home->offset);
}

static Access tape_access(const Home *home)
{
  return (Access){.region = home->region, .is_exact = true, .field = home->field};
}

static Builder after_definition(Module *module, const Value *value, const Value *base)
{
  if (value->definition)
    return builder_after(module, value->definition);
  bool follows_base = base && base->definition && base->definition->parent == value->parameter_of;
  return follows_base ? builder_after(module, base->definition) : builder_before(module, value->parameter_of->first);
}

static void store_values(Taper *taper, const Frame *frame, Value *base)
{
  bool is_counted = frame->loop && frame->loop->op == OP_FOR;
  Value *count = is_counted ? operand_of(frame->loop, 0) : NULL;
  Value *index = is_counted ? frame->loop->blocks[0]->parameters.items[0] : NULL;
  for_each (value, frame->values) {
    const Home *home = map_get(&taper->homes, value);
    Builder builder = after_definition(taper->module, value, base);
    build_store(&builder, address_in(&builder, home, value->type, base, count, index), value)->access =
        tape_access(home);
  }
}

static void lay_counted_frames(Taper *taper, Frame *frame)
{
  frame->has_arrays = frame->values.count <= MOST_ARRAYS && !has_inner_loops(frame->loop);
  assign_offsets(taper, frame);
  Builder builder = builder_before(taper->module, frame->loop);
  Value *bytes = build_binary(&builder, OP_MUL, operand_of(frame->loop, 0), build_i64(&builder, frame->size));
  frame->base = reserve_tape(taper->sweep, &builder, bytes);
  store_values(taper, frame, frame->base);
}

/* The link is the record before, which the loop carries and keeps like any other value. */
static void lay_linked_frames(Taper *taper, Frame *frame)
{
  Carried link = add_carried(taper->module, frame->loop, const_int(taper->module, TY_PTR, 0));
  keep(taper, link.current);
  assign_offsets(taper, frame);
  Builder builder = builder_before(taper->module, frame->loop->blocks[0]->first);
  *link.next = reserve_tape(taper->sweep, &builder, build_i64(&builder, frame->size));
  frame->base = link.last;
  store_values(taper, frame, *link.next);
}

static void lay_loop_frames(Taper *taper, const Block *block)
{
  for_each_instr (instr, block) {
    for_each_owned_block (inner, instr)
      lay_loop_frames(taper, inner);
    Frame *frame = is_loop(instr) ? map_get(&taper->frames, instr->blocks[0]) : NULL;
    if (frame) {
      (instr->op == OP_FOR ? lay_counted_frames : lay_linked_frames)(taper, frame);
      keep(taper, frame->base);
    }
  }
}

static void lay_variables(Taper *taper, Frame *frame)
{
  for_each (value, frame->values) {
    Home *home = map_get(&taper->homes, value);
    Builder start = builder_before(taper->module, taper->sweep->forward->body->first);
    Builder after = after_definition(taper->module, value, NULL);
    home->variable = build_scalar_slot(&start, value->type);
    build_store(&after, home->variable, value);
  }
}

static void lay_record(Taper *taper, Frame *frame)
{
  const Sweep *sweep = taper->sweep;
  Builder builder = sweep->seeds ? builder_before(taper->module, sweep->forward->body->first)
                                 : after_definition(taper->module, sweep->context, NULL);
  assign_offsets(taper, frame);
  frame->base = frame->size ? reserve_tape(sweep, &builder, build_i64(&builder, frame->size))
                            : const_int(taper->module, TY_PTR, 0);
  frame->reverse_base = sweep->is_outermost ? frame->base : sweep->reverse->body->parameters.items[0];
  store_values(taper, frame, frame->base);
}

static void return_record(Taper *taper, const Frame *frame)
{
  Function *forward = taper->sweep->forward;
  TypeList results = {0};
  for_each (returned, forward->body->last->operands)
    list_push(&taper->module->arena, results, returned->type);
  list_push(&taper->module->arena, results, TY_PTR);
  if (forward->body->last->op == OP_RETURN)
    add_operand(taper->module, forward->body->last, frame->base);
  set_signature(forward, results);
}

static Value *recall(Taper *taper, Value *value);

static Value *fetch(Taper *taper, Builder *builder, const Value *value, const Home *home)
{
  const Frame *frame = home->frame;
  Value *address = home->variable;
  if (frame->reverse_base)
    address = address_in(builder, home, value->type, frame->reverse_base, NULL, NULL);
  else if (frame->loop)
    address =
        address_in(builder, home, value->type, recall(taper, frame->base), recall(taper, operand_of(frame->loop, 0)),
                   recall(taper, frame->loop->blocks[0]->parameters.items[0]));
  Value *fetched = describe_as(build_load(builder, value->type, address), value);
  fetched->definition->access = tape_access(home);
  return fetched;
}

static Value *recall(Taper *taper, Value *value)
{
  if (!is_forward_value(taper->sweep, value))
    return value;
  Value *known = map_get(&taper->recalled, value);
  if (known)
    return known;
  Block *mirror = map_get(&taper->sweep->mirrors, defining_block(value));
  Builder builder = builder_before(taper->module, map_get(&taper->positions, mirror));
  const Home *home = map_get(&taper->homes, value);
  if (is_for_index(value)) {
    map_put(&taper->recalled, value, mirror->parameters.items[0]);
  } else if (home) {
    map_put(&taper->recalled, value, fetch(taper, &builder, value, home));
  } else {
    for_each (operand, value->definition->operands)
      recall(taper, operand);
    clone_instr(&builder, &taper->recalled, value->definition);
  }
  return map_get(&taper->recalled, value);
}

/* Makes a reverse loop walk back along the records of the `loop` that it mirrors. */
static void walk_records(Taper *taper, Frame *frame, Instr *reverse)
{
  Carried record = add_carried(taper->module, reverse, recall(taper, frame->base));
  Builder builder = builder_before(taper->module, reverse->blocks[0]->first);
  frame->reverse_base = record.current;
  Value *link = list_last(frame->values);
  *record.next = fetch(taper, &builder, link, map_get(&taper->homes, link));
}

static void recall_in_block(Taper *taper, Block *block, const Map *linked_frames)
{
  for_each_instr (instr, block) {
    map_put(&taper->positions, block, instr);
    for_each (operand, instr->operands)
      instr->operands.items[operand_at] = recall(taper, operand);
    Frame *frame = map_get(linked_frames, instr);
    if (frame)
      walk_records(taper, frame, instr);
    for_each_owned_block (inner, instr)
      recall_in_block(taper, inner, linked_frames);
  }
}

void lay_tape(Sweep *sweep)
{
  Map empty = {.arena = sweep->arena}, linked_frames = empty;
  Taper taper = {sweep, sweep->forward->module, sweep->reversal->regions, empty, empty, empty, empty};
  Block *body = sweep->forward->body;
  for_each (value, sweep->kept)
    keep(&taper, value);
  lay_loop_frames(&taper, body);
  (sweep->has_record ? lay_record : lay_variables)(&taper, frame_around(&taper, body));
  if (!sweep->is_outermost)
    return_record(&taper, frame_around(&taper, body));
  for_each_nested (instr, body) {
    Frame *frame = instr->op == OP_LOOP ? map_get(&taper.frames, instr->blocks[0]) : NULL;
    if (frame)
      map_put(&linked_frames, ((const Block *)map_get(&sweep->mirrors, instr->blocks[0]))->owner, frame);
  }
  recall_in_block(&taper, sweep->reverse->body, &linked_frames);
  visit_winners(sweep);
  if (sweep->is_outermost)
    splice_block(sweep->reverse->body, body->last);
}
