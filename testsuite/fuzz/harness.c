/* Checks each program that is linked in, at several points, and prints a line for it: "SEED passed POINTS", or
   "SEED failed WHY".

   All that a call reads or writes lies in one vector, so a function is a map from that vector to itself, however its
   parameters overlap. The tangent is compared with a central difference along a random direction, element by element.
   The adjoint of random weights must have the same product with that direction as the weights have with the
   difference. */
#include "harness.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POINTS = 8, MOST_PROGRAMS = 256, MOST_DECISIONS = 1 << 22, SECONDS = 60 };
enum { A, B, SCALE, RESULT, SCALARS };
enum { X, Y, Z, DATA, K, ARRAYS };
enum { MOST_SHIFT = 12, MOST_LENGTH = SCALARS + ARRAYS * (MOST_SIZE * MOST_SIZE + MOST_SHIFT) };

static const double STEP = 0x1p-44, TOLERANCE = 1e-8, MOST_ROUNDING = 1e-12, MOST_MAGNITUDE = 1e4;

typedef struct Vector {
  double at[MOST_LENGTH];
} Vector;

typedef struct Point {
  int number, n, m, length, start[ARRAYS];
  bool overlaps, has_null_shadows;
  Vector input, direction, weights;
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
  int stride = program->size * program->size + MOST_SHIFT;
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

static void end_call(Outcome *outcome, const struct view *view, double result)
{
  fclose(stdout);
  outcome->memory.at[SCALE] = view->scale;
  outcome->memory.at[RESULT] = result;
}

static void run_primal(Primal *primal, const Point *point, Outcome *outcome)
{
  const int *start = point->start;
  double *v = begin_call(point, outcome);
  struct view s = {v + start[DATA], v[SCALE]};
  end_call(outcome, &s,
           primal(v[A], v[B], v + start[X], v + start[Y], v + start[Z], &s, v + start[K], point->n, point->m));
}

static void run_tangent(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  const int *start = point->start;
  double *v = begin_call(point, outcome), *dx = point->has_null_shadows ? NULL : d + start[X];
  struct view s = {v + start[DATA], v[SCALE]}, ds = {d + start[DATA], d[SCALE]};
  end_call(outcome, &s,
           program->tangent(v[A], d[A], v[B], d[B], v + start[X], dx, v + start[Y], d + start[Y], v + start[Z],
                            d + start[Z], &s, &ds, v + start[K], point->n, point->m, &d[RESULT]));
  d[SCALE] = ds.scale;
}

static void run_adjoint(const Program *program, const Point *point, Outcome *outcome, double *d)
{
  const int *start = point->start;
  double *v = begin_call(point, outcome);
  double *da = point->has_null_shadows ? NULL : &d[A], *dx = point->has_null_shadows ? NULL : d + start[X];
  struct view s = {v + start[DATA], v[SCALE]}, ds = {d + start[DATA], d[SCALE]};
  end_call(outcome, &s,
           program->adjoint(v[A], da, v[B], &d[B], v + start[X], dx, v + start[Y], d + start[Y], v + start[Z],
                            d + start[Z], &s, &ds, v + start[K], point->n, point->m, d[RESULT]));
  d[SCALE] = ds.scale;
}

static void run_replayer(const Program *program, const Point *point, _Float128 step, _Float128 *v)
{
  const int *start = point->start;
  for (int i = 0; i < point->length; i++)
    v[i] = point->input.at[i] + step * point->direction.at[i];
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
  run_primal(program->recorder, point, &recorded);
  if (decision_count > MOST_DECISIONS)
    return false;
  run_replayer(program, point, STEP, ahead);
  run_replayer(program, point, -STEP, behind);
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

static void check_tangent(const Program *program, const Point *point, const Outcome *primal, const Vector *slopes)
{
  static Outcome outcome;
  Vector shadow = point->direction;
  shadow.at[RESULT] = NAN;
  run_tangent(program, point, &outcome, shadow.at);
  compare_effects(program, point, "tangent", &outcome, primal);
  for (int i = 0; i < point->length; i++)
    if (!(fabs(shadow.at[i] - slopes->at[i]) <= TOLERANCE * (1 + fabs(slopes->at[i]))))
      fail(program, point, "tangent: element %d is %.12g, expected %.12g", i, shadow.at[i], slopes->at[i]);
}

static void check_adjoint(const Program *program, const Point *point, const Outcome *primal, const Vector *slopes)
{
  static Outcome outcome;
  Vector shadow = point->weights;
  run_adjoint(program, point, &outcome, shadow.at);
  compare_effects(program, point, "adjoint", &outcome, primal);
  double got = 0, want = 0, largest = 1;
  for (int i = 0; i < point->length; i++) {
    got += shadow.at[i] * point->direction.at[i];
    want += point->weights.at[i] * slopes->at[i];
    largest = fmax(largest, fabs(slopes->at[i]));
  }
  if (!(fabs(got - want) <= TOLERANCE * largest))
    fail(program, point, "adjoint: its product with the direction is %.12g, expected %.12g", got, want);
}

static void check_program(const Program *program)
{
  static Point point;
  static Outcome primal;
  static Vector slopes;
  int checked = 0;
  for (int number = 0; number < POINTS; number++) {
    choose_point(program, &point, number);
    run_primal(program->primal, &point, &primal);
    if (find_slopes(program, &point, &primal, &slopes)) {
      check_tangent(program, &point, &primal, &slopes);
      check_adjoint(program, &point, &primal, &slopes);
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
  }
  return 0;
}
