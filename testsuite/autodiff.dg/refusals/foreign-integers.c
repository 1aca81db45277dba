/* The bits of an active value pass through an operation that the plugin cannot follow, and become a double again. */
/* { dg-do compile { target x86_64-*-* } } */

#include <stdint.h>
#include <string.h>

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

__attribute__((differentiable)) double byte_swapped(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t wire[4];
  double sum = 0;
  for (int i = 0; i < 4; i++)
    wire[i] = __builtin_bswap64(bits_of(x[i])); /* { dg-message "bswap64': it gives the bits of a floating-point" } */
  for (int i = 0; i < 4; i++)
    sum += x[0] * value_of(__builtin_bswap64(wire[i]));
  return sum;
}

__attribute__((differentiable)) double added_atomically(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t sum = 0;
  for (int i = 0; i < 4; i++) {
    uint64_t old = __atomic_load_n(&sum, __ATOMIC_RELAXED), new;
    do
      new = bits_of(value_of(old) + x[i] * x[i]);
    /* { dg-message "this atomic operation: it gives the bits" "" { target *-*-* } .+1 } */
    while (!__atomic_compare_exchange_n(&sum, &old, new, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  }
  return value_of(sum) * x[0];
}

__attribute__((differentiable)) double moved_by_asm(const double *x) /* { dg-error "not differentiable" } */
{
  uint64_t bits;
  double negated;
  __asm__("movq %1, %0" : "=r"(bits) : "x"(x[0])); /* { dg-message "through 'asm': .*write the operation in C" } */
  bits ^= 1ULL << 63;
  memcpy(&negated, &bits, sizeof negated);
  return negated * x[1];
}

union payload {
  double value;
  void *pointer;
};

static void *box(double value)
{
  union payload payload = {.value = value};
  return payload.pointer; /* { dg-message "the value loses its derivative here" } */
}

static double unbox(void *pointer)
{
  union payload payload = {.pointer = pointer};
  return payload.value; /* { dg-message "an active value that was kept in a pointer; pass its address" } */
}

__attribute__((differentiable)) double boxed_in_pointers(const double *x) /* { dg-error "not differentiable" } */
{
  void *items[] = {box(x[0] * x[1]), box(x[3])};
  return unbox(items[0]) * unbox(items[1]) * x[2];
}

__attribute__((differentiable)) double copied_into_pointer(const double *x) /* { dg-error "not differentiable" } */
{
  void *slots[2];
  double sent = x[0] * x[1], received;
  memcpy(&slots[1], &sent, sizeof sent); /* { dg-message "the value loses its derivative here" } */
  void *item = slots[1];
  memcpy(&received, &item, sizeof received); /* { dg-message "an active value that was kept in a pointer" } */
  return received * x[2];
}
