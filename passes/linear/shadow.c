/* What each access does to shadow memory: tangents are loaded and stored, and pointers are mirrored.

   A null shadow is a constant, so every such access is guarded. A derivative that is stored behind one is lost; where
   it might be read back, the slow path notes the address, and stops the program at the read. */
#include "analysis/address.h"
#include "analysis/loans.h"
#include "analysis/untyped.h"
#include "ir/clone.h"
#include "linear/linearizer.h"
#include "linear/sharing.h"

enum { MOST_TRACED = 32 };

static Value *null_pointer(const Linearizer *linearizer)
{
  return const_int(linearizer->builder.module, TY_PTR, 0);
}

Value *magnify(Linearizer *linearizer, Value *bytes)
{
  Builder *builder = &linearizer->builder;
  unsigned lanes = linearizer->derivation->lanes;
  return lanes ? build_binary(builder, OP_MUL, bytes, const_int(builder->module, bytes->type, lanes)) : bytes;
}

static Value *static_shadow(Linearizer *linearizer, const Object *object)
{
  if (object->is_shared)
    return shared_shadow(linearizer, object);
  const int64_t *offset = map_get(&linearizer->derivation->static_offsets, object);
  return build_offset_by(&linearizer->builder, linearizer->statics, *offset * magnification(linearizer->derivation));
}

Shadow shadow_of(Linearizer *linearizer, Value *pointer)
{
  Module *module = linearizer->builder.module;
  const Shadow *known = map_get(&linearizer->shadow_of, pointer);
  if (known)
    return *known;
  if (is_undefined(pointer))
    return (Shadow){pointer, undefined_value(module, TY_BOOL)};
  if (!pointer->symbol || !has_shadow(linearizer->shadows, pointer))
    return (Shadow){null_pointer(linearizer), const_bool(module, false)};
  const Object *object = targets_of(linearizer->activity->points_to, pointer).items[0].object;
  return (Shadow){static_shadow(linearizer, object), const_bool(module, true)};
}

/* It is done at each access, since a pointer past the end of one static may equal a pointer to the next. */
Shadow locate_shadow(Linearizer *linearizer, Value *pointer)
{
  Builder *builder = &linearizer->builder;
  Shadow shadow = shadow_of(linearizer, pointer);
  Value *address = primal_of_value(linearizer, pointer);
  TargetList targets = targets_of(linearizer->activity->points_to, pointer);
  for_each (target, targets) {
    if (!is_located(linearizer->shadows, target))
      continue;
    const Symbol *symbol = target.object->symbol;
    Value *is_inside = build_is_within(builder, address, symbol->address, symbol->size);
    Value *bytes = build_convert(builder, TY_U64, address);
    bytes = build_binary(builder, OP_SUB, bytes, build_convert(builder, TY_U64, symbol->address));
    Value *start = static_shadow(linearizer, target.object);
    Value *found = build_offset(builder, start, build_convert(builder, TY_I64, magnify(linearizer, bytes)));
    shadow.address = build_select(builder, is_inside, found, shadow.address);
    shadow.is_present = build_binary(builder, OP_OR, is_inside, shadow.is_present);
  }
  return shadow;
}

void set_shadow(Linearizer *linearizer, const Value *pointer, Shadow shadow)
{
  if (always_has_shadow(linearizer->shadows, pointer))
    shadow.is_present = const_bool(linearizer->builder.module, true);
  if (!shadow.address->pointee && defining_block(shadow.address) && !linearizer->derivation->lanes)
    shadow.address->pointee = pointer->pointee;
  *(Shadow *)map_entry(&linearizer->shadow_of, pointer, sizeof shadow) = shadow;
}

static Value *pack(Linearizer *linearizer, Shadow shadow)
{
  return build_select(&linearizer->builder, shadow.is_present, shadow.address, null_pointer(linearizer));
}

Value *pack_shadow(Linearizer *linearizer, Value *pointer)
{
  return pack(linearizer, shadow_of(linearizer, pointer));
}

Value *pack_located_shadow(Linearizer *linearizer, Value *pointer)
{
  return pack(linearizer, locate_shadow(linearizer, pointer));
}

Shadow unpack_shadow(Linearizer *linearizer, const Value *pointer, Value *packed)
{
  packed->pointee = defining_block(packed) && !linearizer->derivation->lanes ? pointer->pointee : NULL;
  return (Shadow){packed, build_convert(&linearizer->builder, TY_BOOL, packed)};
}

void mirror_out_parameter(Linearizer *linearizer, Value *out, Value *shadow, Value *succeeded)
{
  Builder *builder = &linearizer->builder;
  Shadow at = locate_shadow(linearizer, out);
  build_op(builder, OP_STORE, at.address, shadow, build_binary(builder, OP_AND, at.is_present, succeeded))
      ->access.region = region_of(&linearizer->derivation->regions, out)->shadow;
}

bool has_shadow_beside(const Linearizer *linearizer, const Instr *instr)
{
  return instr && !linearizer->derivation->is_adjoint && routine_of(called_function(instr)) == RT_RESERVE;
}

void check_not_primal(Linearizer *linearizer, const Value *pointer, Value *packed)
{
  Builder *builder = &linearizer->builder;
  bool is_declared = pointer->parameter_of && pointer->pointee && pointer->pointee->holds_float;
  if (!linearizer->derivation->is_adjoint || !(is_declared || map_get(&linearizer->shadows->float_pointers, pointer)))
    return;
  Value *is_same = build_binary(builder, OP_EQ, packed, primal_of_value(linearizer, (Value *)pointer));
  const char *message =
      arena_printf(linearizer->values.arena,
                   "in the adjoint of '%s', a shadow is the data itself; pass separate memory, or null for a constant",
                   users_name(primal_of(linearizer->activity->program)));
  build_op(builder, OP_STOP_IF, build_binary(builder, OP_AND, is_same, build_convert(builder, TY_BOOL, packed)),
           new_string(builder->module, message));
}

static Access shadow_access(const Instr *access)
{
  Region *region = access->access.region ? access->access.region->shadow : NULL;
  bool keeps_type = (access->op == OP_LOAD || access->op == OP_STORE) && !is_integer(access_type(access));
  return (Access){.region = region,
                  .alias_type = keeps_type && region && !region->is_mixed ? access->access.alias_type : NULL,
                  .is_unaligned = access->access.is_unaligned,
                  .is_exact = access->access.is_exact,
                  .field = access->access.field};
}

static Value *guard_for(Linearizer *linearizer, const Instr *access, Value *is_present)
{
  if (access->op != OP_LOAD && access->op != OP_STORE)
    return is_present;
  return build_binary(&linearizer->builder, OP_AND, is_present, primal_of_value(linearizer, *guard_of(access)));
}

static Value *load_shadow(Linearizer *linearizer, const Instr *load, Shadow at, Type type)
{
  Instr *copy = build_op(&linearizer->builder, OP_LOAD, at.address, guard_for(linearizer, load, at.is_present));
  copy->access = shadow_access(load);
  return add_result(linearizer->builder.module, copy, type);
}

static Instr *store_shadow(Linearizer *linearizer, const Instr *store, Shadow at, Value *value)
{
  Instr *copy =
      build_op(&linearizer->builder, OP_STORE, at.address, value, guard_for(linearizer, store, at.is_present));
  copy->access = shadow_access(store);
  return copy;
}

static void clear_shadow(Linearizer *linearizer, const Instr *write, Shadow at, bool is_linear)
{
  Builder *builder = &linearizer->builder;
  Value *bytes =
      write->op == OP_FILL ? primal_of_value(linearizer, operand_of(write, 2)) : build_i64(builder, access_size(write));
  bytes = magnify(linearizer, bytes);
  Builder arm = builder_in(builder, build_if(builder, guard_for(linearizer, write, at.is_present))->blocks[0]);
  Instr *fill = build_zero_fill(&arm, at.address, bytes);
  fill->access = shadow_access(write);
  fill->is_linear = is_linear && linearizer->derivation->is_adjoint;
}

/* A builder for what happens when the shadow is absent; its block is null if nothing need happen. */
static Builder when_absent(Linearizer *linearizer, const Instr *access, Shadow at)
{
  Builder *builder = &linearizer->builder;
  Span read_back = linearizer->shadows->read_back, span = span_of(linearizer->activity->program, access);
  bool may_matter = access->op == OP_LOAD ? read_back.earliest < span.latest : span.earliest < read_back.latest;
  if (!may_matter || map_get(&linearizer->shadows->updates, access) ||
      !may_point_to(linearizer->activity->points_to, operand_of(access, 0), OBJECT_LISTED))
    return (Builder){0};
  Builder absent = builder_in(builder, build_if(builder, at.is_present)->blocks[1]);
  return builder_in(builder, build_if(&absent, primal_of_value(linearizer, *guard_of(access)))->blocks[0]);
}

/* An adjoint has no tangent to test, but a value that is computed from constant memory alone has none to lose. */
static Value *may_have_derivative(Linearizer *linearizer, Builder *builder, const Value *value, unsigned *budget)
{
  const Instr *instr = value->definition;
  if (!tangent_of(linearizer, value))
    return const_bool(builder->module, false);
  if (!instr || !*budget)
    return const_bool(builder->module, true);
  --*budget;
  if (instr->op == OP_LOAD && !may_point_to(linearizer->activity->points_to, operand_of(instr, 0), OBJECT_STATIC))
    return shadow_of(linearizer, operand_of(instr, 0)).is_present;
  Value *any = const_bool(builder->module, !has_property(instr, IS_PURE));
  if (has_property(instr, IS_PURE))
    for_each (operand, instr->operands)
      any = build_binary(builder, OP_OR, any, may_have_derivative(linearizer, builder, operand, budget));
  return any;
}

static void note_if_lost(Linearizer *linearizer, const Instr *store, Shadow at, Value *carried)
{
  Builder absent = when_absent(linearizer, store, at);
  if (!absent.block)
    return;
  unsigned budget = MOST_TRACED;
  Value *is_lost = carried->is_linear ? may_have_derivative(linearizer, &absent, operand_of(store, 1), &budget)
                                      : build_convert(&absent, TY_BOOL, carried);
  absent = builder_in(&absent, build_if(&absent, is_lost)->blocks[0]);
  note_lost(linearizer, &absent, operand_of(store, 0), build_i64(&absent, access_size(store)));
}

static void stop_if_lost(Linearizer *linearizer, const Instr *load, Shadow at)
{
  Builder absent = when_absent(linearizer, load, at);
  if (!absent.block)
    return;
  check_lost(
      linearizer, &absent, operand_of(load, 0), build_i64(&absent, access_size(load)),
      stop_message(linearizer, "a value stored behind a null shadow is read back; pass a shadow for that memory"));
}

static void linearize_load(Linearizer *linearizer, const Instr *load, Shadow at)
{
  const Value *result = result_of(load);
  if (is_active(linearizer->activity, result)) {
    stop_if_lost(linearizer, load, at);
    map_put(&linearizer->tangents, result,
            as_tangent(linearizer, load_shadow(linearizer, load, at, tangent_type(result->type))));
  } else if (has_shadow(linearizer->shadows, result)) {
    stop_if_lost(linearizer, load, at);
    Value *packed = trusted_shadow(linearizer, result_of(load), load_shadow(linearizer, load, at, TY_PTR));
    if (!load->is_phantom && may_point_to(linearizer->activity->points_to, operand_of(load, 0), OBJECT_LISTED))
      check_not_primal(linearizer, result, packed);
    set_shadow(linearizer, result, unpack_shadow(linearizer, result, packed));
  }
}

/* The pointer's store moves a union's shadow bytes, whatever they are. The double's then has only to be transposed. */
static bool linearize_overlaid(Linearizer *linearizer, const Instr *store, Shadow at)
{
  bool is_pointer = access_type(store) == TY_PTR, is_adjoint = linearizer->derivation->is_adjoint;
  Value *pointer = operand_of(is_pointer ? store : store->previous, 1), *value = operand_of(store, 1);
  if (pointer->pointee && !pointer->pointee->may_reach_float)
    return is_pointer;
  if (is_pointer && linearizer->derivation->lanes)
    clear_shadow(linearizer, store, at, false);
  if (is_pointer)
    store_shadow(linearizer, store, at, pack_shadow(linearizer, value));
  else if (is_adjoint || tangent_of(linearizer, value))
    store_shadow(linearizer, store, at, tangent_or_zero(linearizer, value))->is_linear =
        marks_tangents(linearizer->derivation);
  return true;
}

/* The shadow of such memory does not start as zero. */
static bool is_to_inner_tape(const Linearizer *linearizer, const Instr *store)
{
  TargetList targets = targets_of(linearizer->activity->points_to, operand_of(store, 0));
  for_each (target, targets)
    if (has_shadow_beside(linearizer, target.object->made_by))
      return true;
  return false;
}

/* Outside teams an adjoint's is an ordinary update, so that no transformation of its loops has to know of sums. */
static void linearize_sum(Linearizer *linearizer, const Instr *sum, Shadow at, Value *tangent)
{
  bool is_atomic = linearizer->is_in_team || !linearizer->derivation->is_adjoint;
  note_if_lost(linearizer, sum, at, tangent);
  if (!is_atomic) {
    Value *old = as_tangent(linearizer, load_shadow(linearizer, sum, at, tangent->type));
    tangent = as_tangent(linearizer, build_binary(&linearizer->builder, OP_ADD, old, tangent));
  }
  Instr *store = store_shadow(linearizer, sum, at, tangent);
  store->is_linear = marks_tangents(linearizer->derivation);
  store->access.is_sum = store->access.is_volatile = is_atomic;
}

/* Where an adjoint's shadow holds a pointer in the forward sweep and a sum in the reverse one, each clears the other.
   But not in what may be the user's own shadow, which has seeds on entry and is to have pointers on exit. */
static void clear_mixed(Linearizer *linearizer, const Instr *store, Shadow at, bool is_linear)
{
  Builder *builder = &linearizer->builder;
  if (linearizer->activity->program->is_exported &&
      may_point_to(linearizer->activity->points_to, operand_of(store, 0), OBJECT_LISTED))
    at.is_present = build_binary(builder, OP_AND, at.is_present,
                                 build_unary(builder, OP_NOT, has_flags(linearizer, builder, KEEPS_BLOCKS)));
  clear_shadow(linearizer, store, at, is_linear);
}

static void linearize_store(Linearizer *linearizer, const Instr *store, Shadow at)
{
  Value *value = operand_of(store, 1), *tangent = tangent_of(linearizer, value);
  if (is_overlaid(store) && linearize_overlaid(linearizer, store, at))
    return;
  bool is_mixed = linearizer->derivation->is_adjoint && stores_to_mixed_cell(linearizer->shadows, store);
  if (value->type == TY_PTR) {
    /* Another unit cannot find a static's shadow from a pointer. */
    Value *packed = (is_modular(linearizer->activity->program) ? pack_located_shadow : pack_shadow)(linearizer, value);
    note_if_lost(linearizer, store, at, packed);
    if (is_mixed)
      clear_mixed(linearizer, store, at, true);
    store_shadow(linearizer, store, at, packed);
    return;
  }
  if (!writes_derivative(linearizer->activity, store) &&
      !(is_float(value->type) && is_to_inner_tape(linearizer, store)))
    return;
  if (is_mixed)
    clear_mixed(linearizer, store, at, false);
  if (store->access.is_sum) {
    if (tangent)
      linearize_sum(linearizer, store, at, tangent);
    return;
  }
  if (tangent)
    note_if_lost(linearizer, store, at, tangent);
  if (tangent || is_float(value->type))
    store_shadow(linearizer, store, at, tangent_or_zero(linearizer, value))->is_linear =
        marks_tangents(linearizer->derivation);
  else
    clear_shadow(linearizer, store, at, true);
}

/* An adjoint's forward sweep clears shadows only for their pointers. One that is run again would clear adjoints. */
static void linearize_fill(Linearizer *linearizer, const Instr *fill, Shadow at)
{
  const PointsTo *points_to = linearizer->activity->points_to;
  if (!may_point_to(points_to, operand_of(fill, 0), OBJECT_LISTED) &&
      (!linearizer->derivation->checkpointing || may_fill_pointers(points_to, fill)))
    clear_shadow(linearizer, fill, at, false);
  if (writes_derivative(linearizer->activity, fill))
    clear_shadow(linearizer, fill, at, true);
}

static void linearize_in_shadow(Linearizer *linearizer, const Instr *access)
{
  Shadow at = trusted_bytes(linearizer, operand_of(access, 0));
  (access->op == OP_LOAD    ? linearize_load
   : access->op == OP_STORE ? linearize_store
                            : linearize_fill)(linearizer, access, at);
}

void linearize_access(Linearizer *linearizer, const Instr *access)
{
  if (copies_shared_bytes(linearizer->activity->points_to, access))
    linearize_byte_copy(linearizer, access);
  if (accesses_shared_byte(linearizer->activity->points_to, access))
    linearize_byte_access(linearizer, access);
  if (!access->is_phantom)
    clone_instr(&linearizer->builder, &linearizer->values, access);
  watch_unlisted(linearizer, access);
  if (access->op != OP_COPY && !access->is_spelled_out && reaches_shadow(linearizer->shadows, operand_of(access, 0)))
    linearize_in_shadow(linearizer, access);
  if (fills_shared_bytes(linearizer->activity->points_to, access))
    clear_shadow(linearizer, access, shadow_of_bytes(linearizer, operand_of(access, 0)), true);
  if (access->op == OP_LOAD && !access->is_phantom)
    check_not_static(linearizer, result_of(access));
}
