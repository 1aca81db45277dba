/* Asks the oracle for slopes at the edges of a domain, where no one step or precision will do.

   The step is far below the smallest input. The precision starts at 256 bits more than it takes to hold a stepped
   input, and doubles until the slope stands well clear of the rounding of the value. A second, smaller step tells a
   derivative from a jump or a pole. */
#include "rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PRECISION = 256, STEP_POWER = -160, SECOND_STEP_POWER = -16, CLEAR_BITS = 80, AGREED_BITS = 62, LOST_BITS = 7 };

typedef struct Question {
  const Subject *subject;
  const long double *point;
  unsigned input;
  long double value, slope; /* the largest among the outputs */
  long double slopes[MOST_OUTPUTS];
  long error_exponent; /* of the C library's value */
} Question;

static long double larger(long double magnitude, long double number)
{
  return isnan(number) ? INFINITY : fmaxl(magnitude, fabsl(number));
}

static void call_subject(Oracle *oracle, void *context)
{
  Question *question = context;
  const Subject *subject = question->subject;
  uint64_t size = type_size(subject->type);
  Address in = allocate(oracle, subject->input_count * size), out = allocate(oracle, subject->output_count * size);
  for (unsigned i = 0; i < subject->input_count; i++)
    store_scalar(oracle, in + i * size, subject->type, perturbed(oracle, question->point[i], i == question->input, 0));
  call_by_name(oracle, subject->name, 2, (Scalar[]){whole(in), whole(out)});
  question->value = question->slope = 0;
  for (unsigned i = 0; i < subject->output_count; i++) {
    Reading reading = read_real(oracle, load_scalar(oracle, out + i * size, subject->type));
    question->slopes[i] = reading.slope;
    question->value = larger(question->value, reading.value);
    question->slope = larger(question->slope, reading.slope);
  }
}

/* A subject that does not reach its rule would pass unchecked. */
static void ask(Oracle *oracle, Settings settings, Question *question)
{
  Report report = run_oracle(oracle, settings, call_subject, question);
  if (report.ending != FINISHED || report.last_math != question->subject->math) {
    printf("ERROR: %s: %s\n", question->subject->math->name, report.fault ? report.fault : "its rule is not used");
    exit(EXIT_FAILURE);
  }
  question->error_exponent = report.greatest_error;
}

static Settings first_settings(const Subject *subject, const long double *point)
{
  int least = 0, greatest = 0;
  for (unsigned i = 0; i < subject->input_count; i++) {
    int exponent = point[i] == 0 ? 0 : ilogbl(point[i]);
    least = exponent < least ? exponent : least;
    greatest = exponent > greatest ? exponent : greatest;
  }
  /* An exponent multiplies the step. */
  int step_power = STEP_POWER + least - (strstr(subject->math->name, "pow") ? greatest : 0);
  return (Settings){.precision = PRECISION + greatest - step_power, .step_power = step_power};
}

static bool is_resolved(const Question *question, Settings settings)
{
  if (!isfinite(question->value) || !isfinite(question->slope) || question->value == 0)
    return true;
  int blur = ilogbl(question->value) - settings.precision - settings.step_power;
  return blur < question->subject->least_exponent ||
         (question->slope != 0 && blur < ilogbl(question->slope) - CLEAR_BITS);
}

/* A rule may use the result, so it cannot be right where that is not, as for `cpow` with a huge exponent. */
static bool is_value_sound(const Question *question)
{
  if (question->value == 0)
    return true;
  long exponent = ilogbl(question->value);
  long allowed = exponent - (long)type_table[question->subject->type].precision + LOST_BITS;
  return question->error_exponent <= allowed || question->error_exponent <= question->subject->least_exponent;
}

Column find_column(Oracle *oracle, const Subject *subject, const long double *point, unsigned input)
{
  Question coarse = {.subject = subject, .point = point, .input = subject->input_count}, fine = coarse;
  Settings settings = first_settings(subject, point);
  ask(oracle, settings, &coarse);
  if (!isfinite(coarse.value))
    return (Column){0};
  coarse.input = fine.input = input;
  for (ask(oracle, settings, &coarse); !is_resolved(&coarse, settings); ask(oracle, settings, &coarse))
    settings.precision *= 2;
  settings.step_power += SECOND_STEP_POWER;
  settings.precision -= SECOND_STEP_POWER;
  ask(oracle, settings, &fine);

  int max_exponent = type_table[subject->type].max_exponent;
  Column column = {.has_values = true,
                   .has_slopes = coarse.slope < ldexpl(1, max_exponent - 1) && is_value_sound(&fine)};
  /* What shrinks with the step, as for x * x * x at zero, tends to zero. */
  if (fine.slope <= ldexpl(coarse.slope, SECOND_STEP_POWER / 2))
    return column;
  for (unsigned i = 0; i < subject->output_count; i++) {
    column.has_slopes &= fabsl(fine.slopes[i] - coarse.slopes[i]) <= ldexpl(coarse.slope, -AGREED_BITS);
    column.slopes[i] = fine.slopes[i];
  }
  return column;
}
