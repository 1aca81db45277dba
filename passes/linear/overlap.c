/* Checks at run time on the caller's pointers, and on unknown code.

   The analyses take each of them to lead to an object of its own. That is harmless among listed ones, whose shadows
   overlap as they do. An unlisted one, or one into a static that is also used by name, would lose a derivative. */
#include "analysis/address.h"
#include "ir/clone.h"
#include "linear/linearizer.h"
#include "linear/sharing.h"

Value *stop_message(const Linearizer *linearizer, const char *problem)
{
  const char *name = users_name(primal_of(linearizer->activity->program));
  return new_string(linearizer->builder.module,
                    arena_printf(linearizer->values.arena, "in a derivative of '%s', %s", name, problem));
}

Value *two_shadows_message(const Linearizer *linearizer, const Object *variable)
{
  return stop_message(linearizer,
                      arena_printf(linearizer->values.arena,
                                   "an argument points into '%s', which is also used by name; pass a copy of it",
                                   variable->name));
}

void note_lost(const Linearizer *linearizer, Builder *builder, const Value *pointer, Value *size)
{
  const Program *program = linearizer->activity->program;
  Value *address = primal_of_value(linearizer, (Value *)pointer);
  unsigned object = targets_of(linearizer->activity->points_to, pointer).items[0].object->id;
  Builder at = *builder;
  if (program->is_exported)
    at = builder_in(builder, build_if(builder, has_flags(linearizer, builder, IS_QUIET))->blocks[1]);
  if (is_modular(program))
    check_unshared(linearizer, &at, address, USE_ANY);
  call_runtime(&at, RT_NOTE_LOST, linearizer->context, build_i64(&at, object % LOST_RANGES), address, size);
}

void check_lost(const Linearizer *linearizer, Builder *builder, const Value *pointer, Value *size, Value *message)
{
  Value *address = primal_of_value(linearizer, (Value *)pointer);
  if (is_modular(linearizer->activity->program))
    check_unshared(linearizer, builder, address, USE_VARIES);
  call_runtime(builder, RT_CHECK_LOST, linearizer->context, address, size, message);
}

Value *build_is_within(Builder *builder, Value *pointer, Value *start, int64_t size)
{
  Value *bytes = build_convert(builder, TY_U64, pointer);
  bytes = build_binary(builder, OP_SUB, bytes, build_convert(builder, TY_U64, start));
  return build_binary(builder, OP_LT, bytes, const_int(builder->module, TY_U64, size));
}

typedef struct Use {
  bool is_read, is_written, is_varied;
} Use;

/* How the floats in one part of an object are used; of a static, only by name. */
static Use use_of(const Activity *activity, const Object *object, Place part)
{
  Use use = {0};
  for_each (cell, activity->cells->by_object[object->id])
    if (cell->type != TY_COUNT && is_float(cell->type) && (cell->is_named || !object->symbol) &&
        places_overlap(cell->place, part)) {
      use.is_read |= cell->is_read && cell->useful_until;
      use.is_written |= cell->is_written;
      use.is_varied |= cell->is_written && cell->varied_from != NEVER;
    }
  return use;
}

static bool would_conflict(const Activity *activity, const Value *pointer, const Object *variable, Place part)
{
  Use named = use_of(activity, variable, part);
  bool conflicts = false;
  TargetList targets = targets_of(activity->points_to, pointer);
  for_each (target, targets) {
    if (target.object == variable)
      return false;
    if (is_ours(target.object))
      continue;
    Use pointed = use_of(activity, target.object, (Place){0});
    conflicts |= target.object->kind == OBJECT_LISTED
                     ? (named.is_written && pointed.is_read) || (named.is_read && pointed.is_varied)
                     : named.is_varied && pointed.is_read;
  }
  return conflicts;
}

static void check_not_in(Linearizer *linearizer, const Value *pointer, const Object *variable, Run part)
{
  Builder *builder = &linearizer->builder;
  if (part.size <= 0 || !would_conflict(linearizer->activity, pointer, variable, (Place){.run = part}))
    return;
  Value *start = build_offset_by(builder, variable->symbol->address, part.offset);
  Value *address = primal_of_value(linearizer, (Value *)pointer);
  Value *is_wrong = build_is_within(builder, address, start, part.size);
  /* Another unit passes such a pointer with the right shadow. */
  if (variable->is_shared && linearizer->shadows->is_shadowed[variable->id]) {
    Value *distance = build_binary(builder, OP_SUB, build_convert(builder, TY_I64, address),
                                   build_convert(builder, TY_I64, variable->symbol->address));
    Value *right = build_offset(builder, shared_shadow(linearizer, variable), distance);
    is_wrong = build_binary(builder, OP_AND, is_wrong,
                            build_binary(builder, OP_NE, right, pack_shadow(linearizer, (Value *)pointer)));
  }
  build_op(builder, OP_STOP_IF, is_wrong, two_shadows_message(linearizer, variable));
}

/* One field of a struct may be passed while another is used by name. */
void check_not_static(Linearizer *linearizer, const Value *pointer)
{
  if (pointer->type != TY_PTR)
    return;
  for_each (object, linearizer->activity->points_to->objects) {
    const Shape *shape = is_known_to_caller(linearizer->activity->program, object) ? object->shape : NULL;
    if (!shape || !shape->holds_float)
      continue;
    if (shape->kind != SHAPE_RECORD || shape == pointer->pointee)
      check_not_in(linearizer, pointer, object, (Run){0, 0, object->symbol->size});
    else
      for_each (field, shape->fields)
        check_not_in(linearizer, pointer, object, (Run){field.offset, 0, field.shape->size});
  }
}

void watch_unlisted(Linearizer *linearizer, const Instr *access)
{
  if (!is_watched(linearizer->shadows, access))
    return;
  Builder *builder = &linearizer->builder;
  Value *is_absent = build_unary(builder, OP_NOT, locate_shadow(linearizer, operand_of(access, 0)).is_present);
  Value *matters = build_binary(builder, OP_AND, is_absent, primal_of_value(linearizer, *guard_of(access)));
  Builder arm = builder_in(builder, build_if(builder, matters)->blocks[0]);
  Value *size = build_i64(&arm, access_size(access));
  if (access->op == OP_STORE)
    note_lost(linearizer, &arm, operand_of(access, 0), size);
  else
    check_lost(linearizer, &arm, operand_of(access, 0), size,
               stop_message(linearizer, "a value stored in memory that has no shadow is read back; pass that memory "
                                        "as a listed parameter"));
}

/* Whether unknown code may run in the call, and know something varied. */
static bool may_use_leak(const Activity *activity, const Instr *call)
{
  if (!called_procedure(activity->program, call))
    return map_get(&activity->fed, call) && is_unknown_code(activity->program, call);
  return call->writes->all_visible && activity->to_users_code.time < span_of(activity->program, call).latest;
}

/* Of an array, the first element stands for the rest. */
static Value *load_first_bytes(Builder *builder, const Cell *cell)
{
  Run run = cell->place.run;
  int64_t offset = run.stride ? (run.offset % run.stride + run.stride) % run.stride : run.offset;
  offset += cell->place.window.size && run.stride ? cell->place.window.offset / run.stride * run.stride : 0;
  if (offset < 0 || offset + run.size > cell->object->symbol->size)
    return NULL;
  Value *address = build_offset_by(builder, cell->object->symbol->address, offset);
  Value *bytes = build_load(builder, integer_type(run.size < 8 ? (unsigned)run.size : 8, false), address);
  bytes->definition->access.is_unaligned = true;
  return bytes;
}

static void check_unchanged(Linearizer *linearizer, Instr *copy, const Cell *cell)
{
  Builder before = builder_before(linearizer->builder.module, copy), *after = &linearizer->builder;
  Value *old = load_first_bytes(&before, cell);
  if (!old)
    return;
  const char *problem = arena_printf(linearizer->values.arena,
                                     "code outside the file changed '%s', which was taken for a constant; define "
                                     "that code in the file, or mark it 'no_derivative'",
                                     cell->object->name);
  build_op(after, OP_STOP_IF, build_binary(after, OP_NE, old, load_first_bytes(after, cell)),
           stop_message(linearizer, problem));
}

void watch_trusted(Linearizer *linearizer, const Instr *call)
{
  enum { MOST_WATCHED = 16 };
  const Activity *activity = linearizer->activity;
  Instr *copy = clone_instr(&linearizer->builder, &linearizer->values, call);
  if (!may_use_leak(activity, call) || (direct_callee(call) && direct_callee(call)->has_no_derivative))
    return;
  unsigned watched = 0, now = span_of(activity->program, call).earliest;
  for_each (object, activity->points_to->objects)
    if (object->is_trusted && !(object->is_written && called_procedure(activity->program, call)))
      for_each (cell, activity->cells->by_object[object->id])
        if (cell->type != TY_COUNT && is_float(cell->type) && cell->useful_until > now && watched++ < MOST_WATCHED)
          check_unchanged(linearizer, copy, cell);
}
