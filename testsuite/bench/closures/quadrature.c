/* Many short midpoint-rule integrals of two cheap integrands, each with two captures. */
#include "bench.h"

enum { INTEGRALS = 40000 };
static volatile int panel_count = 64;

#define MIDPOINT(name, VALUE, ...)                                                                                     \
  SEPARATE static double name(int panels, __VA_ARGS__)                                                                 \
  {                                                                                                                    \
    double total = 0, width = 1.0 / panels;                                                                            \
    for (int i = 0; i < panels; i++) {                                                                                 \
      double x = (i + 0.5) * width;                                                                                    \
      total += VALUE;                                                                                                  \
    }                                                                                                                  \
    return total * width;                                                                                              \
  }

MIDPOINT(midpoint_nested, f(x), double (*f)(double))
MIDPOINT(midpoint_context, f(x, context), double (*f)(double, void *), void *context)
MIDPOINT(midpoint_cubic, x *(a + x * x * b), double a, double b)
MIDPOINT(midpoint_bump, a / (1 + b * x * x), double a, double b)

SEPARATE static double both_nested(double a, double b)
{
  double cubic(double x)
  {
    return x * (a + x * x * b);
  }
  double bump(double x)
  {
    return a / (1 + b * x * x);
  }
  return midpoint_nested(panel_count, cubic) + midpoint_nested(panel_count, bump);
}

struct shape {
  double a, b;
};

static double cubic(double x, void *context)
{
  const struct shape *s = context;
  return x * (s->a + x * x * s->b);
}

static double bump(double x, void *context)
{
  const struct shape *s = context;
  return s->a / (1 + s->b * x * x);
}

SEPARATE static double both_context(double a, double b)
{
  struct shape s = {a, b};
  return midpoint_context(panel_count, cubic, &s) + midpoint_context(panel_count, bump, &s);
}

SEPARATE static double both_by_hand(double a, double b)
{
  return midpoint_cubic(panel_count, a, b) + midpoint_bump(panel_count, a, b);
}

#define JOB(name)                                                                                                      \
  static double name(void)                                                                                             \
  {                                                                                                                    \
    double total = 0;                                                                                                  \
    for (int i = 0; i < INTEGRALS; i++)                                                                                \
      total += both_##name(1 + i * 1e-4, 2 + i * 1e-5);                                                                \
    return total;                                                                                                      \
  }

JOB(nested)
JOB(context)
JOB(by_hand)

int main(void)
{
  return compare("quadrature", nested, context, by_hand);
}
