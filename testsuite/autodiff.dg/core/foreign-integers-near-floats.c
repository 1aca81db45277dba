/* Integers from the C library share memory with active floats, and are never read as those. */
/* { dg-do run } */

#include "check.h"

#include <endian.h>
#include <stdint.h>
#include <stdio.h>

typedef union {
  double value;
  uint64_t bits;
} Word;

static uint64_t written;

__attribute__((differentiable)) double swapped_for_output(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    Word word = {x[i] * x[0]};
    sum += word.value;
    word.bits = htobe64(word.bits);
    written ^= word.bits;
  }
  return sum;
}

struct entry {
  double value;
  long width;
};

__attribute__((differentiable)) double counted_in_a_pool(const double *x)
{
  union {
    char bytes[256];
    double aligned;
  } pool;
  struct entry *entries = (struct entry *)pool.bytes;
  double sum = 0;
  for (int i = 0; i < 12; i++) {
    entries[i].value = x[i % 3] * x[0];
    entries[i].width = snprintf(NULL, 0, "%.1e", entries[i].value);
  }
  for (int i = 0; i < 12; i++)
    sum += entries[i].value * (double)entries[i].width;
  return sum;
}

__attribute__((differentiable)) double swapped_after_each_step(const double *x)
{
  Word buffer[20];
  double sum = 0;
  for (int step = 0; step < 20; step++) {
    for (int i = 0; i < 20; i++)
      buffer[i].value = x[i % 3] * x[0] + sum / 100;
    for (int i = 0; i < 20; i++)
      sum += buffer[i].value / 20;
    for (int i = 0; i < 20; i++)
      buffer[i].bits = htobe64(buffer[i].bits);
    written ^= buffer[step].bits;
  }
  return sum;
}

static const char *volatile program = "ipsvcipps";

__attribute__((differentiable)) double in_an_accumulator(const double *x)
{
  Word accumulator = {0};
  double sum = 0;
  for (const char *code = program; *code; code++)
    if (*code == 'v')
      accumulator.value = x[0] * x[1];
    else if (*code == 'c')
      sum += cos(accumulator.value);
    else if (*code == 'i')
      accumulator.bits = 23;
    else if (*code == 'p')
      accumulator.bits = __builtin_popcountll(accumulator.bits);
    else
      sum += (double)accumulator.bits * x[2];
  return sum;
}

__attribute__((differentiable)) double under_a_tag(const double *x)
{
  struct {
    int is_real;
    Word word;
  } items[4];
  double product = 1;
  for (int i = 0; i < 4; i++)
    if ((items[i].is_real = i % 2 == 0))
      items[i].word.value = x[i];
    else
      items[i].word.bits = htobe64(i);
  for (int i = 0; i < 4; i++)
    if (!items[i].is_real)
      items[i].word.bits = be64toh(items[i].word.bits);
  for (int i = 0; i < 4; i++)
    product *= items[i].is_real ? items[i].word.value : (double)items[i].word.bits;
  return product;
}

int main(void)
{
  double x[] = {1.5, 0.7, -0.4};
  CHECK_GRADIENT(swapped_for_output, x);
  CHECK_GRADIENT(counted_in_a_pool, x);
  CHECK_GRADIENT(swapped_after_each_step, x);
  CHECK_GRADIENT(in_an_accumulator, x);
  CHECK_GRADIENT(under_a_tag, x);
  return 0;
}
