/* What integer operations do to the bits of a float. */
#ifndef AUTODIFF_BITS_H
#define AUTODIFF_BITS_H

#include "analysis/cells.h"

/* Whether a pure instruction's result is its operand's bits, unchanged. */
bool moves_bits(const Instr *instr);

/* False if an integer has only the sign and the exponent of the floats that it is from, which are piecewise constant.
 */
bool has_significand_bits(const Cells *cells, const Value *integer);

/* The float that was stored just before an integer load from the same bytes, or null. */
const Value *float_punned_by(const Instr *load);

/* Whether it adds or subtracts a 64-bit constant that is large enough to reach a double's exponent. The
   constants of random generators and hashes are odd. */
bool adds_to_exponent(const Instr *instr);

/* Whether it ends `(x + c) - c`, where c is so large that the sum has no fraction. */
bool rounds_by_shifting(const Instr *instr);

#endif
