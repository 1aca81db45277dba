/* Integer operations that change the value of an active double, in each place where its bits may be kept. */
/* { dg-do compile } */

#include <stdint.h>

union word {
  double value;
  int64_t bits;
};

static const int64_t log_offset = 4606931270219946880;
static const double log_scale = 1.539095918623324e-16;

/* A union that is also given a plain integer still holds bits after a double is stored in it. */
static union word cell;

static double power_of_two(int exponent)
{
  cell.bits = (int64_t)(exponent + 1023) << 52;
  return cell.value;
}

static double fast_log(double value)
{
  cell.value = value;
  return (cell.bits - log_offset) * log_scale; /* { dg-message "integer arithmetic on the bits of 'cell'" } */
}

__attribute__((differentiable)) double in_static_union(const double *x) /* { dg-error "not differentiable" } */
{
  double sum = 0;
  for (int i = 0; i < 2; i++)
    sum += fast_log(x[i]) * power_of_two(i); /* { dg-message "in this call of 'fast_log'" } */
  return sum;
}

__attribute__((differentiable)) double in_local_union(double x) /* { dg-error "not differentiable" } */
{
  union word root = {2 * x};
  root.bits = root.bits / 3 + 0x2a9f7893782da1ce; /* { dg-message "integer arithmetic on the bits of 'root'" } */
  double guess = root.value;
  root.bits = 0x3ff0000000000000;
  return guess * root.value;
}

__attribute__((differentiable)) double in_listed_union(const union word *x) /* { dg-error "not differentiable" } */
{
  return x->value * ((x->bits - log_offset) * log_scale); /* { dg-message "integer arithmetic on the bits of 'x'" } */
}

__attribute__((differentiable(1))) void behind_void_pointer(void *x, int count) /* { dg-error "not differentiable" } */
{
  for (int i = 0; i < count; i++)
    ((int64_t *)x)[i] += 1LL << 52; /* { dg-message "integer arithmetic on the bits of 'x'" } */
}

__attribute__((differentiable)) double high_word_replaced(double x) /* { dg-error "not differentiable" } */
{
  union {
    double value;
    uint32_t halves[2];
  } number = {x};
  number.halves[1] = 0x40100000; /* { dg-message "this store to the sign or the exponent of 'number'" } */
  return number.value * x;
}

__attribute__((differentiable)) double sign_byte_cleared(const double *x) /* { dg-error "not differentiable" } */
{
  double size = x[0];
  ((unsigned char *)&size)[7] &= 0x7f; /* { dg-message "this store to the sign or the exponent of 'size'" } */
  return size * x[1];
}

/* A conversion to an integer has no slope, but this integer is the significand of an approximate exp. */
__attribute__((differentiable)) double fast_exp(const double *x) /* { dg-error "not differentiable" } */
{
  union word power;
  power.bits = (int64_t)(x[0] / log_scale + log_offset); /* { dg-message "an active value was converted to" } */
  return power.value * x[1];
}
