/* The adjoint in two halves: "record" runs the forward one, and "pullback" the reverse one.

   The context lives in the record, which also has the address of the reverse half. So a pullback depends only on the
   type of the seed, and may be in another unit. support/record.c has the other side. */
#include "ad/entry.h"
#include "carried/carried.h"
#include "ir/clone.h"
#include "linear/sharing.h"
#include "modes/modes.h"

#include "../../support/record.h"

enum {
  CONTEXT_AT = RECORD_HEADER_BYTES,
  CHUNK_AT = CONTEXT_AT + CONTEXT_BYTES,
  SEED_AT = CHUNK_AT + FIRST_CHUNK_BYTES
};

_Static_assert(CONTEXT_AT % TAPE_ALIGNMENT == 0, "the tape would not be aligned");

/* No analysis could follow a derivative from one half to the other, so all three are sealed. */
static Builder begin_body(Function *named)
{
  named->body = new_block(named->module, NULL);
  named->is_sealed = true;
  for_each (type, named->parameter_types)
    add_parameter(named->module, named->body, type);
  return (Builder){.module = named->module, .block = named->body, .location = named->location};
}

static bool has_result_in_memory(const Request *request)
{
  return request->primal->parameter_types.count && request->roles[0] == ROLE_RESULT;
}

static Value *seed_size(const Request *request)
{
  int64_t size = request->result == RESULT_CONSTANT ? 0
                 : has_result_in_memory(request)    ? request->declared->pointees[0]->size
                                                    : type_size(request->primal->result_types.items[0]);
  return const_int(request->primal->module, TY_U64, size);
}

static Value *primals_name(const Request *request)
{
  return new_string(request->primal->module, users_name(request->primal));
}

void make_record(const Request *request, Supplier *supplier)
{
  Module *module = request->named->module;
  Request halves = *request;
  halves.adjoint = new_variant(request->primal, "forward");
  halves.reverse = new_variant(request->primal, "reverse");
  derive(&halves, supplier);
  if (!halves.adjoint->body)
    return;
  Builder builder = begin_body(request->named);
  ValueList parameters = builder.block->parameters, arguments = {0};
  Value *size = build_binary(&builder, OP_ADD, seed_size(request), const_int(module, TY_U64, SEED_AT));
  Value *record = call_carried(&builder, "record_new", list_last(parameters), size, primals_name(request));
  Value *context = build_offset_by(&builder, record, CONTEXT_AT), *seed = build_offset_by(&builder, record, SEED_AT);
  call_runtime(&builder, RT_BEGIN, context, build_offset_by(&builder, record, CHUNK_AT),
               build_i64(&builder, FIRST_CHUNK_BYTES));

  list_push(&module->arena, arguments, context);
  for (unsigned i = 0; i + 1 < parameters.count; i++)
    list_push(&module->arena, arguments, parameters.items[i]);
  if (request->result != RESULT_CONSTANT)
    list_push(&module->arena, arguments, seed);
  ValueList results = build_call(&builder, halves.adjoint, arguments.count, arguments.items)->results;

  call_carried(&builder, "record_set_sweep", record, halves.reverse->symbol->address, list_last(results), seed,
               seed_size(request));
  Value *note = carried_function(module, "record_note_shadow")->symbol->address;
  call_runtime(&builder, RT_VISIT_SHADOWS, context, note, record);
  call_carried(&builder, "visit_shared", build_offset_by(&builder, context, CONTEXT_BYTES - SHARING_BYTES), note,
               record);
  build_instr(&builder, OP_RETURN, results.count - 1, results.items);
}

/* A reverse sweep may reserve some tape of its own. */
void make_pullback(const Request *request, Supplier *supplier)
{
  (void)supplier;
  Builder builder = begin_body(request->named);
  ValueList parameters = builder.block->parameters;
  Value *record = parameters.items[0];
  Value *seed = parameters.count > 1 ? parameters.items[1] : const_int(builder.module, TY_PTR, 0);
  if (seed->type != TY_PTR) {
    seed = build_scalar_slot(&builder, seed->type);
    build_store(&builder, seed, parameters.items[1]);
  }
  call_carried(&builder, "record_check", record, primals_name(request), seed_size(request));
  Value *context = build_offset_by(&builder, record, CONTEXT_AT);
  Value *mark = result_of(call_runtime(&builder, RT_RESERVE, context, build_i64(&builder, 0)));
  call_carried(&builder, "record_pull_back", record, seed);
  call_runtime(&builder, RT_REWIND, context, mark);
  build_instr(&builder, OP_RETURN, 0, NULL);
}

void make_discard(const Request *request, Supplier *supplier)
{
  (void)supplier;
  Builder builder = begin_body(request->named);
  Value *record = builder.block->parameters.items[0];
  Builder arm = builder_in(&builder, build_if(&builder, build_convert(&builder, TY_BOOL, record))->blocks[0]);
  Value *context = build_offset_by(&arm, record, CONTEXT_AT);
  end_sharing(&arm, context);
  call_runtime(&arm, RT_CLOSE_MESSENGER, context);
  call_runtime(&arm, RT_END, context);
  call_carried(&arm, "record_free", record);
  build_instr(&builder, OP_RETURN, 0, NULL);
}
