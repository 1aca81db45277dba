/* A special function returns a status, and gives a value and its error through a struct. A failure writes less. */
/* { dg-do run } */

#include <errno.h>
#include "check.h"

struct result {
  double value, error;
};

__attribute__((differentiable)) int log_sinc(double x, struct result *result, const char **reason)
{
  if (x <= 0 || x >= M_PI) {
    result->error = INFINITY;
    *reason = "out of range";
    errno = EDOM;
    return -1;
  }
  result->value = log(sin(x) / x);
  result->error = 0.01 * fabs(result->value);
  return 0;
}

int main(void)
{
  const char *reason = NULL;
  struct result result, dresult = {2, 100};
  double dx = 0, slope = 1 / tan(1.2) - 1 / 1.2;
  CHECK(log_sinc_adjoint(1.2, &dx, &result, &dresult, &reason) == 0 && !reason);
  CHECK_CLOSE(dx, (2 - 1) * slope);
  CHECK(dresult.value == 0 && dresult.error == 0);

  CHECK(log_sinc_tangent(1.2, 1, &result, &dresult, &reason) == 0);
  CHECK_CLOSE(dresult.value, slope);
  CHECK_CLOSE(dresult.error, -0.01 * slope);

  dx = errno = 0;
  dresult = (struct result){2, 100};
  CHECK(log_sinc_adjoint(-1, &dx, &result, &dresult, &reason) == -1 && errno == EDOM && reason);
  CHECK(dx == 0 && dresult.value == 2 && dresult.error == 0 && isinf(result.error));
  return 0;
}
