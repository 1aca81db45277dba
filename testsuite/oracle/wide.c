/* The lanes of floats, on MPFR.

   After each operation the lanes are shifted together, so that they are centred on the native result again. That
   treats the rounding error as a constant, as a derivative does: differences are taken at the very values that the
   compiled code saw, however far those have drifted from the exact ones. */
#include "machine.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The scratch numbers are a pair for general use, and then one for each operand. */
enum { FIRST_OPERAND = 2, SCRATCH_COUNT = FIRST_OPERAND + MOST_OPERANDS };

static mpfr_ptr new_numbers(Run *run, unsigned count)
{
  size_t size = mpfr_custom_get_size(run->settings.precision);
  mpfr_ptr numbers = arena_alloc(&run->arena, count * (sizeof(mpfr_t) + size));
  char *limbs = (char *)(numbers + count);
  for (unsigned i = 0; i < count; i++)
    (mpfr_custom_init_set)(numbers + i, MPFR_NAN_KIND, 0, run->settings.precision, limbs + i * size);
  return numbers;
}

static unsigned add_wide(Run *run, mpfr_ptr lanes)
{
  list_push(&run->arena, run->wides, lanes);
  return run->wides.count - 1;
}

void begin_lanes(Oracle *oracle)
{
  Run *run = &oracle->run;
  run->lane_count = run->settings.is_second_order ? 4 : 2;
  run->scratch = new_numbers(run, SCRATCH_COUNT);
  run->random[1] = (unsigned short)run->settings.shake;
  run->report.greatest_error = LONG_MIN;
  add_wide(run, NULL);
}

/* Reading a long double is many times slower. */
static void set_native(mpfr_ptr number, long double native)
{
  if ((double)native == native)
    mpfr_set_d(number, (double)native, MPFR_RNDN);
  else
    mpfr_set_ld(number, native, MPFR_RNDN);
}

/* Bit 0 of a lane's number says that it steps forward along the first direction, and bit 1 along the second. */
Scalar perturbed(Oracle *oracle, long double value, long double first, long double second)
{
  Run *run = &oracle->run;
  second = run->settings.is_second_order ? second : 0;
  if (first == 0 && second == 0)
    return (Scalar){.real = value};
  mpfr_ptr lanes = new_numbers(run, run->lane_count), term = run->scratch;
  for (unsigned i = 0; i < run->lane_count; i++) {
    set_native(lanes + i, i & 1 ? first : -first);
    set_native(term, i & 2 ? second : -second);
    mpfr_add(lanes + i, lanes + i, term, MPFR_RNDN);
    mpfr_mul_2si(lanes + i, lanes + i, run->settings.step_power, MPFR_RNDN);
    set_native(term, value);
    mpfr_add(lanes + i, lanes + i, term, MPFR_RNDN);
  }
  return (Scalar){.real = value, .wide = add_wide(run, lanes)};
}

Reading read_real(Oracle *oracle, Scalar scalar)
{
  Run *run = &oracle->run;
  Reading reading = {.value = scalar.real};
  if (!scalar.wide)
    return reading;
  mpfr_ptr lanes = run->wides.items[scalar.wide], behind = run->scratch, ahead = run->scratch + 1;
  int span = run->settings.step_power + 1;
  mpfr_sub(behind, lanes + 1, lanes, MPFR_RNDN);
  mpfr_mul_2si(behind, behind, -span, MPFR_RNDN);
  reading.slope = mpfr_get_ld(behind, MPFR_RNDN);
  if (run->settings.is_second_order) {
    mpfr_sub(ahead, lanes + 3, lanes + 2, MPFR_RNDN);
    mpfr_mul_2si(ahead, ahead, -span, MPFR_RNDN);
    reading.slope = (reading.slope + mpfr_get_ld(ahead, MPFR_RNDN)) / 2;
    mpfr_sub(ahead, ahead, behind, MPFR_RNDN);
    reading.curvature = ldexpl(mpfr_get_ld(ahead, MPFR_RNDN), -span);
  }
  return reading;
}

void add_input(Operation *operation, Type type, Scalar scalar)
{
  operation->in[operation->operand_count] = is_float(type) ? scalar.real : (long double)(int64_t)scalar.bits;
  operation->wide_in[operation->operand_count++] = scalar.wide;
}

static void note_exponent(Run *run, long exponent)
{
  if (exponent > run->report.greatest_exponent)
    run->report.greatest_exponent = exponent;
}

/* Stretches the lanes about their centre by one rounding error. */
static mpfr_ptr shaken(Run *run, mpfr_srcptr lanes, long double native, Type type)
{
  double error = ldexp(2 * erand48(run->random) - 1, 1 - (int)type_table[type].precision);
  mpfr_ptr copy = new_numbers(run, run->lane_count);
  set_native(run->scratch, native);
  for (unsigned i = 0; i < run->lane_count; i++) {
    mpfr_sub(copy + i, lanes + i, run->scratch, MPFR_RNDN);
    mpfr_mul_d(copy + i, copy + i, error, MPFR_RNDN);
    mpfr_add(copy + i, copy + i, lanes + i, MPFR_RNDN);
  }
  return copy;
}

static bool are_all_equal(const Run *run, mpfr_srcptr lanes)
{
  for (unsigned i = 1; i < run->lane_count; i++)
    if (!mpfr_equal_p(lanes, lanes + i))
      return false;
  return true;
}

/* Returns the number of the lanes, or zero if the value has turned out to be a constant. */
static unsigned centre(Run *run, mpfr_ptr lanes, long double native)
{
  if (are_all_equal(run, lanes))
    return 0;
  mpfr_ptr shift = run->scratch, half = run->scratch + 1;
  mpfr_sub(half, lanes + run->lane_count - 1, lanes, MPFR_RNDN);
  mpfr_div_2ui(half, half, 1, MPFR_RNDN);
  if (!mpfr_zero_p(half))
    note_exponent(run, mpfr_number_p(half) ? mpfr_get_exp(half) - run->settings.step_power : LONG_MAX);
  set_native(shift, native);
  mpfr_sub(shift, shift, lanes, MPFR_RNDN);
  mpfr_sub(shift, shift, half, MPFR_RNDN);
  if (mpfr_regular_p(shift) && mpfr_get_exp(shift) > run->report.greatest_error)
    run->report.greatest_error = mpfr_get_exp(shift);
  for (unsigned i = 0; i < run->lane_count; i++)
    mpfr_add(lanes + i, lanes + i, shift, MPFR_RNDN);
  return add_wide(run, lanes);
}

static void compute_lanes(Run *run, Operation *operation, LaneFunction *function, const void *context)
{
  Lane lane = {.native_in = operation->in, .native_out = operation->out, .context = context};
  mpfr_ptr operands[MOST_OPERANDS] = {0}, results[MOST_RESULTS] = {0};
  for (unsigned i = 0; i < operation->operand_count; i++) {
    operands[i] = operation->wide_in[i] ? run->wides.items[operation->wide_in[i]] : run->scratch + FIRST_OPERAND + i;
    if (!operation->wide_in[i])
      set_native(operands[i], operation->in[i]);
    else if (run->settings.shake)
      operands[i] = shaken(run, operands[i], operation->in[i], operation->type);
  }
  for (unsigned i = 0; i < operation->result_count; i++)
    results[i] = new_numbers(run, run->lane_count);
  for (unsigned at = 0; at < run->lane_count; at++) {
    for (unsigned i = 0; i < operation->operand_count; i++)
      lane.in[i] = operands[i] + (operation->wide_in[i] ? at : 0);
    for (unsigned i = 0; i < operation->result_count; i++) {
      lane.out[i] = results[i] + at;
      mpfr_set_zero(lane.out[i], 1);
    }
    function(&lane);
  }
  for (unsigned i = 0; i < operation->result_count; i++)
    operation->wide_out[i] = centre(run, results[i], operation->out[i]);
}

void widen(Oracle *oracle, Operation *operation, LaneFunction *function, const void *context)
{
  Run *run = &oracle->run;
  bool has_lanes = false;
  for (unsigned i = 0; i < operation->operand_count; i++)
    has_lanes |= operation->wide_in[i] != 0;
  for (unsigned i = 0; i < operation->result_count; i++)
    if (!(fabsl(operation->out[i]) < 2))
      note_exponent(run, isfinite(operation->out[i]) ? ilogbl(operation->out[i]) : LONG_MAX);
  if (has_lanes && function) {
    run->report.used_float |= operation->type == TY_F32;
    compute_lanes(run, operation, function, context);
  }
}
