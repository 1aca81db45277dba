/* The generated half of a matrix's driver, which alone knows the primal's parameters. */
#include "modes/matrix.h"

#include "carried/carried.h"
#include "ir/clone.h"

#include "../../support/format.h"

enum { MATRIX_LANES = 8 };

static Type first_scalar(const Shape *shape)
{
  while (shape->kind != SHAPE_SCALAR)
    shape = shape->kind == SHAPE_ARRAY ? shape->element : shape->fields.items[0].shape;
  return shape->scalar;
}

Value *call_for_type(Driver *driver, const char *name, unsigned count, Value *const *arguments)
{
  name = arena_printf(&driver->builder.module->arena, "%s_%s", name, type_table[driver->real].name);
  return build_carried_call(&driver->builder, name, count, arguments);
}

static Value *take_parameter(Driver *driver)
{
  Builder *builder = &driver->builder;
  return add_parameter(builder->module, builder->block, driver->request->named->parameter_types.items[driver->next++]);
}

void take_rest(Driver *driver, ValueList *list)
{
  while (driver->next < driver->request->named->parameter_types.count)
    list_push(&driver->builder.module->arena, *list, take_parameter(driver));
}

/* The input is first in a job, then the output, and then the rest in order. */
static unsigned place_in_job(const Request *request, unsigned parameter)
{
  if (parameter == request->input)
    return 0;
  unsigned place = 1;
  for (unsigned i = 0; parameter != request->output && i < request->primal->parameter_types.count; i++)
    place += request->roles[i] == ROLE_LISTED && i != request->input && (i < parameter || i == request->output);
  return place;
}

static void add_array(Driver *driver, unsigned parameter, Value *data)
{
  const Request *request = driver->request;
  Module *module = driver->builder.module;
  Value *length = take_parameter(driver), *weights = const_int(module, TY_PTR, 0);
  Value *is_output = const_bool(module, parameter == request->output);
  if (driver->is_second_order && (parameter != request->input || parameter == request->output)) {
    weights = take_parameter(driver);
    is_output = build_convert(&driver->builder, TY_BOOL, weights);
  }
  CALL(driver, "job_add", driver->job, build_i64(&driver->builder, place_in_job(request, parameter)), data, length,
       const_bool(module, !request->declared->points_to_const[parameter]), is_output, weights);
}

Driver begin_driver(const Request *request, bool is_second_order, unsigned lanes)
{
  Function *named = request->named;
  named->body = new_block(named->module, NULL);
  named->model = request->primal;
  Driver driver = {request, is_second_order, first_scalar(request->declared->pointees[request->input]),
                   .builder = {.module = named->module, .block = named->body, .location = named->location}};
  unsigned count = 0;
  for_each (type, request->primal->parameter_types)
    count += type == TY_PTR && request->roles[type_at] == ROLE_LISTED;
  driver.job = CALL(&driver, "job_new", build_i64(&driver.builder, count), build_i64(&driver.builder, lanes));
  for_each (parameter, request->primal->body->parameters) {
    list_push(&named->module->arena, driver.primals, describe_as(take_parameter(&driver), parameter));
    if (request->roles[parameter_at] == ROLE_LISTED)
      add_array(&driver, parameter_at, list_last(driver.primals));
  }
  CALL(&driver, "job_open", driver.job, const_bool(named->module, is_second_order));
  if (is_second_order && request->result != RESULT_CONSTANT)
    driver.seed = take_parameter(&driver);
  return driver;
}

ValueList with_shadows(Driver *driver, int first, int last)
{
  Builder *builder = &driver->builder;
  ValueList arguments = {0};
  for_each (primal, driver->primals) {
    list_push(&builder->module->arena, arguments, primal);
    for (int shadow = first; driver->request->roles[primal_at] == ROLE_LISTED && shadow <= last; shadow++)
      list_push(&builder->module->arena, arguments,
                CALL(driver, "job_shadow", driver->job, build_i64(builder, place_in_job(driver->request, primal_at)),
                     build_i64(builder, shadow)));
  }
  return arguments;
}

static ValueList run_columns(Driver *driver, Function *columns)
{
  ValueList arguments = with_shadows(driver, DIRECTIONS, driver->is_second_order ? PRODUCTS : DIRECTIONS);
  if (driver->seed)
    list_push(&columns->module->arena, arguments, driver->seed);
  return build_call(&driver->builder, columns, arguments.count, arguments.items)->results;
}

static ValueList run_either(Driver *driver, Runs runs, Value *next)
{
  Builder outer = driver->builder;
  Instr *branch = build_if(&outer, build_binary(&outer, OP_EQ, next, const_int(outer.module, next->type, RUN_ADJOINT)));
  driver->builder = builder_in(&outer, branch->blocks[0]);
  ValueList arguments = with_shadows(driver, GRADIENT, GRADIENT);
  const Instr *row = build_call(&driver->builder, runs.adjoint, arguments.count, arguments.items);
  driver->builder = builder_in(&outer, branch->blocks[1]);
  ValueList results = run_columns(driver, runs.columns);
  for_each (result, results)
    add_if_result(outer.module, branch, row->results.items[result_at], result);
  driver->builder = outer;
  return branch->results;
}

void drive_matrix(const Request *request, Runs runs, const char *step, Value *format)
{
  if (!runs.columns)
    return;
  Module *module = runs.columns->module;
  Driver driver = begin_driver(request, runs.is_second_order, runs.lanes);
  ValueList rest = {0};
  list_push(&module->arena, rest, driver.job);
  if (format)
    list_push(&module->arena, rest, format);
  take_rest(&driver, &rest);
  Value *first = call_for_type(&driver, step, rest.count, rest.items);

  Builder outer = driver.builder;
  Instr *loop = build_loop(&outer);
  driver.builder = builder_in(&outer, loop->blocks[0]);
  Value *asked = add_carried(module, loop, first).current;
  ValueList results = runs.adjoint ? run_either(&driver, runs, asked) : run_columns(&driver, runs.columns);
  for_each (result, results) {
    *add_carried(module, loop, undefined_value(module, result->type)).next = result;
    if (runs.is_second_order && is_float(result->type))
      CALL(&driver, "job_note_result", driver.job, result);
  }
  Value *next = *carried_value(loop, 0).next = call_for_type(&driver, step, rest.count, rest.items);
  loop->blocks[0]->last->operands.items[0] = build_convert(&driver.builder, TY_BOOL, next);
  build_instr(&outer, OP_RETURN, results.count, loop->results.items + 1);
}

Runs derive_runs(const Request *request, Supplier *supplier, bool is_second_order)
{
  Request plain = *request;
  Function *columns = new_variant(request->primal, "columns");
  unsigned lanes = plain.lanes = MATRIX_LANES;
  plain.lanes_used = &lanes;
  if (is_second_order) {
    derive_second(&plain, supplier, columns, plain.lanes);
  } else {
    plain.tangent = columns;
    plain.result = RESULT_CONSTANT;
    derive(&plain, supplier);
  }
  return (Runs){is_second_order, lanes, columns->body ? columns : NULL,
                plain.adjoint && plain.adjoint->body ? plain.adjoint : NULL};
}

void make_jacobian(const Request *request, Supplier *supplier)
{
  drive_matrix(request, derive_runs(request, supplier, false), "jacobian_step", NULL);
}

void make_hessian(const Request *request, Supplier *supplier)
{
  drive_matrix(request, derive_runs(request, supplier, true), "hessian_step", NULL);
}
