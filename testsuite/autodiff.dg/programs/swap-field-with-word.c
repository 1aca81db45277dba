/* A generic swap of a struct's double with an element that was last written as an integer. Under optimization that
   write is a plain store, and the copy takes its layout from the struct, which has integers elsewhere. */
/* { dg-do run } */

#include "check.h"

#include <stdint.h>
#include <string.h>

struct model {
  int count;
  double scale, gain;
};

static void swap(void *left, void *right, size_t size)
{
  char held[16];
  memcpy(held, left, size);
  memmove(left, right, size);
  memcpy(right, held, size);
}

__attribute__((differentiable)) double shuffle(double *z, struct model *model, int n)
{
  uint64_t words[4];
  memcpy(words, z, sizeof words);
  for (int i = 0; i < n; i++) {
    uint64_t word = words[i / 2];
    memcpy(&z[i], &word, sizeof word);
  }
  swap(&model->scale, &z[n / 2], sizeof(double));
  return model->scale * z[n / 2];
}

int main(void)
{
  double z[] = {2, 3, 5, 7}, dz[4] = {0};
  struct model model = {1, 11, 0}, dmodel = {0};
  CHECK(shuffle_adjoint(z, dz, &model, &dmodel, 4, 1) == 33);
  CHECK(dz[0] == 0 && dz[1] == 11 && dz[2] == 0 && dmodel.scale == 3);
}
