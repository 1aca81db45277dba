/* Nothing to differentiate, but each kind of declaration that the plugin looks at. */

#include <math.h>
#include <stdlib.h>

typedef struct {
  double re, im;
} Pair;

static double never_called(double x)
{
  return 2 * x;
}

static inline double norm(Pair pair)
{
  return hypot(pair.re, pair.im);
}

extern inline __attribute__((gnu_inline)) double inline_only(double x)
{
  return x + 1;
}

/* Named like a derivative of a function that has none. */
double norm_tangent(const Pair *pairs, int count, double (*weight)(double))
{
  double *norms = calloc(count, sizeof *norms), total = 0;
  for (int i = 0; norms && i < count; i++)
    total += norms[i] = weight(norm(pairs[i]));
  free(norms);
  return total;
}
