/* Loggers and a source of constants in another file run beside active values, and have no part in the derivative. */
/* { dg-do run } */
/* { dg-additional-sources "beside-unknown-code.lib.c" } */

#include "check.h"

void log_value(double value);
void log_to(FILE *stream, double value);
void log_error(const char *format, ...);
void normalize(double *data, int count);
double calibration(void);
int count_logged(void);

double gain = 2;

__attribute__((differentiable)) double with_public_setting(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    sum += gain * x[i] * x[i];
    log_value(sum);
  }
  return sum;
}

/* Unknown code may call `amplify`, but that only reads the static. */
static double factor = 3;

static double amplify(double value)
{
  return factor * value;
}

double (*stage)(double) = amplify;

__attribute__((differentiable)) double with_callbacks_setting(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    sum += factor * x[i] * x[i];
    log_value(sum);
  }
  return sum;
}

struct spring {
  double stiffness;
  FILE *log;
};

__attribute__((differentiable)) double with_stream_in_model(double x, const struct spring *spring)
{
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    sum += spring->stiffness * x * x;
    log_to(spring->log, sum);
  }
  return sum;
}

/* Unknown code learns the data's address only after its last use. */
__attribute__((differentiable("x"))) double handed_over_later(double x, double *data)
{
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    sum += data[i] * x * x;
    log_value(sum);
  }
  normalize(data, 4);
  return sum;
}

/* No calibration follows the one call that gets an active value. */
__attribute__((differentiable)) double logged_before_exit(const double *x)
{
  double product = x[0] * x[1];
  if (product < 0) {
    log_error("negative: %g", product);
    exit(1);
  }
  return product * product * calibration();
}

/* Two public functions share the scratch array, and neither runs within the other. */
static double scratch[4];

static void fill_scratch(const double *x)
{
  for (int i = 0; i < 4; i++)
    scratch[i] = x[i] * x[0] * calibration();
}

__attribute__((differentiable)) double first_of_scratch(const double *x)
{
  fill_scratch(x);
  return scratch[0];
}

__attribute__((differentiable)) double second_of_scratch(const double *x)
{
  fill_scratch(x);
  return scratch[1];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1}, gradient[4] = {0};
  with_public_setting_adjoint(x, gradient, 1);
  CHECK(count_logged() == 4);
  CHECK_GRADIENT(with_public_setting, x);
  CHECK_GRADIENT(with_callbacks_setting, x);
  CHECK_GRADIENT(logged_before_exit, x);
  CHECK_GRADIENT(first_of_scratch, x);
  CHECK_GRADIENT(second_of_scratch, x);

  double slope = 0;
  struct spring spring = {5, tmpfile()}, dspring = {0};
  CHECK(spring.log);
  CHECK_CLOSE(with_stream_in_model_adjoint(3, &slope, &spring, &dspring, 1), 180);
  CHECK_CLOSE(slope, 120);
  CHECK_CLOSE(dspring.stiffness, 36);
  fclose(spring.log);

  double data[] = {1, 2, 3, 4};
  slope = 0;
  CHECK_CLOSE(handed_over_later_adjoint(3, &slope, data, 1), 90);
  CHECK_CLOSE(slope, 60);
  CHECK_CLOSE(data[0], 0.1);
  return 0;
}
