/* An adjoint stops when its tape needs more memory than the process may have. */
/* { dg-do run } */
/* { dg-output "^libautodiff: " } */
/* { dg-skip-if "the sanitizer needs the address space" { *-*-* } { "-fsanitize=*" } } */

#include <sys/resource.h>
#include "stop.h"

__attribute__((differentiable)) double logistic_map(double rate, long steps)
{
  double population = 0.4;
  for (long i = 0; i < steps; i++)
    population = rate * population * (1 - population);
  return population;
}

int main(void)
{
  double drate = 0;
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){64 << 20, 64 << 20}) == 0);
  expect_abort();
  logistic_map_adjoint(2.5, &drate, 200000000, 1);
  return 1;
}
