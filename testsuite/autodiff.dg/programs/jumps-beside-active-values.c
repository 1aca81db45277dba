/* Each setjmp guards work on integers or constants, in memory that is close to active values or gets them later. */
/* { dg-do run } */

#include <ctype.h>
#include <setjmp.h>
#include "check.h"

struct parser {
  jmp_buf on_error;
  int count;
  double product;
};

static void fail(struct parser *parser)
{
  longjmp(parser->on_error, 1);
}

static void parse_count(struct parser *parser, const char *text)
{
  if (setjmp(parser->on_error)) {
    parser->count = 3;
    return;
  }
  if (!isdigit(*text))
    fail(parser);
  parser->count = *text - '0';
}

__attribute__((differentiable)) double buffer_beside_field(const double *x)
{
  struct parser parser;
  parser.product = x[3];
  parse_count(&parser, "?");
  for (int i = 0; i < parser.count; i++)
    parser.product *= x[i];
  return parser.product;
}

static jmp_buf bad_number;

static double parse_number(const char *text)
{
  char *end;
  double number = strtod(text, &end);
  if (end == text)
    longjmp(bad_number, 1);
  return number;
}

static void load_weights(double *weights)
{
  if (setjmp(bad_number))
    return;
  weights[0] = parse_number("2");
  weights[1] = parse_number("?");
}

__attribute__((differentiable)) double active_afterwards(const double *x)
{
  double weights[] = {1, 1, 1};
  load_weights(weights);
  for (int i = 0; i < 3; i++)
    weights[i] *= x[i];
  return weights[0] * weights[1] * weights[2];
}

double state[2];
jmp_buf bad_degree;

int parse_degree(const char *text)
{
  if (setjmp(bad_degree))
    return 2;
  if (*text != '1')
    longjmp(bad_degree, 1);
  return 1;
}

__attribute__((differentiable)) double with_public_state(const double *x)
{
  state[0] = x[0] * x[1];
  int degree = parse_degree("?");
  return pow(state[0], degree);
}

static void reject_multiple_of_three(jmp_buf *escape, int key)
{
  if (key % 3 == 0)
    longjmp(*escape, 1);
}

static double square(double value)
{
  return value * value;
}

/* The region only compares `scale`. The call in the loop that assigns it cannot jump. */
__attribute__((differentiable)) double assigned_afterwards(double scale, const double *x, int steps)
{
  static jmp_buf escape;
  volatile int tries = 0;
  setjmp(escape);
  if (++tries < 3)
    reject_multiple_of_three(&escape, (scale > 0) + steps + tries);
  for (int i = 0; i < steps; i++)
    scale = log(1 + square(x[1]));
  return x[0] * scale;
}

static jmp_buf back;
static double gain;
static int position;

static void advance_and_jump(void)
{
  gain += 1;
  position++;
  longjmp(back, 1);
}

static void advance(void)
{
  if (!setjmp(back))
    advance_and_jump();
}

static void reject_negative(double value)
{
  if (value < 0)
    longjmp(back, 1);
}

static int first_negative(const double *x)
{
  volatile int i = 0;
  if (setjmp(back))
    return i;
  for (; i < 4; i++)
    reject_negative(x[i]);
  return 0;
}

/* Each step's region changes an index and a constant that the adjoint needs. */
__attribute__((differentiable)) double between_steps(const double *x)
{
  gain = 1;
  position = 0;
  double product = 1;
  for (int i = 0; i < 3; i++) {
    product *= gain * x[position];
    advance();
  }
  return product * x[first_negative(x)];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(buffer_beside_field, x);
  CHECK_GRADIENT(active_afterwards, x);
  CHECK_GRADIENT(with_public_state, x);
  CHECK_GRADIENT(between_steps, x);

  double dscale = 0, gradient[4] = {0};
  assigned_afterwards_adjoint(0.5, &dscale, x, gradient, 1, 1);
  CHECK_CLOSE(dscale, 0);
  CHECK_SLOPE(gradient[0], assigned_afterwards(0.5, x, 1), x[0]);
  CHECK_SLOPE(gradient[1], assigned_afterwards(0.5, x, 1), x[1]);
  return 0;
}
