/* The C library cannot name the user's variables or write past a size that it is given, and what goes to standard error
 * is not read back. */
/* { dg-do run } */

#include <fenv.h>
#include <string.h>
#include <time.h>
#include "check.h"

double scratch[2];

__attribute__((differentiable)) double with_public_scratch(const double *x)
{
  scratch[0] = x[0] * x[1];
  time_t now = time(NULL);
  CHECK(localtime(&now));
  fesetround(FE_TONEAREST);
  scratch[1] = scratch[0] * x[2];
  return scratch[0] * scratch[1];
}

static FILE *weights;

__attribute__((differentiable)) double reading_and_logging(const double *x)
{
  double sum = 0, weight;
  rewind(weights);
  for (int i = 0; fscanf(weights, "%lf", &weight) == 1; i++) {
    sum += weight * x[i] * x[i];
    fprintf(stderr, "%g ", sum);
  }
  return sum;
}

struct outcome {
  double cost;
  char message[64];
};

__attribute__((differentiable)) void with_message(double x, int steps, struct outcome *outcome)
{
  outcome->cost = x * x;
  snprintf(outcome->message, sizeof outcome->message, "%d steps", steps);
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4};
  CHECK_GRADIENT(with_public_scratch, x);

  weights = tmpfile();
  CHECK(weights);
  fputs("1 2 3", weights);
  CHECK_CLOSE(reading_and_logging(x), 3.15);
  CHECK_GRADIENT(reading_and_logging, x);
  fclose(weights);

  struct outcome outcome, doutcome;
  with_message_tangent(3, 1, 2, &outcome, &doutcome);
  CHECK_CLOSE(doutcome.cost, 6);
  CHECK(strcmp(outcome.message, "2 steps") == 0);
  return 0;
}
