/* The math library on MPFR and MPC: values only. At a kink or a jump the native operands choose the piece, and all the
   lanes stay on it. */
#include "machine.h"

#include <limits.h>
#include <math.h>
#include <mpc.h>
#include <stdlib.h>
#include <string.h>

typedef struct Definition {
  const char *names;  /* each between spaces */
  LaneFunction *lane; /* null for a step function */
  union {
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*bessel)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t);
    int (*complex_unary)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    int (*complex_binary)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
  };
} Definition;

typedef struct Routine {
  const Definition *definition;
  void *natives[TY_COUNT];
} Routine;

static const Definition *definition_of(const Lane *lane)
{
  return lane->context;
}

static void lane_of_unary(const Lane *lane)
{
  definition_of(lane)->unary(lane->out[0], lane->in[0], MPFR_RNDN);
}

static void lane_of_binary(const Lane *lane)
{
  definition_of(lane)->binary(lane->out[0], lane->in[0], lane->in[1], MPFR_RNDN);
}

/* MPFR 4.2 runs out of memory on a negative order at a huge argument, so this uses the symmetry. */
static void lane_of_bessel(const Lane *lane)
{
  long order = (long)lane->native_in[0];
  definition_of(lane)->bessel(lane->out[0], labs(order), lane->in[1], MPFR_RNDN);
  if (order < 0 && order % 2)
    mpfr_neg(lane->out[0], lane->out[0], MPFR_RNDN);
}

/* It shares the digits of its parts. */
static __mpc_struct pair(mpfr_srcptr real, mpfr_srcptr imaginary)
{
  return (__mpc_struct){{*real}, {*imaginary}};
}

static void apply_complex(const Lane *lane, bool is_binary)
{
  __mpc_struct first = pair(lane->in[0], lane->in[1]), second = is_binary ? pair(lane->in[2], lane->in[3]) : first;
  mpc_t result;
  mpc_init2(result, mpfr_get_prec(lane->out[0]));
  if (is_binary)
    definition_of(lane)->complex_binary(result, &first, &second, MPC_RNDNN);
  else
    definition_of(lane)->complex_unary(result, &first, MPC_RNDNN);
  mpfr_set(lane->out[0], mpc_realref(result), MPFR_RNDN);
  mpfr_set(lane->out[1], mpc_imagref(result), MPFR_RNDN);
  mpc_clear(result);
}

static void lane_of_complex_unary(const Lane *lane)
{
  apply_complex(lane, false);
}

static void lane_of_complex_binary(const Lane *lane)
{
  apply_complex(lane, true);
}

static void lane_of_fma(const Lane *lane)
{
  mpfr_fma(lane->out[0], lane->in[0], lane->in[1], lane->in[2], MPFR_RNDN);
}

static void lane_of_sincos(const Lane *lane)
{
  mpfr_sin_cos(lane->out[0], lane->out[1], lane->in[0], MPFR_RNDN);
}

static void lane_of_lgamma(const Lane *lane)
{
  int sign;
  mpfr_lgamma(lane->out[0], &sign, lane->in[0], MPFR_RNDN);
}

static void lane_of_argument(const Lane *lane)
{
  mpfr_atan2(lane->out[0], lane->in[1], lane->in[0], MPFR_RNDN);
}

static void lane_of_hypot(const Lane *lane)
{
  if (lane->native_out[0] != 0)
    mpfr_hypot(lane->out[0], lane->in[0], lane->in[1], MPFR_RNDN);
}

void lane_of_choice(const Lane *lane)
{
  if (lane->native_in[0] == lane->native_in[1]) {
    mpfr_add(lane->out[0], lane->in[0], lane->in[1], MPFR_RNDN);
    mpfr_div_2ui(lane->out[0], lane->out[0], 1, MPFR_RNDN);
  } else {
    mpfr_set(lane->out[0], lane->in[lane->native_in[0] == lane->native_out[0] ? 0 : 1], MPFR_RNDN);
  }
}

/* The operand or its negation, whichever the result is; a constant at zero. */
void lane_of_magnitude(const Lane *lane)
{
  if (lane->native_in[0] != 0)
    mpfr_mul_si(lane->out[0], lane->in[0], lane->native_in[0] == lane->native_out[0] ? 1 : -1, MPFR_RNDN);
}

static void lane_of_fdim(const Lane *lane)
{
  if (lane->native_in[0] > lane->native_in[1])
    mpfr_sub(lane->out[0], lane->in[0], lane->in[1], MPFR_RNDN);
}

/* x - q y, for the whole number q that the library took away. */
static void lane_of_remainder(const Lane *lane)
{
  mpfr_t term;
  mpfr_init2(term, mpfr_get_prec(lane->out[0]));
  mpfr_set_ld(term, lane->native_out[0], MPFR_RNDN);
  mpfr_set_ld(lane->out[0], lane->native_in[0], MPFR_RNDN);
  mpfr_sub(lane->out[0], term, lane->out[0], MPFR_RNDN);
  mpfr_set_ld(term, lane->native_in[1], MPFR_RNDN);
  mpfr_div(term, lane->out[0], term, MPFR_RNDN);
  mpfr_fma(lane->out[0], term, lane->in[1], lane->in[0], MPFR_RNDN);
  mpfr_clear(term);
}

static void lane_of_modf(const Lane *lane)
{
  mpfr_set_ld(lane->out[0], lane->native_out[1], MPFR_RNDN);
  mpfr_sub(lane->out[0], lane->in[0], lane->out[0], MPFR_RNDN);
}

static void lane_of_scaling(const Lane *lane)
{
  mpfr_mul_2si(lane->out[0], lane->in[0], (long)fmaxl(fminl(lane->native_in[1], INT_MAX), INT_MIN), MPFR_RNDN);
}

static void lane_of_frexp(const Lane *lane)
{
  mpfr_div_2si(lane->out[0], lane->in[0], (long)lane->native_out[1], MPFR_RNDN);
}

static void lane_of_significand(const Lane *lane)
{
  mpfr_div_2si(lane->out[0], lane->in[0], ilogbl(lane->native_in[0]), MPFR_RNDN);
}

#define UNARY(names, function)                                                                                         \
  {                                                                                                                    \
    " " names " ", lane_of_unary,                                                                                      \
    {                                                                                                                  \
      .unary = (function)                                                                                              \
    }                                                                                                                  \
  }
#define BINARY(names, function)                                                                                        \
  {                                                                                                                    \
    " " names " ", lane_of_binary,                                                                                     \
    {                                                                                                                  \
      .binary = (function)                                                                                             \
    }                                                                                                                  \
  }
#define BESSEL(names, function)                                                                                        \
  {                                                                                                                    \
    " " names " ", lane_of_bessel,                                                                                     \
    {                                                                                                                  \
      .bessel = (function)                                                                                             \
    }                                                                                                                  \
  }
#define COMPLEX(names, function)                                                                                       \
  {                                                                                                                    \
    " " names " ", lane_of_complex_unary,                                                                              \
    {                                                                                                                  \
      .complex_unary = (function)                                                                                      \
    }                                                                                                                  \
  }
#define COMPLEX_BINARY(names, function)                                                                                \
  {                                                                                                                    \
    " " names " ", lane_of_complex_binary,                                                                             \
    {                                                                                                                  \
      .complex_binary = (function)                                                                                     \
    }                                                                                                                  \
  }
#define OTHER(names, function)                                                                                         \
  {                                                                                                                    \
    " " names " ", function,                                                                                           \
    {                                                                                                                  \
      0                                                                                                                \
    }                                                                                                                  \
  }

/* clang-format off */
static const Definition definitions[] = {
    UNARY("sqrt", mpfr_sqrt), UNARY("cbrt", mpfr_cbrt), UNARY("exp", mpfr_exp), UNARY("exp2", mpfr_exp2),
    UNARY("exp10 pow10", mpfr_exp10), UNARY("expm1", mpfr_expm1), UNARY("log", mpfr_log), UNARY("log2", mpfr_log2),
    UNARY("log10", mpfr_log10), UNARY("log1p", mpfr_log1p), UNARY("sin", mpfr_sin), UNARY("cos", mpfr_cos),
    UNARY("tan", mpfr_tan), UNARY("asin", mpfr_asin), UNARY("acos", mpfr_acos), UNARY("atan", mpfr_atan),
    UNARY("sinh", mpfr_sinh), UNARY("cosh", mpfr_cosh), UNARY("tanh", mpfr_tanh), UNARY("asinh", mpfr_asinh),
    UNARY("acosh", mpfr_acosh), UNARY("atanh", mpfr_atanh), UNARY("erf", mpfr_erf), UNARY("erfc", mpfr_erfc),
    UNARY("tgamma", mpfr_gamma), UNARY("j0", mpfr_j0), UNARY("j1", mpfr_j1), UNARY("y0", mpfr_y0), UNARY("y1", mpfr_y1),
    /* These differ from their operand by a constant, which centring supplies. */
    UNARY("nextafter nexttoward nextup nextdown", mpfr_set),
    BINARY("pow powi", mpfr_pow), BINARY("atan2", mpfr_atan2), BESSEL("jn", mpfr_jn), BESSEL("yn", mpfr_yn),
    COMPLEX("cproj", mpc_proj), COMPLEX("csqrt", mpc_sqrt), COMPLEX("cexp", mpc_exp), COMPLEX("clog", mpc_log),
    COMPLEX("clog10", mpc_log10), COMPLEX("csin", mpc_sin), COMPLEX("ccos", mpc_cos), COMPLEX("ctan", mpc_tan),
    COMPLEX("csinh", mpc_sinh), COMPLEX("ccosh", mpc_cosh), COMPLEX("ctanh", mpc_tanh), COMPLEX("casin", mpc_asin),
    COMPLEX("cacos", mpc_acos), COMPLEX("catan", mpc_atan), COMPLEX("casinh", mpc_asinh), COMPLEX("cacosh", mpc_acosh),
    COMPLEX("catanh", mpc_atanh), COMPLEX_BINARY("cmul", mpc_mul), COMPLEX_BINARY("cdiv", mpc_div),
    COMPLEX_BINARY("cpow", mpc_pow),
    OTHER("fma", lane_of_fma), OTHER("sincos", lane_of_sincos), OTHER("modf", lane_of_modf),
    OTHER("lgamma gamma lgamma_r gamma_r", lane_of_lgamma), OTHER("hypot cabs", lane_of_hypot),
    OTHER("carg", lane_of_argument), OTHER("copysign", lane_of_magnitude), OTHER("fdim", lane_of_fdim),
    OTHER("fmax fmin fmaxmag fminmag fmaximum fminimum fmaximum_num fminimum_num", lane_of_choice),
    OTHER("fmaximum_mag fminimum_mag fmaximum_mag_num fminimum_mag_num", lane_of_choice),
    OTHER("fmod remainder drem remquo", lane_of_remainder), OTHER("ldexp scalbn scalbln scalb", lane_of_scaling),
    OTHER("frexp", lane_of_frexp), OTHER("significand", lane_of_significand),
    OTHER("floor ceil trunc round roundeven rint nearbyint lrint llrint lround llround logb ilogb llogb", NULL),
};
/* clang-format on */

static const Definition *find_definition(Oracle *oracle, const char *name)
{
  const char *word = arena_printf(&oracle->run.arena, " %s ", name);
  for (unsigned i = 0; i < countof(definitions); i++)
    if (strstr(definitions[i].names, word))
      return &definitions[i];
  fault(oracle, "'%s' has no definition on MPFR", name);
}

void apply_math(Oracle *oracle, const MathFunction *math, Operation *operation)
{
  Routine *routine = map_entry(&oracle->routines, math, sizeof(Routine));
  if (!routine->definition)
    routine->definition = find_definition(oracle, math->name);
  void **native = &routine->natives[operation->type];
  if (!*native && !(math->flags & MATH_IS_OPERATOR))
    *native = find_native(math, operation->type);
  if (!call_native(math, *native, operation))
    fault(oracle, "the C library has no '%s' for %s", math->name, type_table[operation->type].name);
  oracle->run.report.last_math = math;
  widen(oracle, operation, routine->definition->lane, routine->definition);
}
