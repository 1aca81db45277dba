/* Recognizing sums, in memory and in the values that a loop carries. */
#ifndef AUTODIFF_SUMS_H
#define AUTODIFF_SUMS_H

#include "ir/build.h"

/* What a loop's sum of adjoints of this type is kept in. A `float` stops growing after 2^24 equal terms. */
static inline Type total_type(Type type)
{
  return is_float(type) && type < TY_F64 ? TY_F64 : type;
}

/* How often each value is an operand within a block, for `map_number`. */
Map count_uses(Arena *arena, const Block *block);

/* The length of the chain of additions and subtractions that leads from a carried value to its next, if no link has
   another use; otherwise zero. */
unsigned sum_length(const Map *uses, Carried carried);
/* Whether all that a loop carries are sums of derivatives, so that the iterations' order only changes their rounding.
 */
bool carries_only_derivative_sums(const Map *uses, const Instr *loop);
/* Of each sum of derivatives that a loop carries in `double` and whose terms are all `float`: the carried value, the
   converted terms and the partial sums. Empty if the loop has any other `double`, since the tangent of a sum that the
   user keeps in `double` must be as exact as that. */
Map find_float_sums(const Map *uses, const Instr *loop);
bool has_other_doubles(const Instr *loop, const Map *known);

/* The operand that an addition or a subtraction adds to `sum`, or takes from it. Null if it does neither. */
Value *amount_added(const Instr *instr, const Value *sum);

/* Whether a load or a store is of a derivative whose rounding is ours to choose. */
bool is_in_shadow(const Function *function, const Instr *access);
/* What a store writes; in a shadow, less any zero that was added to it. */
Value *stored_value(const Function *function, const Instr *store);

/* The load of `*p = *p + amount`, if `store` ends such an update of a shadow, nothing else uses the old or the new
   value, and no store in between may meet it. Such updates may trade places, even where they overlap. */
Instr *summed_load(const Function *function, const Map *uses, const Instr *store);
/* Maps the load of each such update in a block to its store, and the store to the load. */
Map find_summed(const Function *function, const Map *uses, const Block *block);

void add_to_memory(Builder *builder, Value *address, Value *amount, Access access);

#endif
