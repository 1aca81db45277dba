/* Addresses as affine functions of the indices of a loop nest, with polynomials in invariants for coefficients. */
#ifndef AUTODIFF_AFFINE_H
#define AUTODIFF_AFFINE_H

#include "ir/build.h"

enum { MOST_FACTORS = 3, MOST_TERMS = 10, DEEPEST_NEST = 4 };

typedef struct Term {
  int64_t coefficient;
  Value *factors[MOST_FACTORS]; /* by id, and then null */
} Term;

/* Modulo 2^64. */
typedef struct Polynomial {
  Term terms[MOST_TERMS];
  unsigned count;
} Polynomial;

/* Add `factor * value`, or `a * b`. False if the sum would have too many terms or factors. */
bool add_value(Polynomial *sum, Value *value, int64_t factor);
bool add_product(Polynomial *sum, const Polynomial *a, const Polynomial *b);
/* Moves the terms that have this index as a factor to `stride`, without it. */
void take_terms(Polynomial *sum, const Value *index, Polynomial *stride);
Value *build_polynomial(Builder *builder, const Polynomial *polynomial);

typedef struct Step {
  const Instr *loop;
  Polynomial stride;
} Step;

/* base + start + the sum of each step's stride times its loop's index. */
typedef struct Pattern {
  Value *base;
  Polynomial start;
  Step steps[DEEPEST_NEST]; /* innermost first */
  unsigned step_count;
} Pattern;

bool is_invariant_in(const Value *value, const Instr *loop);

/* Describes an access's address over the loops around it, up to `nest`. All but the base is invariant in `nest`,
   the counts of the steps' loops too. False if there is no such form. */
bool find_pattern(Pattern *pattern, const Instr *access, const Instr *nest);

/* Whether two patterns have one base and move together. */
bool move_together(const Pattern *a, const Pattern *b);
/* Whether `a - b` is a constant; if so, stores it. `b` may be null, for zero. */
bool constant_difference(const Polynomial *a, const Polynomial *b, int64_t *difference);

/* An address as a number, with the pointer that it starts from as a term. False if it has too many terms. */
bool expand_address(Polynomial *sum, Value *pointer);
/* Moves the terms that have a loop's index as a factor to `stride`, without it. False if that varies in the loop. */
bool take_stride(Polynomial *sum, const Instr *loop, Polynomial *stride);
bool is_invariant_polynomial(const Polynomial *sum, const Instr *loop);
/* `a - b` as an i64, in which common terms cancel. `b` may be null, for zero. */
Value *build_difference(Builder *builder, const Polynomial *a, const Polynomial *b);

/* Offsets from a base, as i64: the first byte, and the one after the last. */
typedef struct Extent {
  Value *base, *low, *high;
} Extent;

/* The bytes that a pattern covers, if all its loops run. */
Extent build_extent(Builder *builder, const Pattern *pattern, Value *size);
Extent join_extents(Builder *builder, Extent a, Extent b);
Value *build_disjoint(Builder *builder, Extent a, Extent b);

#endif
