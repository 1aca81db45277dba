/* The modes that find a sparse pattern, and those that fill it. support/finding.c and filling.c have the other side. */
#include "ir/clone.h"
#include "lanes/trace.h"
#include "modes/matrix.h"

#include "../../support/format.h"

static Value *build_format(const Request *request, bool is_symmetric, bool has_adjoint)
{
  return const_int(request->primal->module, TY_U32,
                   request->format | (is_symmetric ? IS_SYMMETRIC : 0) | (has_adjoint ? HAS_ADJOINT : 0));
}

static void drive_trace(const Request *request, const Request *traced, bool is_second_order)
{
  Driver driver = begin_driver(request, is_second_order, 1);
  Builder *builder = &driver.builder;
  Arena *arena = &builder->module->arena;
  Value *format = build_format(request, is_second_order, false);
  Value *graph = CALL(&driver, "begin_trace", driver.job, format);
  ValueList arguments = with_shadows(&driver, DIRECTIONS, DIRECTIONS), rest = {0};
  bool has_result = traced->result != RESULT_CONSTANT;
  Value *dresult = has_result ? build_scalar_slot(builder, driver.seed->type) : NULL;
  if (has_result)
    list_push(arena, arguments, dresult);
  list_push(arena, arguments, graph);
  const Instr *run = build_call(builder, traced->tangent, arguments.count, arguments.items);
  Value *node = has_result ? build_load(builder, driver.seed->type, dresult) : const_int(builder->module, TY_F32, 0);
  take_rest(&driver, &rest);
  CALL(&driver, "end_trace", driver.job, graph, node, format, rest.items[0], rest.items[1]);
  build_instr(builder, OP_RETURN, run->results.count, run->results.items);
}

/* False if the function cannot be traced, which is no error. */
static bool make_traced(const Request *request, Supplier *supplier, bool is_second_order)
{
  Trace trace = {0};
  Request traced = *request;
  traced.tangent = new_variant(request->primal, "trace");
  traced.trace = &trace;
  traced.result = is_second_order ? request->result : RESULT_CONSTANT;
  if (traced.result != RESULT_CONSTANT && request->roles[0] == ROLE_RESULT)
    return false;
  derive(&traced, supplier);
  if (traced.tangent->body)
    drive_trace(request, &traced, is_second_order);
  return !trace.is_blocked;
}

static void make_pattern(const Request *request, Supplier *supplier, bool is_second_order)
{
  Request structural = *request;
  structural.is_structural = true;
  if (!make_traced(&structural, supplier, is_second_order))
    drive_matrix(request, derive_runs(&structural, supplier, is_second_order), "search_step",
                 build_format(request, is_second_order, false));
}

void make_jacobian_pattern(const Request *request, Supplier *supplier)
{
  make_pattern(request, supplier, false);
}

void make_hessian_pattern(const Request *request, Supplier *supplier)
{
  make_pattern(request, supplier, true);
}

void make_sparse_jacobian(const Request *request, Supplier *supplier)
{
  Request both = *request;
  both.spare = both.adjoint = new_variant(request->primal, "row");
  Runs runs = derive_runs(&both, supplier, false);
  drive_matrix(request, runs, "sparse_step", build_format(request, false, runs.adjoint));
}

void make_sparse_hessian(const Request *request, Supplier *supplier)
{
  drive_matrix(request, derive_runs(request, supplier, true), "sparse_step", build_format(request, true, false));
}
