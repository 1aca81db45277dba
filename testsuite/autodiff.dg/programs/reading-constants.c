/* Input is constant, and clears the derivatives of just the numbers that it overwrites. */
/* { dg-do run } */

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include "check.h"

static FILE *input;

static void set_input(const void *bytes, size_t size)
{
  if (input)
    fclose(input);
  input = tmpfile();
  CHECK(input && fwrite(bytes, 1, size, input) == size);
}

__attribute__((differentiable)) double into_fields(const double *x)
{
  struct {
    int count;
    float gain;
    double rate, state;
  } model = {1, 1, x[1], x[0]};
  rewind(input);
  fscanf(input, "%d %*s %f %lf", &model.count, &model.gain, &model.rate);
  return model.count * model.gain * model.rate * model.state;
}

__attribute__((differentiable)) double least_squares(const double *x)
{
  double row[2], sum = 0;
  rewind(input);
  while (fscanf(input, "%lf %lf", &row[0], &row[1]) == 2) {
    row[1] -= x[0] * row[0];
    sum += row[1] * row[1];
  }
  return sum;
}

/* Neither `%n` nor `%%` counts in the result, and a set may hold any character. */
__attribute__((differentiable)) void override(const char *text, double *values)
{
  char name[16];
  int used;
  sscanf(text, "%15[]%a-z]%n %lf%% %lf", name, &used, &values[0], &values[1]);
  values[2] = values[0] * values[1];
}

__attribute__((differentiable)) double binary(const double *x)
{
  struct {
    double values[4], before;
    int count;
  } table = {{x[0], x[1], x[2], x[0] * x[1]}, x[0] * x[2], 2};
  const double *values = table.values;
  rewind(input);
  size_t pairs = fread(table.values, 2 * sizeof *values, 2, input);
  return pairs + table.count * table.before + values[0] * values[1] * values[2] * values[3];
}

static void say(const char *format, ...)
{
  static FILE *log;
  char line[99], stamp[32];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  time_t now = time(NULL);
  strftime(stamp, sizeof stamp, "%T", localtime(&now));
  if (!log)
    log = fopen("/dev/null", "w");
  fprintf(log, "%s %s\n", stamp, line);
}

__attribute__((differentiable)) double log_then_setting(const double *x)
{
  say("x = %g", x[0]);
  const char *gain = getenv("GAIN");
  return x[0] * (gain ? atof(gain) : 2);
}

__attribute__((no_derivative)) static void record(const double *x)
{
  FILE *log = fopen("/dev/null", "w");
  fprintf(log, "%g\n", x[0]);
  fclose(log);
}

__attribute__((differentiable)) double log_then_read(const double *x)
{
  double gain = 1;
  record(x);
  rewind(input);
  return fscanf(input, "%lf", &gain) * gain * x[0];
}

int main(void)
{
  double x[] = {1.5, 0.75, -0.5};
  const char text[] = "2 a 3 4";
  for (size_t size = 0; size < sizeof text; size++) {
    set_input(text, size);
    CHECK_GRADIENT(into_fields, x);
  }
  CHECK_CLOSE(into_fields(x), 36);

  set_input("3 2 1 5 7", 9);
  CHECK_GRADIENT(least_squares, x);
  CHECK_GRADIENT(log_then_read, x);

  const char *lines[] = {"", "a]% 5", "a]% 5% 7"};
  for (int read = 0; read < 3; read++) {
    double values[] = {5, 7, 0}, tangents[] = {1, 1, 0};
    override_tangent(lines[read], values, tangents);
    CHECK_CLOSE(tangents[2], 7 * (read < 1) + 5 * (read < 2));
  }

  const double stored[] = {2, 3, 4, 5};
  for (size_t count = 0; count <= 4; count++) {
    set_input(stored, count * sizeof *stored);
    CHECK_GRADIENT(binary, x);
  }

  setenv("GAIN", "3", 1);
  CHECK_GRADIENT(log_then_setting, x);
  return 0;
}
