#include "vector.h"

int live_vectors;

struct vector *retain(struct vector *vector)
{
  vector->references++;
  return vector;
}

/* It spoils the values, which a reverse sweep must therefore have kept. */
void release(struct vector *vector)
{
  if (--vector->references > 0)
    return;
  for (int i = 0; i < vector->length; i++)
    vector->values[i] = NAN;
  free(vector->values);
  free(vector);
  live_vectors--;
}
