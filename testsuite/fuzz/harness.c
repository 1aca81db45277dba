/* Checks each program that is linked in, at several points, and prints a line for it: "SEED passed POINTS", or
   "SEED failed WHY".

   All that a call reads or writes lies in one vector, so a function is a map from that vector to itself, however its
   parameters overlap. The tangent is compared with a central difference along a random direction, element by element.
   The adjoint of random weights must have the same product with that direction as the weights have with the
   difference. Second derivatives are compared in the same ways with a mixed difference along two directions. */
#include "harness.h"

#include <fenv.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POINTS = 8, MOST_PROGRAMS = 256, MOST_DECISIONS = 1 << 22, SECONDS = 60 };
enum { MOST_SHIFT = 12, MOST_LENGTH = SCALARS + ARRAYS * (MOST_SIZE * MOST_SIZE + MOST_SHIFT) };

static const double STEP = 0x1p-44, SECOND_STEP = 0x1p-32;
static const double TOLERANCE = 1e-8, MOST_ROUNDING = 1e-12, MOST_MAGNITUDE = 1e4;

typedef struct Vector {
  double at[MOST_LENGTH];
} Vector;

typedef struct Point {
  int number, n, m, length, start[ARRAYS];
  bool overlaps, has_null_shadows;
  Vector input, direction, second_direction, weights;
} Point;

typedef struct Outcome {
  Vector memory;
  char *output;
  size_t output_size;
} Outcome;

int order[MOST_SIZE];

static Program programs[MOST_PROGRAMS];
static int program_count;
static signed char decisions[MOST_DECISIONS];
static int decision_count;

void add_program(Program program)
{
  programs[program_count++] = program;
}

int record_decision(int outcome)
{
  decisions[decision_count++ % MOST_DECISIONS] = (signed char)outcome;
  return outcome;
}

int replay_decision(int ignored)
{
  (void)ignored;
  return decisions[decision_count++ % MOST_DECISIONS];
}

static int below(int limit)
{
  return (int)(lrand48() % limit);
}

static double uniform(void)
{
  return 2 * drand48() - 1;
}

static void lay_out(const Program *program, Point *point)
{
  int stride = program->size * (program->size > MOST_SIZE ? 1 : program->size) + MOST_SHIFT;
  point->length = SCALARS + ARRAYS * stride;
  point->overlaps = program->may_overlap && point->number % 2;
  for (int array = 0; array < ARRAYS; array++) {
    point->start[array] = SCALARS + array * stride;
    if (point->overlaps && array != K && below(4))
      point->start[array] = SCALARS + (below(2) ? below(2) : below(MOST_SHIFT));
  }
}

static void choose_point(const Program *program, Point *point, int number)
{
  srand48(program->seed * POINTS + number);
  point->number = number;
  point->n = number < 2 ? program->size : number < 6 ? program->size - below(program->size / 2) : below(4);
  point->m = number < 4 ? 2 + below(3) : below(5);
  point->has_null_shadows = number == 2;
  lay_out(program, point);
  for (int i = 0; i < MOST_SIZE; i++)
    order[i] = below(MOST_SIZE);
  for (int i = 0; i < point->length; i++) {
    bool is_null = point->has_null_shadows && (i == A || (i >= point->start[X] && i < point->start[Y]));
    bool is_constant = is_null || i >= point->start[K];
    point->input.at[i] = number == 4 && !below(3) ? below(2) : uniform();
    point->direction.at[i] = is_constant || i == RESULT ? 0 : uniform();
    point->second_direction.at[i] = is_constant || i == RESULT ? 0 : uniform();
    /* Weights of zero let the adjoint skip work. */
    point->weights.at[i] = is_constant || (number % 3 == 0 && i != RESULT && below(4)) ? 0 : uniform();
  }
}

__attribute__((format(printf, 3, 4))) static void fail(const Program *program, const Point *point, const char *why, ...)
{
  va_list arguments;
  va_start(arguments, why);
  dprintf(STDOUT_FILENO, "%ld failed ", program->seed);
  vdprintf(STDOUT_FILENO, why, arguments);
  va_end(arguments);
  dprintf(STDOUT_FILENO, " (point %d: n = %d, m = %d, x y z data at %d %d %d %d%s)\n", point->number, point->n,
          point->m, point->start[X], point->start[Y], point->start[Z], point->start[DATA],
          point->has_null_shadows ? ", dx null" : "");
  _exit(0);
}

static double *begin_call(const Point *point, Outcome *outcome)
{
  outcome->memory = point->input;
  stdout = open_memstream(&outcome->output, &outcome->output_size);
  decision_count = 0;
  return outcome->memory.at;
}

static void run_primal(Primal *primal, const Point *point, Outcome *outcome)
{
  const int *start = point->start;
  double *v = begin_call(point, outcome);
  struct view s = {v + start[DATA], v[SCALE]};
  v[RESULT] = primal(v[A], v[B], v + start[X], v + start[Y], v + start[Z], &s, v + start[K], point->n, point->m);
  v[SCALE] = s.scale;
  fclose(stdout);
}

static void run_tangent(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  const int *start = point->start, n = point->n, m = point->m;
  double *v = begin_call(point, outcome);
  CALL_TANGENT(program->tangent, point->has_null_shadows ? NULL : d + start[X]);
  fclose(stdout);
}

static void run_adjoint(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  const int *start = point->start, n = point->n, m = point->m;
  double *v = begin_call(point, outcome);
  CALL_ADJOINT(program->adjoint, point->has_null_shadows ? NULL : &d[A], point->has_null_shadows ? NULL : d + start[X]);
  fclose(stdout);
}

/* The steps are along the point's two directions. */
static void run_replayer(const Program *program, const Point *point, double step, double second_step, _Float128 *v)
{
  const int *start = point->start;
  for (int i = 0; i < point->length; i++)
    v[i] = (_Float128)point->input.at[i] + step * point->direction.at[i] + second_step * point->second_direction.at[i];
  struct wide_view s = {v + start[DATA], v[SCALE]};
  stdout = fopen("/dev/null", "w");
  decision_count = 0;
  v[RESULT] =
      program->replayer(v[A], v[B], v + start[X], v + start[Y], v + start[Z], &s, v + start[K], point->n, point->m);
  v[SCALE] = s.scale;
  fclose(stdout);
}

/* False where the function is so ill-conditioned that doubles cannot be held to the tolerance. */
static bool find_slopes(const Program *program, const Point *point, const Outcome *primal, Vector *slopes)
{
  static _Float128 ahead[MOST_LENGTH], behind[MOST_LENGTH];
  static Outcome recorded;
  feclearexcept(FE_ALL_EXCEPT);
  run_primal(program->recorder, point, &recorded);
  if (decision_count > MOST_DECISIONS || fetestexcept(FE_OVERFLOW | FE_INVALID))
    return false;
  run_replayer(program, point, STEP, 0, ahead);
  run_replayer(program, point, -STEP, 0, behind);
  for (int i = 0; i < point->length; i++) {
    double value = (double)((ahead[i] + behind[i]) / 2);
    slopes->at[i] = (double)((ahead[i] - behind[i]) / (2 * STEP));
    if (!(fabs(value - primal->memory.at[i]) < MOST_ROUNDING * (1 + fabs(value)) && fabs(value) < MOST_MAGNITUDE &&
          fabs(slopes->at[i]) < MOST_MAGNITUDE))
      return false;
  }
  return true;
}

static void compare_effects(const Program *program, const Point *point, const char *mode, const Outcome *got,
                            const Outcome *want)
{
  for (int i = 0; i < point->length; i++)
    if (got->memory.at[i] != want->memory.at[i] || signbit(got->memory.at[i]) != signbit(want->memory.at[i]))
      fail(program, point, "%s-primal: element %d is %a, expected %a", mode, i, got->memory.at[i], want->memory.at[i]);
  if (strcmp(got->output, want->output) != 0)
    fail(program, point, "%s-output: it differs from the function's", mode);
}

static void compare_elements(const Program *program, const Point *point, const char *mode, const Vector *got,
                             const Vector *want)
{
  for (int i = 0; i < point->length; i++)
    if (!(fabs(got->at[i] - want->at[i]) <= TOLERANCE * (1 + fabs(want->at[i]))))
      fail(program, point, "%s: element %d is %.12g, expected %.12g", mode, i, got->at[i], want->at[i]);
}

static void compare_products(const Program *program, const Point *point, const char *mode, const Vector *gradient,
                             const Vector *direction, const Vector *slopes)
{
  double got = 0, want = 0, largest = 1;
  for (int i = 0; i < point->length; i++) {
    got += gradient->at[i] * direction->at[i];
    want += point->weights.at[i] * slopes->at[i];
    largest = fmax(largest, fabs(slopes->at[i]));
  }
  if (!(fabs(got - want) <= TOLERANCE * largest))
    fail(program, point, "%s: its product with the direction is %.12g, expected %.12g", mode, got, want);
}

static void check_first_order(const Program *program, const Point *point, const Outcome *primal, const Vector *slopes)
{
  static Outcome outcome;
  Vector shadow = point->direction;
  shadow.at[RESULT] = NAN;
  run_tangent(program, point, &outcome, shadow.at);
  compare_effects(program, point, "tangent", &outcome, primal);
  compare_elements(program, point, "tangent", &shadow, slopes);
  shadow = point->weights;
  run_adjoint(program, point, &outcome, shadow.at);
  compare_effects(program, point, "adjoint", &outcome, primal);
  compare_products(program, point, "adjoint", &shadow, &point->direction, slopes);
}

static bool find_curvatures(const Program *program, const Point *point, Vector *curvatures)
{
  static _Float128 corners[4][MOST_LENGTH];
  for (int i = 0; i < 4; i++)
    run_replayer(program, point, i & 1 ? SECOND_STEP : -SECOND_STEP, i & 2 ? SECOND_STEP : -SECOND_STEP, corners[i]);
  for (int i = 0; i < point->length; i++) {
    curvatures->at[i] =
        (double)(corners[0][i] - corners[1][i] - corners[2][i] + corners[3][i]) / (4 * SECOND_STEP * SECOND_STEP);
    if (!(fabs(curvatures->at[i]) < MOST_MAGNITUDE))
      return false;
  }
  return true;
}

static void check_second_order(const Program *program, const Point *point, const Outcome *primal,
                               const Vector *curvatures)
{
  static const char *const names[] = {"tangent-of-tangent", "adjoint-of-tangent", "tangent-of-adjoint",
                                      "adjoint-of-adjoint"};
  static const Vector zero;
  static Outcome outcome;
  const Vector *first = &point->direction, *second = &point->second_direction, *weights = &point->weights;
  const Vector *const shadows[SECOND_MODES][3] = {
      {first, second, &zero}, {&zero, second, weights}, {first, weights, &zero}, {&zero, weights, second}};
  for (int mode = 0; mode < SECOND_MODES; mode++) {
    Vector dv = *shadows[mode][0], d = *shadows[mode][1], dd = *shadows[mode][2];
    program->seconds[mode](begin_call(point, &outcome), dv.at, d.at, dd.at, point->start, point->n, point->m);
    fclose(stdout);
    compare_effects(program, point, names[mode], &outcome, primal);
    if (mode == TANGENT_OF_TANGENT)
      compare_elements(program, point, names[mode], &dd, curvatures);
    else if (mode == TANGENT_OF_ADJOINT)
      compare_products(program, point, names[mode], &dd, second, curvatures);
    else
      compare_products(program, point, names[mode], &dv, first, curvatures);
  }
}

static void check_program(const Program *program)
{
  static Point point;
  static Outcome primal;
  static Vector slopes, curvatures;
  int checked = 0;
  for (int number = 0; number < POINTS; number++) {
    choose_point(program, &point, number);
    run_primal(program->primal, &point, &primal);
    if (find_slopes(program, &point, &primal, &slopes)) {
      check_first_order(program, &point, &primal, &slopes);
      if (program->seconds[0] && find_curvatures(program, &point, &curvatures))
        check_second_order(program, &point, &primal, &curvatures);
      checked++;
    }
  }
  dprintf(STDOUT_FILENO, "%ld passed %d\n", program->seed, checked);
}

/* Each program has a process of its own, so that a crash is charged to it alone. */
int main(void)
{
  for (const Program *program = programs; program != programs + program_count; program++) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
      alarm(SECONDS);
      check_program(program);
      _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
      return 1;
    if (WIFSIGNALED(status))
      dprintf(STDOUT_FILENO, "%ld failed crash: %s\n", program->seed, strsignal(WTERMSIG(status)));
    else if (status)
      dprintf(STDOUT_FILENO, "%ld failed exit: status %d\n", program->seed, WEXITSTATUS(status));
  }
  return 0;
}
