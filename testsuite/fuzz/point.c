/* Chooses the arguments at which a program is checked. They depend on its seed alone. */
#include "judge.h"

#include <stdlib.h>

typedef struct Kind {
  bool overlaps, has_null_shadows;
  bool is_round;  /* most inputs are among a few round numbers, so that tests for equality hold */
  bool is_sparse; /* most weights are zero, which lets the adjoint skip work */
  bool is_short;  /* loops run at most three times */
} Kind;

static const Kind kinds[] = {
    {0},
    {.overlaps = true},
    {.has_null_shadows = true},
    {.overlaps = true, .is_round = true, .is_sparse = true},
    {.has_null_shadows = true, .is_round = true, .is_short = true},
    {.overlaps = true, .is_sparse = true, .is_short = true},
};

static int below(int limit)
{
  return (int)(lrand48() % limit);
}

static double uniform(const Point *point, int index)
{
  double number = 2 * drand48() - 1;
  return is_in_floats(point, index) ? (float)number : number;
}

/* Arrays that overlap start at about the same place, in room that comes before the others. */
static void lay_out(Point *point, const Program *program, bool overlaps)
{
  int shared = 0;
  for (int array = 0; overlaps && array < W; array++)
    if (program->lengths[array] + MOST_SHIFT > shared)
      shared = program->lengths[array] + MOST_SHIFT;
  point->length = SCALARS + shared;
  for (int array = 0; array < ARRAYS; array++) {
    bool is_shared = overlaps && array < W && below(4);
    point->start[array] = is_shared ? SCALARS + below(below(2) ? 2 : MOST_SHIFT) : point->length;
    point->length += is_shared ? 0 : program->lengths[array];
  }
}

static bool is_null(const Point *point, int shadow)
{
  return point->null_shadows >> shadow & 1;
}

static void choose_null_shadows(Point *point, const Program *program)
{
  for (int shadow = 0; shadow < SHADOWS; shadow++)
    if (!(program->written >> shadow & 1) && below(shadow < ARRAYS ? 2 : 4) == 0)
      point->null_shadows |= 1U << shadow;
  if (is_null(point, SHADOW_OF_MODEL))
    point->null_shadows |= 1U << DATA | 1U << SHADOW_OF_TABLE;
  if (is_null(point, SHADOW_OF_TABLE))
    point->null_shadows |= 1U << KNOTS;
}

static bool is_constant(const Point *point, const Program *program, int index)
{
  static const int shadows[SCALARS] = {
      [A] = SHADOW_OF_A, [SCALE] = SHADOW_OF_MODEL, [GAIN] = SHADOW_OF_TABLE, [RESULT] = SHADOW_OF_RESULT};
  if (index < SCALARS)
    return index != B && is_null(point, shadows[index]);
  for (int array = 0; array < ARRAYS; array++)
    if (index >= point->start[array] && index < point->start[array] + program->lengths[array])
      return array == K || is_null(point, array);
  return true;
}

void choose_point(Point *point, const Program *program, long seed, int number)
{
  static const double round_numbers[] = {0, 0, 1, 1, 0.5, -0.5};
  const Kind *kind = &kinds[number % countof(kinds)];
  srand48(seed * POINTS + number);
  point->seed = seed;
  point->number = number;
  point->n = kind->is_short ? below(4) : program->size - (number > 1 ? below(program->size / 2) : 0);
  point->m = kind->is_short ? below(5) : 2 + below(3);
  point->null_shadows = 0;
  lay_out(point, program, kind->overlaps && program->may_overlap);
  if (kind->has_null_shadows)
    choose_null_shadows(point, program);
  for (int i = 0; i < ORDER_LENGTH; i++)
    point->order[i] = below(ORDER_LENGTH);
  for (int i = 0; i < point->length; i++) {
    bool is_fixed = is_constant(point, program, i);
    point->input[i] = kind->is_round && below(3) ? round_numbers[below(countof(round_numbers))] : uniform(point, i);
    point->direction[i] = is_fixed || i == RESULT ? 0 : uniform(point, i);
    point->second_direction[i] = is_fixed || i == RESULT ? 0 : uniform(point, i);
    point->weights[i] = is_fixed || (kind->is_sparse && i != RESULT && below(4)) ? 0 : uniform(point, i);
  }
}
