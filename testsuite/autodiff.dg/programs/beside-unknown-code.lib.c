/* The unknown code for beside-unknown-code.c. */

#include <stdarg.h>
#include <stdio.h>

static int logged;

void log_value(double value)
{
  logged += value > 0;
}

int count_logged(void)
{
  return logged;
}

void log_to(FILE *stream, double value)
{
  fprintf(stream, "%g\n", value);
}

void log_error(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

void normalize(double *data, int count)
{
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += data[i];
  for (int i = 0; i < count; i++)
    data[i] /= sum;
}

double calibration(void)
{
  return 0.75;
}
