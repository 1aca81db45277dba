/* An interpreter of lifted IR that finds derivatives by central differences on MPFR. It uses no rule and no pass.

   Each float has a native value, which is what the compiled function computes, and which decides every branch and
   subscript. One that depends on a perturbed input also has wide lanes: its value with the inputs moved a step forward
   and a step back, or to the four corners of two directions. */
#ifndef ORACLE_H
#define ORACLE_H

#include "ir/ir.h"

typedef struct Oracle Oracle;
typedef uint64_t Address;
typedef uint32_t Tag;

typedef struct Scalar {
  union {
    unsigned __int128 bits; /* of a boolean, a pointer, or an integer extended by its sign */
    long double real;
  };
  unsigned wide;   /* the number of a float's lanes, or zero if it has none */
  const Tag *tags; /* of an integer that holds bytes of such floats: one for each byte. Otherwise null. */
} Scalar;

typedef struct Settings {
  int precision;  /* of the lanes, in bits */
  int step_power; /* the step is two to this power */
  bool is_second_order;
  unsigned shake; /* if not zero, seeds errors in the slopes of the size that rounding would cause */
} Settings;

typedef enum Ending {
  FINISHED,
  TOO_LONG, /* it ran out of steps */
  FAULTED   /* the program did something undefined, or something that the oracle does not know */
} Ending;

typedef struct Report {
  Ending ending;
  const char *fault;
  const char *output;            /* what it printed */
  bool used_float;               /* a value of type `float` had lanes */
  const MathFunction *last_math; /* that it called */
  /* The greatest binary exponent among computed values and their slopes; huge if one was not finite. */
  long greatest_exponent;
  long greatest_error; /* the same of the rounding errors in values that have lanes */
} Report;

typedef struct Reading {
  long double value;
  long double slope;     /* along the first direction */
  long double curvature; /* along both, in a run of second order */
} Reading;

/* The file has what `dump=lifted` prints. Returns null and sets `error` if it cannot be read. */
Oracle *open_oracle(const char *path, const char **error);

/* Forgets the last run and its report. Then calls `script`, which uses the functions below; a fault ends it early. */
Report run_oracle(Oracle *oracle, Settings settings, void script(Oracle *oracle, void *context), void *context);

/* Uninitialized memory. */
Address allocate(Oracle *oracle, uint64_t size);
/* Replaces a variable that the unit only declares with uninitialized memory. Zero if the IR never names it. */
Address define_variable(Oracle *oracle, const char *name, uint64_t size);
Scalar load_scalar(Oracle *oracle, Address address, Type type);
void store_scalar(Oracle *oracle, Address address, Type type, Scalar scalar);

/* An input, with its components of the two directions. */
Scalar perturbed(Oracle *oracle, long double value, long double first, long double second);
Reading read_real(Oracle *oracle, Scalar scalar);

/* The function has at most one result. */
Scalar call_by_name(Oracle *oracle, const char *name, unsigned count, const Scalar *arguments);

/* False if this C library lacks that form. */
bool can_run_math(const MathFunction *math, Type type);

static inline Scalar whole(__int128 number)
{
  return (Scalar){.bits = (unsigned __int128)number};
}

#endif
