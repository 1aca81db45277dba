/* Foreign code changes the bits of an active value, and they go back to the memory that they came from. */
/* { dg-do compile } */

#include <arpa/inet.h>
#include <endian.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union {
  double value;
  uint64_t bits;
} Word;

uint64_t scramble(uint64_t bits);

__attribute__((differentiable)) double in_a_union(double x) /* { dg-error "not differentiable" } */
{
  Word word = {x * x};
  word.bits = scramble(word.bits); /* { dg-message "through 'scramble'" } */
  return word.value * x;
}

__attribute__((differentiable)) double in_a_loop(double x, int rounds) /* { dg-error "not differentiable" } */
{
  Word word = {x * x};
  for (int i = 0; i < rounds; i++)
    word.bits = scramble(word.bits); /* { dg-message "through 'scramble'" } */
  return word.value * x;
}

__attribute__((differentiable)) double on_some_hosts(double x, int is_foreign) /* { dg-error "not differentiable" } */
{
  Word word = {x * x};
  if (is_foreign)
    word.bits = be64toh(word.bits); /* { dg-message "through 'bswap64'.*swap the bytes outside" } */
  return word.value * x;
}

__attribute__((differentiable)) double in_a_variable(float x) /* { dg-error "not differentiable" } */
{
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  bits = ntohl(bits); /* { dg-message "it gives the bits of a floating-point value" } */
  bits = htonl(bits);
  memcpy(&x, &bits, sizeof x);
  return x;
}

__attribute__((differentiable)) double in_an_array(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t wire[100];
  double back[100];
  memcpy(wire, x, sizeof wire);
  for (int i = 0; i < 100; i++)
    wire[i] = scramble(wire[i]); /* { dg-message "through 'scramble'" } */
  memcpy(back, wire, sizeof back);
  return back[3] * back[99];
}

__attribute__((differentiable)) double out_of_an_array(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t wire[100];
  double back[100];
  for (int i = 0; i < 100; i++)
    wire[i] = scramble((Word){x[i]}.bits); /* { dg-message "through 'scramble'" } */
  memcpy(back, wire, sizeof back);
  return back[3] * back[99] + x[0];
}

__attribute__((differentiable)) double on_the_heap(const double *x, int count) /* { dg-error "not differentiable" } */
{
  uint64_t *wire = malloc(count * sizeof *wire);
  double last;
  memcpy(wire, x, count * sizeof *wire);
  for (int i = 0; i < count; i++)
    wire[i] = htobe64(wire[i]); /* { dg-message "through 'bswap64'" } */
  memcpy(&last, &wire[count - 1], sizeof last);
  free(wire);
  return last * x[0];
}

__attribute__((differentiable)) void in_the_callers(double *x, int count) /* { dg-error "not differentiable" } */
{
  for (int i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &x[i], sizeof bits);
    bits = scramble(bits); /* { dg-message "through 'scramble'" } */
    memcpy(&x[i], &bits, sizeof bits);
  }
}

__attribute__((differentiable)) void in_the_callers_words(Word *x, int count) /* { dg-error "not differentiable" } */
{
  for (int i = 0; i < count; i++) {
    x[i].value *= 2;
    x[i].bits = htobe64(x[i].bits); /* { dg-message "through 'bswap64'" } */
    x[i].bits = be64toh(x[i].bits);
  }
}

static double swapped(double value)
{
  union {
    double value;
    uint32_t halves[2];
  } from = {value}, to;
  to.halves[0] = htonl(from.halves[1]); /* { dg-message "it gives the bits of a floating-point value" } */
  to.halves[1] = htonl(from.halves[0]);
  return to.value;
}

__attribute__((differentiable)) double there_and_back(double x) /* { dg-error "not differentiable" } */
{
  return swapped(swapped(x * x)) * x;
}

__attribute__((differentiable)) double in_halves(double x) /* { dg-error "not differentiable" } */
{
  double square = x * x;
  uint32_t halves[2];
  memcpy(halves, &square, sizeof square);
  for (int i = 0; i < 2; i++)
    halves[i] = scramble(halves[i]); /* { dg-message "through 'scramble'" } */
  memcpy(&square, halves, sizeof square);
  return square * x;
}

__attribute__((differentiable)) double between_steps(double x, int steps) /* { dg-error "not differentiable" } */
{
  Word state[20];
  double sum = 0;
  for (int i = 0; i < 20; i++)
    state[i].value = x * i;
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < 20; i++)
      sum += state[i].value;
    for (int i = 0; i < 20; i++)
      state[i].bits = htobe64(state[i].bits); /* { dg-message "through 'bswap64'" } */
    fwrite(state, sizeof state, 1, stdout);
    for (int i = 0; i < 20; i++)
      state[i].bits = be64toh(state[i].bits);
  }
  return sum;
}

static uint64_t shared;

__attribute__((differentiable)) double stored_atomically(double x) /* { dg-error "not differentiable" } */
{
  Word word = {x * x};
  __atomic_store_n(&shared, word.bits, __ATOMIC_SEQ_CST); /* { dg-message "atomic operation.*use a plain variable" } */
  word.bits = shared;
  return word.value * x;
}

__attribute__((differentiable)) double as_text(double x) /* { dg-error "not differentiable" } */
{
  Word word = {x * x};
  char text[32];
  sprintf(text, "%llx", (unsigned long long)word.bits);
  word.bits = strtoull(text, NULL, 16); /* { dg-message "through 'strtoull'.*keep the value in a variable" } */
  return word.value * x;
}

static jmp_buf back;

static int thrown(int bits)
{
  int caught = setjmp(back);
  if (!caught)
    longjmp(back, bits); /* { dg-message "through 'longjmp'" } */
  return caught;
}

__attribute__((differentiable)) double by_a_jump(float x) /* { dg-error "not differentiable" } */
{
  union {
    float value;
    int bits;
  } sent = {x * x}, received = {.bits = thrown(sent.bits)};
  return received.value * x;
}
