/* Checks every rule, as the plugin compiles it, against the oracle.

   Usage: rules                   prints the C functions to compile
          rules IR BUILD.so...    prints PASS or FAIL for each, given what `dump=lifted` printed and some builds

   At each point the whole Jacobian of each mode is compared. A rule that is compared nowhere fails. */
#include "rules.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BUILDS = 4, MOST_SHOWN = 6, LEAST_COMPARED = 10 };

/* The error allowed in a slope, in units of the type's epsilon times the largest slope in that input. */
static const long double TOLERANCE = 256;

typedef void Derivative(const void *in, void *din, void *out, void *dout);

enum { TANGENT, ADJOINT, MODES };
static const char *const mode_names[MODES] = {"tangent", "adjoint"};

typedef union Numbers {
  float f32[MOST_INPUTS];
  double f64[MOST_INPUTS];
  long double f80[MOST_INPUTS];
} Numbers;

typedef struct Check {
  Oracle *oracle;
  const Subject *subject;
  Derivative *derivatives[MOST_BUILDS][MODES];
  int build_count;
  long double point[MOST_INPUTS];
  unsigned compared, faults;
  long double worst;
} Check;

static void set_number(Numbers *numbers, Type type, unsigned index, long double value)
{
  if (type == TY_F32)
    numbers->f32[index] = (float)value;
  else if (type == TY_F64)
    numbers->f64[index] = (double)value;
  else
    numbers->f80[index] = value;
}

/* One entry of the Jacobian, times `weight`. */
static long double entry(const Check *check, int build, int mode, unsigned output, unsigned input, long double weight)
{
  Type type = check->subject->type;
  Numbers in, out, shadows[MODES];
  memset(shadows, 0, sizeof shadows);
  for (unsigned i = 0; i < check->subject->input_count; i++)
    set_number(&in, type, i, check->point[i]);
  set_number(&shadows[mode], type, mode == TANGENT ? input : output, weight);
  check->derivatives[build][mode](&in, &shadows[TANGENT], &out, &shadows[ADJOINT]);
  const Numbers *result = &shadows[mode == TANGENT ? ADJOINT : TANGENT];
  unsigned index = mode == TANGENT ? output : input;
  return type == TY_F32 ? result->f32[index] : type == TY_F64 ? result->f64[index] : result->f80[index];
}

static void show_fault(Check *check, const char *what, unsigned output, unsigned input, long double got,
                       long double want)
{
  if (check->faults++ >= MOST_SHOWN)
    return;
  printf("  %s of output %u in input %u at", what, output, input);
  for (unsigned i = 0; i < check->subject->input_count; i++)
    printf(" %.21Lg", check->point[i]);
  printf(": %.21Lg, expected %.21Lg\n", got, want);
}

/* Errors are measured against this. Below the least normal number a type has no full precision. */
static long double unit_of(const Check *check, const Column *column)
{
  const TypeInfo *type = &type_table[check->subject->type];
  long double largest = fmaxl(fabsl(column->slopes[0]), fabsl(column->slopes[1]));
  return fmaxl(ldexpl(largest, 1 - (int)type->precision), ldexpl(1, check->subject->least_exponent));
}

static void compare_entry(Check *check, int build, int mode, unsigned output, unsigned input, const Column *column)
{
  long double idle = entry(check, build, mode, output, input, 0);
  if (idle != 0)
    show_fault(check, mode == TANGENT ? "zero tangent" : "zero adjoint", output, input, idle, 0);
  if (!column->has_slopes)
    return;
  long double got = entry(check, build, mode, output, input, 1), want = column->slopes[output];
  long double error = fabsl(got - want) / unit_of(check, column);
  if (error <= TOLERANCE)
    check->worst = fmaxl(check->worst, error);
  else
    show_fault(check, mode_names[mode], output, input, got, want);
}

static void check_point(Check *check)
{
  for (unsigned input = 0; input < check->subject->input_count; input++) {
    Column column = find_column(check->oracle, check->subject, check->point, input);
    check->compared += column.has_slopes;
    for (unsigned output = 0; column.has_values && output < check->subject->output_count; output++)
      for (int build = 0; build < check->build_count; build++)
        for (int mode = 0; mode < MODES; mode++)
          compare_entry(check, build, mode, output, input, &column);
  }
}

static void check_points(Check *check, Arena *arena, unsigned input)
{
  if (input == check->subject->input_count) {
    check_point(check);
    return;
  }
  NumberList values = values_of(arena, check->subject, input);
  for_each (value, values) {
    check->point[input] = value;
    check_points(check, arena, input + 1);
  }
}

static Derivative *find_derivative(const char *path, const char *name)
{
  void *library = dlopen(path, RTLD_NOW), *found = library ? dlsym(library, name) : NULL;
  if (!found) {
    printf("ERROR: %s\n", dlerror());
    exit(EXIT_FAILURE);
  }
  return (Derivative *)found;
}

static bool check_subject(Oracle *oracle, const Subject *subject, int build_count, char **paths)
{
  Arena arena = {0};
  const char *title =
      arena_printf(&arena, "%s%s%s", math_form_name(&arena, subject->math, subject->type),
                   subject->exponent ? " to the power " : "", subject->exponent ? subject->exponent : "");
  bool passes = true;
  if (can_run_math(subject->math, subject->type)) {
    Check check = {oracle, subject, .build_count = build_count};
    for (int build = 0; build < build_count; build++)
      for (int mode = 0; mode < MODES; mode++)
        check.derivatives[build][mode] =
            find_derivative(paths[build], arena_printf(&arena, "%s_%s", subject->name, mode_names[mode]));
    check_points(&check, &arena, 0);
    passes = !check.faults && check.compared >= LEAST_COMPARED;
    printf("%s: %s: %u slopes, %u faults, other errors up to %.0Lf epsilon\n", passes ? "PASS" : "FAIL", title,
           check.compared, check.faults, ceill(check.worst));
  } else {
    printf("UNSUPPORTED: %s: the C library does not have it\n", title);
  }
  fflush(stdout);
  arena_free(&arena);
  return passes;
}

int main(int count, char **arguments)
{
  static Arena arena;
  SubjectList subjects = list_subjects(&arena);
  if (count == 1) {
    write_subjects(stdout, subjects);
    return EXIT_SUCCESS;
  }
  const char *error = "it needs one to four builds";
  Oracle *oracle = count > 2 && count - 2 <= MOST_BUILDS ? open_oracle(arguments[1], &error) : NULL;
  if (!oracle) {
    printf("ERROR: %s: %s\n", arguments[1], error);
    return EXIT_FAILURE;
  }
  bool passes = true;
  for_each (subject, subjects)
    passes &= check_subject(oracle, &subject, count - 2, arguments + 2);
  return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
