/* An active value leaves as text or through a file, and comes back by another route. */
/* { dg-do compile } */

#define _GNU_SOURCE
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((differentiable)) double read_as_words(const double *x) /* { dg-error "not differentiable" } */
{
  FILE *file = tmpfile();
  uint64_t words[4];
  double sum = 0;
  fwrite(x, sizeof *x, 4, file); /* { dg-message "is handed over here" } */
  rewind(file);
  size_t count = fread(words, sizeof *words, 4, file); /* { dg-message "'fread': it gives the bits" } */
  for (size_t i = 0; i < count; i++) {
    union {
      uint64_t bits;
      double value;
    } cell = {words[i]};
    sum += cell.value * x[0];
  }
  return sum;
}

__attribute__((differentiable)) double read_as_line(const double *x) /* { dg-error "not differentiable" } */
{
  FILE *file = tmpfile();
  char *line = NULL;
  size_t size = 0;
  fprintf(file, "%.17g\n", x[0] * x[1]);
  rewind(file);
  if (getline(&line, &size, file) < 0)
    return 0;
  return atof(line) * x[2]; /* { dg-message "'atof': its result may depend on a listed parameter" } */
}

__attribute__((differentiable)) double through_program(const double *x) /* { dg-error "not differentiable" } */
{
  char command[64];
  double answer = 0;
  snprintf(command, sizeof command, "echo %.17g", x[0] * x[1]);
  FILE *program = popen(command, "r");         /* { dg-message "is handed over here" } */
  int count = fscanf(program, "%lf", &answer); /* { dg-message "'fscanf': it may write 'answer'" } */
  pclose(program);
  return count * answer * x[2];
}

__attribute__((differentiable)) double copied_by_characters(const double *x) /* { dg-error "not differentiable" } */
{
  char text[40], copy[40];
  sprintf(text, "%.17g", x[0] * x[1]); /* { dg-message "'sprintf': its text is read as a floating-point value" } */
  int i = 0;
  do
    copy[i] = text[i] == ',' ? '.' : text[i];
  while (text[i++]);
  return atof(copy) * x[2]; /* { dg-message "the value is read back here" } */
}

__attribute__((differentiable)) double through_memory_stream(const double *x) /* { dg-error "not differentiable" } */
{
  char text[64] = {0};
  FILE *stream = fmemopen(text, sizeof text, "w");
  fprintf(stream, "%.17g", x[0] * x[1]);
  fclose(stream);
  return atof(text) * x[2]; /* { dg-message "'atof': its result may depend on a listed parameter" } */
}

__attribute__((differentiable)) double read_as_floats(const double *x) /* { dg-error "not differentiable" } */
{
  FILE *file = tmpfile();
  double back[2] = {0};
  fwrite(x, sizeof *x, 2, file); /* { dg-message "is handed over here" } */
  rewind(file);
  size_t count = fread(back, sizeof back, 1, file); /* { dg-message "'fread': it may write 'back'.*read it first" } */
  return count * back[1];
}

__attribute__((differentiable)) double scanned_back(double x) /* { dg-error "not differentiable" } */
{
  char text[40];
  double pair[2] = {x, x};
  sprintf(text, "%.17g", x);
  sscanf(text, "%lf", &pair[1]); /* { dg-message "'sscanf': it may write 'pair'" } */
  return pair[0] * pair[1];
}

__attribute__((differentiable)) void scanned_as_bits(double *x) /* { dg-error "not differentiable" } */
{
  char text[40];
  sprintf(text, "%llx", *(unsigned long long *)x);
  sscanf(text, "%llx", (unsigned long long *)&x[1]); /* { dg-message "'sscanf': it may write 'x'" } */
}

static char formatted[64];

static void format(const char *pattern, ...)
{
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(formatted, sizeof formatted, pattern, arguments);
  va_end(arguments);
}

__attribute__((differentiable)) double through_formatter(double x) /* { dg-error "not differentiable" } */
{
  format("%.17g", x);
  return atof(formatted); /* { dg-message "'atof': its result may depend on a listed parameter" } */
}
