/* Constants, held exactly on GMP and MPFR. Equal constants of one type are one Value. */
#ifndef AUTODIFF_CONST_H
#define AUTODIFF_CONST_H

#include "ir/ir.h"

/* A constant of any type: an integer wraps, and a float rounds. */
Value *const_int(Module *module, Type type, int64_t number);
Value *const_bool(Module *module, bool truth);

/* From C's decimal or hexadecimal text, with an optional sign, or "inf" or "nan". A float rounds once, to its type's
   precision and range. Null if the text is not a number. */
Value *const_parse(Module *module, Type type, const char *text);
/* Text that const_parse reads back exactly: decimal for an integer, hexadecimal for a float. */
const char *const_text(Arena *arena, const Value *constant);

/* Whether `value` is a constant that is not a float and fits; if so, stores it. An unsigned 64-bit integer or a
   pointer is read as two's complement. */
bool const_get_int(const Value *value, int64_t *number);
/* The same for a float that is a whole number. */
bool const_get_whole(const Value *value, int64_t *number);
/* Whether `value` is a constant equal to `number`. Negative zero equals zero. */
bool const_equals(const Value *value, int64_t number);

/* The result of a pure operation of one result, other than `math`, whose operands are all constants. Null where the
   result is undefined, is a NaN, or would raise an exception other than "inexact". */
Value *const_fold(Module *module, const Instr *instr);

/* Frees what GMP and MPFR hold. */
void const_release(Module *module);

#endif
