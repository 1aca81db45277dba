/* The notes of a refusal point at the lines that matter and use the user's names, and one cause gives one error. */
/* { dg-do compile } */

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

double viscosity(double temperature);

static double scaled(double temperature, int doublings)
{
  if (doublings)
    return 2 * scaled(temperature, doublings - 1);
  return viscosity(temperature); /* { dg-message "through 'viscosity'" } */
}

/* The notes follow the call that carries the derivative. */
__attribute__((differentiable)) double relative(double x) /* { dg-error "not differentiable" } */
{
  double reference = scaled(300, 3); /* { dg-bogus "in this call" } */
  return scaled(x, 2) / reference;   /* { dg-message "in this call of 'scaled'" } */
}

__attribute__((differentiable)) double inner(double x) /* { dg-error "not differentiable" } */
{
  return viscosity(x); /* { dg-message "through 'viscosity'" } */
}

/* A refused derivative is not also reported as unknown code. */
__attribute__((differentiable)) double outer(double x)
{
  double slope;
  inner_tangent(x, 1, &slope); /* { dg-bogus "inner_tangent" } */
  return slope;
}

static uint64_t bits_of(double value)
{
  uint64_t word;
  memcpy(&word, &value, sizeof word);
  return word;
}

/* The name is that of the floating-point data, not of the helper's integer. */
__attribute__((differentiable)) double doubled(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t raised = bits_of(x[0]) + (1ULL << 52); /* { dg-message "integer arithmetic on the bits of 'x'" } */
  double result;
  memcpy(&result, &raised, sizeof result);
  return result;
}

static jmp_buf retry;

/* A volatile variable lives in memory, and is named all the same. */
__attribute__((differentiable)) double shrunk(const double *x) /* { dg-error "not differentiable" } */
{
  volatile double step = x[0];
  setjmp(retry); /* { dg-message "'setjmp': 'step' is active across it" } */
  step = step * x[1];
  if (step > 1)
    longjmp(retry, 1); /* { dg-message "the region reaches to here" } */
  return step;
}

/* The note is at the goto, though its function touches no active value. */
__attribute__((differentiable)) double capped(const double *x) /* { dg-error "not differentiable" } */
{
  __label__ full;
  double sum = 0;
  void give_up(void)
  {
    goto full; /* { dg-message "a nonlocal 'goto': 'sum' is active across it" } */
  }
  for (int i = 0; i < 4; i++) {
    sum += x[i] * x[i];
    if (sum > 2)
      give_up();
  }
  sum *= 2;
full:
  return sum;
}
