/* A refcounted vector, with counters that show how often the user's own code has run. */
#ifndef VECTOR_H
#define VECTOR_H

#include "check.h"

struct __attribute__((refcounted)) vector {
  int references, length;
  double *values;
};

extern int live_vectors;

__attribute__((returns_owned)) static inline struct vector *new_vector(int length)
{
  struct vector *made = malloc(sizeof *made);
  *made = (struct vector){1, length, calloc(length, sizeof(double))};
  live_vectors++;
  return made;
}

/* vector.lib.c defines these. A test that includes it has their bodies, and one that links it does not. */
__attribute__((retains(1))) struct vector *retain(struct vector *vector);
__attribute__((releases(1))) void release(struct vector *vector);

#endif
