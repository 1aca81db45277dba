/* Calls the compiled functions of a program, and collects what they print. */
#include "judge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef float Floats[MOST_ELEMENTS];

static void narrow(const Point *point, const double *vector, float *floats)
{
  for (int i = point->start[W]; i < point->start[K]; i++)
    floats[i - point->start[W]] = (float)vector[i];
}

static void widen(const Point *point, double *vector, const float *floats)
{
  for (int i = point->start[W]; i < point->start[K]; i++)
    vector[i] = floats[i - point->start[W]];
}

static double *begin_call(const Point *point, Outcome *outcome, float *w)
{
  memcpy(outcome->memory, point->input, (size_t)point->length * sizeof(double));
  narrow(point, outcome->memory, w);
  free(outcome->output);
  stdout = open_memstream(&outcome->output, &outcome->output_size);
  return outcome->memory;
}

static void end_call(const Point *point, Outcome *outcome, const float *w)
{
  fclose(stdout);
  widen(point, outcome->memory, w);
}

void run_primal(const Program *program, const Point *point, Outcome *outcome)
{
  const int *start = point->start, n = point->n;
  Floats w;
  double *v = begin_call(point, outcome, w);
  DECLARE_MODEL;
  v[RESULT] = program->primal(v[A], v[B], v + start[X], v + start[Y], v + start[Z], &s, w, v + start[K], n, point->m);
  v[SCALE] = s.scale;
  end_call(point, outcome, w);
}

#define UNLESS_NULL(shadow, pointer) (point->null_shadows >> (shadow)&1 ? NULL : (pointer))

static void run_derivative(const Program *program, const Point *point, Outcome *outcome, double *d, bool is_adjoint)
{
  const int *start = point->start, n = point->n, m = point->m;
  Floats w, e;
  double *v = begin_call(point, outcome, w);
  narrow(point, d, e);
  if (is_adjoint) {
    CALL_ADJOINT(program->adjoint, UNLESS_NULL);
  } else {
    CALL_TANGENT(program->tangent, UNLESS_NULL);
  }
  widen(point, d, e);
  end_call(point, outcome, w);
}

void run_tangent(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  run_derivative(program, point, outcome, d, false);
}

void run_adjoint(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  run_derivative(program, point, outcome, d, true);
}

void run_second(Second *second, const Point *point, Outcome *outcome, double *dv, double *d, double *dd)
{
  Floats w, dw, e, de;
  double *v = begin_call(point, outcome, w);
  narrow(point, dv, dw);
  narrow(point, d, e);
  narrow(point, dd, de);
  second(v, dv, w, dw, d, dd, e, de, point->start, point->n, point->m);
  widen(point, dv, dw);
  widen(point, dd, de);
  end_call(point, outcome, w);
}
