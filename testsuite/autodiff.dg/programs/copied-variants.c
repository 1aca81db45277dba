/* Tagged unions of a double and a pointer, or of two float types, are copied whole. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

struct operand {
  int is_reference;
  union {
    double number;
    const double *reference;
  };
};

struct sample {
  enum { WHOLE, SINGLE, DOUBLE } kind;
  union {
    int whole;
    float single;
    double real;
  };
};

struct setting {
  int is_text;
  union {
    double number;
    const char *text;
  };
};

static double value_of(struct operand operand)
{
  return operand.is_reference ? *operand.reference : operand.number;
}

__attribute__((differentiable)) double shuffled(const double *x)
{
  double variables[] = {x[1] * x[2], x[3]}, sum = 0;
  struct operand operands[9];
  for (int i = 0; i < 9; i++)
    operands[i] = i % 2 ? (struct operand){1, .reference = variables + i / 2 % 2}
                        : (struct operand){0, .number = x[i % 4] * x[0]};
  for (int i = 0; i < 20; i++) {
    struct operand taken = operands[i % 9];
    operands[i % 9] = operands[(4 * i + 1) % 9];
    operands[(4 * i + 1) % 9] = taken;
    sum += (i + 1) * sin(value_of(taken));
    if (i % 7 == 3)
      operands[2] = (struct operand){0, .number = sum / 100};
    variables[1] = cos(variables[1]);
  }
  memmove(operands + 1, operands, 8 * sizeof *operands);
  for (int i = 0; i < 9; i++)
    sum += i * value_of(operands[i]);
  return sum;
}

static struct sample make_sample(int kind, double real)
{
  if (kind == DOUBLE)
    return (struct sample){DOUBLE, .real = real};
  return kind == SINGLE ? (struct sample){SINGLE, .single = 1.5F} : (struct sample){WHOLE, .whole = 3};
}

__attribute__((differentiable)) double sampled(const double *x)
{
  double sum = 1;
  for (int i = 0; i < 9; i++) {
    struct sample sample = make_sample(i % 3, x[i % 4] * sum / 10);
    sum += sample.kind == DOUBLE ? sample.real : sample.kind == SINGLE ? sample.single : (double)sample.whole;
  }
  return sum;
}

__attribute__((differentiable)) double product(const struct setting *settings, int n)
{
  double result = 1;
  for (int i = 0; i < n; i++) {
    struct setting setting = settings[i];
    result *= setting.is_text ? (double)strlen(setting.text) : setting.number;
  }
  return result;
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(shuffled, x);
  CHECK_GRADIENT(sampled, x);
  struct setting settings[] = {{0, .number = 2}, {1, .text = "abc"}}, gradient[2] = {0};
  product_adjoint(settings, gradient, 2, 1);
  CHECK_CLOSE(gradient[0].number, 3);
  return 0;
}
