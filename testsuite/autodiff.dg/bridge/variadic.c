/* Variable arguments of each kind carry derivatives. */
/* { dg-do run } */
/* { dg-additional-runs "lto sanitize collect" } */

#include "check.h"

#include <complex.h>
#include <stdarg.h>
#include <string.h>

typedef struct Small {
  int count;
  double value;
} Small;

typedef struct Large {
  double a, b, c;
} Large;

static double sum_list(int count, va_list list)
{
  double total = 0;
  while (count--)
    total = sin(total) + va_arg(list, double);
  return total;
}

static double sum(int count, ...)
{
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  double first = va_arg(again, double), total = sum_list(count, list);
  va_end(again);
  va_end(list);
  return first * total;
}

__attribute__((differentiable)) double doubles(const double *x)
{
  double total = sum(2, x[0], x[1]);
  for (int i = 0; i < 8; i++)
    total = sum(11, x[i % 4], total / 9, 1.0, x[0], x[1], x[2], x[3], 2.0, x[0] * x[1], x[2], 3.0);
  return total;
}

static double by_format(const char *format, ...)
{
  va_list list;
  va_start(list, format);
  double total = 1;
  for (; *format; format++)
    if (*format == 'd')
      total += sin(total) * va_arg(list, double);
    else if (*format == 'u')
      total *= va_arg(list, unsigned);
    else if (*format == 'p')
      total *= *va_arg(list, const double *);
    else if (*format == 's')
      total += (double)strlen(va_arg(list, const char *));
    else if (*format == 'L')
      total *= (double)va_arg(list, long double);
    else
      *va_arg(list, double *) = total;
  va_end(list);
  return total;
}

__attribute__((differentiable)) double kinds(const double *x)
{
  double out;
  double total = by_format("dupLod", x[0], 2, x + 1, (long double)x[2], &out, x[3]);
  return total * out + by_format("dsu", x[1], "3", 2);
}

static Large of_structs(int unused, ...)
{
  va_list list;
  va_start(list, unused);
  Small small = va_arg(list, Small);
  Large large = va_arg(list, Large);
  double complex z = va_arg(list, double complex);
  va_end(list);
  return (Large){large.a * small.value, large.b * small.count, large.c * cimag(z)};
}

__attribute__((differentiable)) double structs(const double *x)
{
  Large large = of_structs(0, (Small){3, x[0]}, (Large){x[1], x[2], x[3]}, x[0] * x[1] * I);
  return large.a * large.b + large.c;
}

static double product(const double *first, ...)
{
  va_list list;
  va_start(list, first);
  double total = 1;
  for (const double *next = first; next; next = va_arg(list, const double *))
    total *= *next;
  va_end(list);
  return total;
}

static double square_first(double first, ...)
{
  return first * first;
}

static double descend(int depth, ...)
{
  va_list list;
  va_start(list, depth);
  double a = va_arg(list, double), b = va_arg(list, double);
  va_end(list);
  return depth ? b * descend(depth - 1, b, sin(a)) : a;
}

__attribute__((differentiable)) double others(const double *x)
{
  double local = x[0] * x[1];
  double scaled(int count, ...)
  {
    va_list list;
    va_start(list, count);
    double value = count * local * va_arg(list, double);
    va_end(list);
    return value;
  }
  double total = product(x, &local, x + 3, NULL) + descend(4, x[2], x[3]) + scaled(2, x[3]);
  for (int i = 0; i < 9; i++)
    total += product(x + i % 4, &local, 0L) * square_first(x[1], i, x[2]);
  return total;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(doubles, x);
  CHECK_GRADIENT(kinds, x);
  CHECK_GRADIENT(structs, x);
  CHECK_GRADIENT(others, x);
  return 0;
}
