/* Doubles that travel unchanged in integers or in bytes keep their derivatives. */
/* { dg-do run } */

#include <stdint.h>
#include <string.h>
#include "check.h"

static uint64_t bits_of(double value)
{
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double value_of(uint64_t bits)
{
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

__attribute__((differentiable)) double radix_sorted(const double *x)
{
  uint64_t keys[4], sorted[4];
  for (int i = 0; i < 4; i++)
    keys[i] = bits_of(x[i] * x[i]);
  for (int shift = 0; shift < 64; shift += 8) {
    int starts[257] = {0};
    for (int i = 0; i < 4; i++)
      starts[(keys[i] >> shift & 255) + 1]++;
    for (int i = 0; i < 256; i++)
      starts[i + 1] += starts[i];
    for (int i = 0; i < 4; i++)
      sorted[starts[keys[i] >> shift & 255]++] = keys[i];
    memcpy(keys, sorted, sizeof keys);
  }
  double sum = 0;
  for (int i = 0; i < 4; i++)
    sum += i * value_of(keys[i]);
  return sum;
}

struct queue {
  uint64_t words[8];
  unsigned head, tail;
};

union word {
  double value;
  uint64_t bits;
};

static void put(struct queue *queue, uint64_t word)
{
  queue->words[queue->tail++ & 7] = word;
}

static uint64_t get(struct queue *queue)
{
  return queue->words[queue->head++ & 7];
}

/* Counts and doubles alternate in the queue. */
__attribute__((differentiable)) double queued(const double *x)
{
  struct queue queue = {0};
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    union word sent = {.value = x[i] * x[3]};
    put(&queue, i + 1);
    put(&queue, sent.bits);
  }
  while (queue.head != queue.tail) {
    uint64_t count = get(&queue);
    union word received = {.bits = get(&queue)};
    sum += count * received.value * x[0];
  }
  return sum;
}

/* The count puts the doubles out of alignment. */
__attribute__((differentiable)) double packed(const double *x)
{
  unsigned char message[64], *cursor = message;
  int sent = 3, received;
  memcpy(cursor, &sent, sizeof sent);
  cursor += sizeof sent;
  for (int i = 0; i < sent; i++) {
    double value = x[i] * x[3];
    memcpy(cursor, &value, sizeof value);
    cursor += sizeof value;
  }

  cursor = message;
  memcpy(&received, cursor, sizeof received);
  cursor += sizeof received;
  double product = received;
  for (int i = 0; i < received; i++) {
    double value;
    memcpy(&value, cursor, sizeof value);
    cursor += sizeof value;
    product *= value;
  }
  return product;
}

__attribute__((differentiable("to", "from"))) void copy_words(void *to, const void *from, int count)
{
  for (int i = 0; i < count; i++)
    ((uint64_t *)to)[i] = ((const uint64_t *)from)[i];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(radix_sorted, x);
  CHECK_GRADIENT(queued, x);
  CHECK_GRADIENT(packed, x);

  union word from = {3}, dfrom = {2}, to, dto = {0};
  copy_words_tangent(&to, &dto, &from, &dfrom, 1);
  CHECK(to.value == 3 && dto.value == 2);
  copy_words_adjoint(&to, &dto, &from, &dfrom, 1);
  CHECK(dto.value == 0 && dfrom.value == 4);
  return 0;
}
