/* Undo writes in the reverse sweep, so that pullbacks see memory as it was, and in the end do them again.

   Each undoing is a linear call, so the tape keeps its old value like any other, in loops and callees too. It first
   puts the later value in a record. The records form one list, which starts with the earliest write, so when it is
   played the final values come last. */
#include "rules/journal.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "ir/clone.h"
#include "linear/blocks.h"
#include "rules/logged.h"
#include "rules/wrapper.h"

/* The table starts with the head of the list. Then each saved object has an address and a size. */
enum { ENTRY_BYTES = 16, ENTRY_SIZE = 8 };

/* The offsets in a record. A run of bytes has a size. */
enum { LINK = 0, ADDRESS = 8, KIND = 16, SMALL_VALUE = 24, SIZE = 24, CONTENTS = 32 };

/* What a write moves: one scalar, or else a run of some layout. Each has its own code, so that it can be typed. */
typedef struct Kind {
  Type type;
  const Shape *layout;
} Kind;

typedef struct Redoing {
  Builder builder; /* in the loop over the records */
  Value *record, *kind;
  LIST_OF(Kind) kinds;
  FunctionList copies; /* of functions with rules */
} Redoing;

static const Measures *measures_of(const Derivation *derivation, const Instr *instr)
{
  return derivation->keeping ? map_get(&derivation->keeping->measures, instr) : NULL;
}

bool is_outlived(const Derivation *derivation, const Instr *instr)
{
  const Measures *measures = measures_of(derivation, instr);
  return (measures && measures->is_outlived) || map_get(&derivation->outlived, instr);
}

int64_t journal_bytes(const Derivation *derivation)
{
  const Keeping *keeping = derivation->keeping;
  return keeping && keeping->has_journal ? ENTRY_BYTES * (1 + (int64_t)keeping->entries.count) : 0;
}

static Wrapper begin_helper(Linearizer *linearizer, const char *suffix)
{
  return begin_wrapper(&linearizer->builder, linearizer->activity->program->procedures.items[0]->original, suffix);
}

static const Writes *writes_to(Module *module, const Region *region)
{
  Writes *writes = arena_new(&module->arena, Writes);
  if (region)
    list_push(&module->arena, writes->regions, region);
  return writes;
}

static Value *load_field(Builder *builder, Type type, Value *record, int64_t offset)
{
  return build_load(builder, type, build_offset_by(builder, record, offset));
}

static void store_field(Builder *builder, Value *record, int64_t offset, Value *field)
{
  build_store(builder, build_offset_by(builder, record, offset), field);
}

static void copy_run(Builder *builder, Value *to, Value *from, Value *bytes, const Shape *layout)
{
  build_op(builder, OP_COPY, to, from, bytes)->shape = layout;
}

/* Redoing. */

static int64_t value_offset(Type type)
{
  return type_size(type) <= 8 ? SMALL_VALUE : CONTENTS;
}

static Value *number_of_kind(Linearizer *linearizer, Kind kind)
{
  Redoing *redoing = linearizer->derivation->keeping->redoing;
  for_each (known, redoing->kinds)
    if (known.type == kind.type && known.layout == kind.layout)
      return build_i64(&redoing->builder, known_at);
  Value *number = build_i64(&redoing->builder, redoing->kinds.count), *record = redoing->record;
  list_push(linearizer->values.arena, redoing->kinds, kind);
  Instr *branch = build_if(&redoing->builder, build_binary(&redoing->builder, OP_EQ, redoing->kind, number));
  Builder arm = builder_in(&redoing->builder, branch->blocks[0]);
  Value *address = load_field(&arm, TY_PTR, record, ADDRESS);
  if (kind.type == TY_COUNT)
    copy_run(&arm, address, build_offset_by(&arm, record, CONTENTS), load_field(&arm, TY_I64, record, SIZE),
             kind.layout);
  else
    build_store(&arm, address, load_field(&arm, kind.type, record, value_offset(kind.type)))->access.is_unaligned =
        true;
  return number;
}

void check_apart(Linearizer *linearizer, Apart apart, const char *reader)
{
  Builder *builder = &linearizer->builder;
  Value *written = primal_of_value(linearizer, apart.written);
  Value *is_same = build_binary(builder, OP_EQ, written, primal_of_value(linearizer, apart.read));
  const char *message = arena_printf(
      linearizer->values.arena,
      "in the adjoint of '%s', a call may overwrite what %s reads, as two arguments are the same; pass a copy",
      linearizer->activity->program->procedures.items[0]->original->symbol->name, reader);
  build_op(builder, OP_STOP_IF, build_binary(builder, OP_AND, is_same, build_convert(builder, TY_BOOL, written)),
           new_string(builder->module, message));
}

/* What comes first in the forward sweep has the last word in the reverse one. */
void begin_journal(Linearizer *linearizer)
{
  Keeping *keeping = linearizer->derivation->keeping;
  for (unsigned i = 0; keeping && i < keeping->apart.count; i++)
    check_apart(linearizer, keeping->apart.items[i], "a pullback");
  if (!keeping || !keeping->has_journal)
    return;
  Wrapper wrapper = begin_helper(linearizer, "redo");
  Builder *builder = &wrapper.builder;
  Value *head = pass_in(&wrapper, linearizer->statics), *first = build_load(builder, TY_PTR, head);
  build_store(builder, head, const_int(builder->module, TY_PTR, 0));
  Builder arm = builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, first))->blocks[0]);
  Instr *loop = build_loop(&arm);
  Carried record = add_carried(builder->module, loop, first);
  Redoing *redoing = keeping->redoing = arena_new(linearizer->values.arena, Redoing);
  redoing->builder = builder_in(&arm, loop->blocks[0]);
  redoing->record = record.current;
  redoing->kind = load_field(&redoing->builder, TY_I64, record.current, KIND);
  *record.next = load_field(&redoing->builder, TY_PTR, record.current, LINK);
  loop->blocks[0]->last->operands.items[0] = build_convert(&redoing->builder, TY_BOOL, *record.next);
  call_in_reverse(&wrapper, (ValueList){0}, writes_to(builder->module, NULL));
}

/* A checkpoint will put the memory back, and the records go with the step's tape. */
void journal_step(Linearizer *linearizer)
{
  if (!journal_bytes(linearizer->derivation))
    return;
  Wrapper before = begin_helper(linearizer, "head"), after = begin_helper(linearizer, "forget");
  const Writes *nothing = writes_to(before.builder.module, NULL);
  pass_out(&before, build_load(&before.builder, TY_PTR, pass_in(&before, linearizer->statics)));
  Value *head = pass_in(&after, result_of(call_wrapper(&before, nothing)));
  build_store(&after.builder, pass_in(&after, linearizer->statics), head);
  call_in_reverse(&after, (ValueList){0}, nothing);
}

void end_journal(Derivation *derivation)
{
  const Redoing *redoing = derivation->keeping ? derivation->keeping->redoing : NULL;
  for (unsigned i = 0; redoing && i < redoing->copies.count; i++)
    list_push(derivation->variants.arena, derivation->callees, redoing->copies.items[i]);
}

/* Undoing. */

static Value *add_record(Linearizer *linearizer, Wrapper *wrapper, Kind kind, Value *address, Value *bytes)
{
  Builder *builder = &wrapper->builder;
  Value *head = pass_in(wrapper, linearizer->statics);
  Value *record = build_reservation(builder, pass_in(wrapper, linearizer->context), bytes);
  store_field(builder, record, LINK, build_load(builder, TY_PTR, head));
  store_field(builder, record, ADDRESS, address);
  store_field(builder, record, KIND, number_of_kind(linearizer, kind));
  build_store(builder, head, record);
  return record;
}

static void undo_scalar(Linearizer *linearizer, Value *address, Type type, Access access, Value *guard)
{
  Builder outer = linearizer->builder, *builder = &linearizer->builder;
  *builder = builder_in(&outer, build_if(&outer, guard)->blocks[0]);
  type = type == TY_BOOL ? TY_U8 : type;
  Value *old = build_load(builder, type, address);
  old->definition->access = (Access){.region = access.region, .is_unaligned = access.is_unaligned};

  Wrapper wrapper = begin_helper(linearizer, "undo");
  Builder *inner = &wrapper.builder;
  Value *at = pass_in(&wrapper, address), *later = build_load(inner, type, at);
  Value *bytes = build_i64(inner, value_offset(type) + type_size(type));
  store_field(inner, add_record(linearizer, &wrapper, (Kind){type, NULL}, at, bytes), value_offset(type), later);
  build_store(inner, at, pass_in(&wrapper, old))->access.is_unaligned = later->definition->access.is_unaligned = true;
  call_in_reverse(&wrapper, (ValueList){0}, writes_to(outer.module, access.region));
  *builder = outer;
}

static Value *save_run(Linearizer *linearizer, Value *address, Value *bytes, const Shape *layout, int64_t alignment)
{
  Wrapper wrapper = begin_helper(linearizer, "save");
  Builder *builder = &wrapper.builder;
  bytes = pass_in(&wrapper, bytes);
  Value *copy = build_aligned_reservation(builder, pass_in(&wrapper, linearizer->context), bytes, alignment);
  copy_run(builder, copy, pass_in(&wrapper, address), bytes, layout);
  pass_out(&wrapper, copy);
  return result_of(call_wrapper(&wrapper, writes_to(builder->module, NULL)));
}

Value *copy_to_tape(Linearizer *linearizer, Value *address, const Shape *shape)
{
  Value *copy =
      save_run(linearizer, address, build_i64(&linearizer->builder, shape->size), shape, alignment_for(shape));
  copy->pointee = shape;
  return copy;
}

static void undo_run(Linearizer *linearizer, Value *address, Value *bytes, const Shape *layout, const Region *region)
{
  Builder outer = linearizer->builder;
  linearizer->builder = builder_in(&outer, build_if(&outer, build_convert(&outer, TY_BOOL, bytes))->blocks[0]);
  Value *saved = save_run(linearizer, address, bytes, layout, TAPE_ALIGNMENT);

  Wrapper wrapper = begin_helper(linearizer, "undo");
  Builder *inner = &wrapper.builder;
  Value *at = pass_in(&wrapper, address), *size = pass_in(&wrapper, bytes);
  Value *record = add_record(linearizer, &wrapper, (Kind){TY_COUNT, layout}, at,
                             build_binary(inner, OP_ADD, size, build_i64(inner, CONTENTS)));
  store_field(inner, record, SIZE, size);
  copy_run(inner, build_offset_by(inner, record, CONTENTS), at, size, layout);
  copy_run(inner, at, pass_in(&wrapper, saved), size, layout);
  call_in_reverse(&wrapper, (ValueList){0}, writes_to(outer.module, region));
  linearizer->builder = outer;
}

static void undo_write(Linearizer *linearizer, const Instr *write)
{
  Value *address = primal_of_value(linearizer, operand_of(write, 0));
  Value *last = primal_of_value(linearizer, operand_of(write, 2));
  if (write->op == OP_STORE)
    undo_scalar(linearizer, address, access_type(write), write->access, last);
  else
    undo_run(linearizer, address, last, write->shape, write->access.region);
}

/* A pullback follows the pointers in shadows too. */
static void undo_access(Linearizer *linearizer, const Instr *write)
{
  if (!write->is_phantom)
    undo_write(linearizer, write);
  if (write->op != OP_STORE || access_type(write) != TY_PTR || is_overlaid(write) ||
      !reaches_shadow(linearizer->shadows, operand_of(write, 0)) || stores_to_mixed_cell(linearizer->shadows, write))
    return;
  Shadow at = locate_shadow(linearizer, operand_of(write, 0));
  Value *guard =
      build_binary(&linearizer->builder, OP_AND, at.is_present, primal_of_value(linearizer, *guard_of(write)));
  undo_scalar(linearizer, at.address, TY_PTR,
              (Access){.region = write->access.region->shadow, .is_unaligned = write->access.is_unaligned}, guard);
}

/* Whole objects. */

static Value *entry_of(Linearizer *linearizer, Wrapper *wrapper, const Object *object)
{
  int64_t number = map_number(&linearizer->derivation->keeping->entries, object);
  return build_offset_by(&wrapper->builder, pass_in(wrapper, linearizer->statics), ENTRY_BYTES * number);
}

static void enter_object(Linearizer *linearizer, const Object *object, Value *address, Value *bytes)
{
  Wrapper wrapper = begin_helper(linearizer, "enter");
  Builder *builder = &wrapper.builder;
  Value *entry = entry_of(linearizer, &wrapper, object);
  build_store(builder, entry, pass_in(&wrapper, address));
  store_field(builder, entry, ENTRY_SIZE, pass_in(&wrapper, bytes));
  call_wrapper(&wrapper, writes_to(builder->module, NULL));
}

static void undo_object(Linearizer *linearizer, const Object *object)
{
  Wrapper wrapper = begin_helper(linearizer, "find");
  Value *entry = entry_of(linearizer, &wrapper, object);
  pass_out(&wrapper, build_load(&wrapper.builder, TY_PTR, entry));
  pass_out(&wrapper, load_field(&wrapper.builder, TY_I64, entry, ENTRY_SIZE));
  ValueList found = call_wrapper(&wrapper, writes_to(wrapper.builder.module, NULL))->results;
  undo_run(linearizer, found.items[0], found.items[1], object->shape,
           linearizer->derivation->regions.by_object[object->id]);
}

void journal_before(Linearizer *linearizer, const Instr *instr)
{
  const Measures *measures = measures_of(linearizer->derivation, instr);
  if (!measures)
    return;
  if (measures->is_undone)
    undo_access(linearizer, instr);
  for_each (object, measures->objects)
    undo_object(linearizer, object);
  for_each (object, measures->at_hand)
    undo_run(linearizer, primal_of_value(linearizer, result_of(object->made_by)),
             map_get(&linearizer->derivation->keeping->sizes, object), object->shape,
             linearizer->derivation->regions.by_object[object->id]);
  for_each (symbol, measures->variables)
    undo_run(linearizer, symbol->address, build_i64(&linearizer->builder, symbol->size), symbol->shape,
             region_of(&linearizer->derivation->regions, symbol->address));
}

/* A slot that goes on the tape is left with no use. */
void journal_after(Linearizer *linearizer, const Instr *instr)
{
  const Measures *measures = measures_of(linearizer->derivation, instr);
  bool is_moved = is_outlived(linearizer->derivation, instr);
  const Object *made = measures || is_moved ? object_made_by(linearizer->activity->points_to, instr) : NULL;
  if (!made || made->kind > OBJECT_HEAP || !instr->results.count || result_of(instr)->type != TY_PTR)
    return;
  Builder *builder = &linearizer->builder;
  Value *address = primal_of_value(linearizer, result_of(instr));
  Value *bytes = build_made_bytes(builder, address->definition);
  if (made->kind == OBJECT_STACK && is_moved) {
    address = describe_as(build_aligned_reservation(builder, linearizer->context, bytes, instr->alignment), address);
    map_put(&linearizer->values, result_of(instr), address);
  }
  if (!measures)
    return;
  bytes = build_select(builder, build_convert(builder, TY_BOOL, address), bytes, build_i64(builder, 0));
  map_put(&linearizer->derivation->keeping->sizes, made, bytes);
  if (map_number(&linearizer->derivation->keeping->entries, made))
    enter_object(linearizer, made, address, bytes);
}

/* It is a linearized callee like any other, whose only linear instructions are undoings. */
static Function *make_logged_copy(Derivation *derivation, const Logged *logged)
{
  Module *module = logged->function->module;
  Function *copy = new_variant(logged->function, "logged");
  Linearizer linearizer = begin_linearizing(derivation, copy, false);
  linearizer.context = add_parameter(module, copy->body, TY_PTR);
  linearizer.statics = add_parameter(module, copy->body, TY_PTR);
  const Block *body = logged->function->body;
  for_each (parameter, body->parameters)
    map_put(&linearizer.values, parameter, describe_as(add_parameter(module, copy->body, parameter->type), parameter));
  clone_contents(&linearizer.builder, &linearizer.values, body);
  clone_instr(&linearizer.builder, &linearizer.values, body->last);
  set_signature(copy, logged->function->result_types);
  InstrList originals = all_instrs(linearizer.values.arena, logged->function);
  InstrList copies = all_instrs(linearizer.values.arena, copy);
  for_each (original, originals)
    if (map_get(&logged->writes, original)) {
      linearizer.builder = builder_before(module, copies.items[original_at]);
      undo_write(&linearizer, original);
    }
  list_push(linearizer.values.arena, derivation->keeping->redoing->copies, copy);
  return copy;
}

Instr *call_logged(Linearizer *linearizer, const Instr *call)
{
  const Measures *measures = measures_of(linearizer->derivation, call);
  if (!measures || !measures->logged)
    return NULL;
  Module *module = linearizer->builder.module;
  Instr *copy = build_call(&linearizer->builder, make_logged_copy(linearizer->derivation, measures->logged), 2,
                           (Value *[]){linearizer->context, linearizer->statics});
  for (unsigned i = 1; i < call->operands.count; i++)
    add_operand(module, copy, primal_of_value(linearizer, operand_of(call, i)));
  copy->writes = call->writes;
  return copy;
}
