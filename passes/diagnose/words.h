/* Telling a float's bits from plain integers, where memory is used as both and foreign code is given the integers. */
#ifndef AUTODIFF_WORDS_H
#define AUTODIFF_WORDS_H

#include "analysis/activity.h"

typedef struct Words {
  const Activity *activity;
  Map plain; /* the cells that may be given integers of their own, and their objects */
  Map typed; /* the cells that are used as floats, and not just copied */
} Words;

Words find_words(const Activity *activity);

/* Whether a statement with no body here is passed an integer that can only be a varied float's bits. */
bool is_given_bits(const Words *words, const Instr *foreign);

/* Whether it stores what foreign code has made of an integer from the same object. */
bool rewrites_in_place(const Words *words, const Instr *store);

/* Whether it does that where no plain integer is ever put, or stores among words that floats are only copied to and
 * from. */
bool takes_place_of_float(const Words *words, const Instr *store, const Cell *cell);

#endif
