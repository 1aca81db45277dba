/* How constants are held. Only const.c, fold.c and the printer look inside. */
#ifndef AUTODIFF_NUMBER_H
#define AUTODIFF_NUMBER_H

#include "ir/const.h"

#include <gmp.h>
#include <mpfr.h>

typedef unsigned __int128 Bits;

struct Constant {
  /* What tells constants of one type apart: an integer extended to 128 bits, or a float in IEEE 754's layout. An f80
     has its leading bit hidden too, unlike in memory. */
  Bits bits;
  union {
    mpz_t integer;
    mpfr_t real; /* the sign of a NaN is in `bits` alone */
  };
};

/* An integer wraps. */
Value *const_from_bits(Module *module, Type type, Bits bits);
/* Wraps. */
Value *const_from_integer(Module *module, Type type, mpz_srcptr integer);
/* `real` has the type's precision, and has been through round_to_range. */
Value *const_from_real(Module *module, Type type, mpfr_srcptr real);

/* Finishes rounding `real`, which has the type's precision and came from an MPFR function that returned `direction`.
   Returns false if that overflows or underflows. */
bool round_to_range(Type type, mpfr_ptr real, int direction);
bool bits_are_nan(Type type, Bits bits);

/* Like const_text, but a float is in decimal, with as few digits as read back exactly. */
const char *const_decimal(Arena *arena, const Value *constant);

#endif
