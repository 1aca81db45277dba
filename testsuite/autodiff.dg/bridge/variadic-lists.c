/* Lists cross between derivatives and unchanged code, in both directions. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */
/* { dg-output "9 4;6 -7 text 0.5;" } */

#include "check.h"

#include <stdarg.h>

typedef struct Mixed {
  float a, b;
  long count;
} Mixed;

static void report(const char *format, ...)
{
  va_list list;
  va_start(list, format);
  vfprintf(stdout, format, list);
  va_end(list);
}

static double report_first(const char *format, ...)
{
  va_list list;
  va_start(list, format);
  double first = va_arg(list, double);
  vprintf(format, list);
  va_end(list);
  return first * first;
}

__attribute__((differentiable)) double logs(double x)
{
  report("%g %d;", x * x, 4);
  return report_first("%g %d %s %Lg;", x, 2 * x, -7, "text", 0.5L);
}

__attribute__((differentiable("x"))) double reads(double x, va_list list)
{
  double total = 0;
  for (int i = 0; i < 5; i++) {
    Mixed mixed = va_arg(list, Mixed);
    total += x * (mixed.a + mixed.b * (double)mixed.count + va_arg(list, double));
  }
  return total * va_arg(list, int);
}

static double slope_of_reads(int unused, ...)
{
  va_list list;
  double slope = 0;
  va_start(list, unused);
  reads_adjoint(2, &slope, list, 1);
  va_end(list);
  return slope;
}

int main(void)
{
  double x[] = {0};
  logs_adjoint(3, x, 1);
  CHECK_CLOSE(x[0], 6);
  Mixed mixed = {1, 2, 3};
  CHECK_CLOSE(slope_of_reads(0, mixed, 1.0, mixed, 2.0, mixed, 3.0, mixed, 4.0, mixed, 5.0, -2), -100);
  return 0;
}
