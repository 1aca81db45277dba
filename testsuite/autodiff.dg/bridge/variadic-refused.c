/* Variable arguments that cannot be followed are refused where they are active, and left alone elsewhere. */

#include <setjmp.h>
#include <stdarg.h>

static jmp_buf on_error;

static double guarded(int unused, ...)
{
  if (setjmp(on_error))
    return 0;
  va_list list;
  va_start(list, unused);
  double value = va_arg(list, double);
  va_end(list);
  return value;
}

__attribute__((differentiable)) double constant(double x)
{
  return x * guarded(0, 2.0);
}

__attribute__((differentiable)) double active(double x) /* { dg-error "not differentiable" } */
{
  return guarded(0, x); /* { dg-message "cannot differentiate through 'guarded'" } */
}
