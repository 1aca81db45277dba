/* Calls a program in the oracle, on memory laid out as for the compiled one. */
#include "judge.h"

#include <stdio.h>

typedef struct Consultation {
  const Point *point;
  Reference *reference;
  Address doubles, floats, constants, model, table;
} Consultation;

/* Where an element of the vector is. Those that are passed by value have an unused place. */
static Address address_of(const Consultation *call, int index)
{
  const int *start = call->point->start;
  if (index == SCALE)
    return call->model + offsetof(struct model, scale);
  if (index == GAIN)
    return call->table + offsetof(struct table, gain);
  if (index >= start[K])
    return call->constants + (Address)(index - start[K]) * sizeof(double);
  if (index >= start[W])
    return call->floats + (Address)(index - start[W]) * sizeof(float);
  return call->doubles + (Address)index * sizeof(double);
}

static Type type_of(const Consultation *call, int index)
{
  return is_in_floats(call->point, index) ? TY_F32 : TY_F64;
}

static Scalar element(Oracle *oracle, const Consultation *call, int index)
{
  return load_scalar(oracle, address_of(call, index), type_of(call, index));
}

static Scalar array(const Consultation *call, int which)
{
  return whole(address_of(call, call->point->start[which]));
}

static void set_up_memory(Oracle *oracle, Consultation *call)
{
  const Point *point = call->point;
  call->doubles = allocate(oracle, (uint64_t)point->start[W] * sizeof(double));
  call->floats = allocate(oracle, (uint64_t)(point->start[K] - point->start[W]) * sizeof(float));
  call->constants = allocate(oracle, (uint64_t)(point->length - point->start[K]) * sizeof(double));
  call->model = allocate(oracle, sizeof(struct model));
  call->table = allocate(oracle, sizeof(struct table));
  for (int i = 0; i < point->length; i++)
    store_scalar(oracle, address_of(call, i), type_of(call, i),
                 perturbed(oracle, point->input[i], point->direction[i], point->second_direction[i]));
  store_scalar(oracle, call->model + offsetof(struct model, data), TY_PTR, array(call, DATA));
  store_scalar(oracle, call->model + offsetof(struct model, count), TY_I32, whole(point->n));
  store_scalar(oracle, call->model + offsetof(struct model, table), TY_PTR, whole(call->table));
  store_scalar(oracle, call->table + offsetof(struct table, knots), TY_PTR, array(call, KNOTS));
  Address order = define_variable(oracle, "order", sizeof point->order);
  for (unsigned i = 0; order && i < ORDER_LENGTH; i++)
    store_scalar(oracle, order + i * sizeof(int), TY_I32, whole(point->order[i]));
}

static void call_program(Oracle *oracle, void *context)
{
  Consultation *call = context;
  const Point *point = call->point;
  char name[32];
  snprintf(name, sizeof name, "f%ld", point->seed);
  set_up_memory(oracle, call);
  Scalar arguments[] = {element(oracle, call, A), element(oracle, call, B), array(call, X), array(call, Y),
                        array(call, Z),           whole(call->model),       array(call, W), array(call, K),
                        whole(point->n),          whole(point->m)};
  store_scalar(oracle, address_of(call, RESULT), TY_F64, call_by_name(oracle, name, countof(arguments), arguments));
  for (int i = 0; i < point->length; i++) {
    Reading reading = read_real(oracle, element(oracle, call, i));
    call->reference->values[i] = (double)reading.value;
    call->reference->slopes[i] = (double)reading.slope;
    call->reference->curvatures[i] = (double)reading.curvature;
  }
}

void consult_oracle(Oracle *oracle, const Point *point, Settings settings, Reference *reference)
{
  Consultation call = {.point = point, .reference = reference};
  reference->report = run_oracle(oracle, settings, call_program, &call);
}
