/* Masks that select or set signs have the processor's values, and their slopes. Without AVX it only compiles. */
/* { dg-do run } */

#include <stdint.h>
#include <string.h>
#include "check.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx")))

/* Adds each lane with a weight of its own. */
#define ADD(vector)                                                                                                    \
  do {                                                                                                                 \
    __auto_type lanes = (vector);                                                                                      \
    for (unsigned i = 0; i < sizeof lanes / sizeof lanes[0]; i++)                                                      \
      sum += lanes[i] * (double)++weight;                                                                              \
  } while (0)

#define IDIOMS(P, S)                                                                                                   \
  __auto_type sign = P##_set1_##S(-0.0);                                                                               \
  __auto_type mask = P##_cmp_##S(a, b, _CMP_LT_OQ);                                                                    \
  ADD(P##_andnot_##S(sign, a));                                                                                        \
  ADD(P##_xor_##S(a, sign));                                                                                           \
  ADD(P##_or_##S(a, sign));                                                                                            \
  ADD(P##_or_##S(P##_andnot_##S(sign, a), P##_and_##S(sign, b)));                                                      \
  ADD(P##_xor_##S(a, P##_and_##S(sign, b)));                                                                           \
  ADD(P##_or_##S(a, P##_and_##S(sign, b)));                                                                            \
  ADD(P##_or_##S(P##_and_##S(mask, a), P##_andnot_##S(mask, b)));                                                      \
  ADD(P##_xor_##S(a, P##_and_##S(mask, P##_and_##S(sign, b))));                                                        \
  ADD(P##_xor_##S(a, P##_and_##S(mask, P##_xor_##S(a, b))));                                                           \
  ADD(P##_and_##S(P##_and_##S(mask, P##_cmp_##S(a, sign, _CMP_GT_OQ)), b));                                            \
  ADD(P##_and_##S(mask, P##_set1_##S(1.5)) * a);                                                                       \
  ADD(P##_blendv_##S(a, b, mask));                                                                                     \
  ADD(P##_blendv_##S(a, b, a));                                                                                        \
  sum += P##_movemask_##S(mask) * a[0]

WIDE __attribute__((differentiable)) double doubles(const double *x)
{
  double sum = 0;
  int weight = 0;
  {
    __m128d a = _mm_loadu_pd(x), b = _mm_loadu_pd(x + 2);
    IDIOMS(_mm, pd);
    ADD(_mm_and_pd(a, _mm_castsi128_pd(_mm_set1_epi64x(INT64_MAX))));
  }
  __m256d a = _mm256_loadu_pd(x), b = _mm256_loadu_pd(x + 4);
  IDIOMS(_mm256, pd);
  return sum;
}

WIDE __attribute__((differentiable)) double floats(const double *x)
{
  double sum = 0;
  int weight = 0;
  __m128 a = {x[0], x[1], x[2], x[3]}, b = {x[4], x[5], x[6], x[7]};
  IDIOMS(_mm, ps);
  ADD(_mm_and_ps(a, _mm_castsi128_ps(_mm_set1_epi32(INT32_MAX))));
  return sum;
}

#define NAMED(name)                                                                                                    \
  ADD(_mm_and_pd(_mm_cmp##name##_pd(a, b), c));                                                                        \
  sum += _mm_and_pd(_mm_cmp##name##_sd(a, b), c)[0] * ++weight
#define TOLD(first)                                                                                                    \
  ADD(_mm_and_pd(_mm_cmp_pd(a, b, first), c));                                                                         \
  ADD(_mm_and_pd(_mm_cmp_pd(a, b, first + 4), c));                                                                     \
  ADD(_mm_and_pd(_mm_cmp_pd(a, b, first + 8), c));                                                                     \
  ADD(_mm_and_pd(_mm_cmp_pd(a, b, first + 28), c))

WIDE __attribute__((differentiable("x"))) double predicates(double x, double left, double right)
{
  double sum = 0;
  int weight = 0;
  __m128d a = _mm_set1_pd(left), b = _mm_set1_pd(right), c = _mm_set1_pd(x);
  NAMED(eq);
  NAMED(lt);
  NAMED(le);
  NAMED(gt);
  NAMED(ge);
  NAMED(unord);
  NAMED(neq);
  NAMED(nlt);
  NAMED(nle);
  NAMED(ngt);
  NAMED(nge);
  NAMED(ord);
  TOLD(0);
  TOLD(1);
  TOLD(2);
  TOLD(3);
  return sum;
}

WIDE __attribute__((differentiable)) double streamed(const double *x)
{
  _Alignas(32) double u[6];
  _mm256_stream_pd(u, _mm256_loadu_pd(x) * _mm256_loadu_pd(x + 4));
  _mm_stream_pd(u + 4, _mm_loadu_pd(x + 2));
  _mm_sfence();
  _mm_mfence();
  return u[0] * u[3] * u[5];
}

static uint64_t bits_of(double value)
{
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double with_bits(uint64_t bits)
{
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

__attribute__((differentiable)) double scalars(const double *x)
{
  uint64_t sign = UINT64_C(1) << 63;
  return with_bits(bits_of(x[1]) & ~sign) * with_bits(bits_of(x[2]) ^ sign) +
         with_bits((bits_of(x[0]) & ~sign) | (bits_of(x[6]) & sign));
}

int main(void)
{
  if (!__builtin_cpu_supports("avx"))
    return 0;
  double x[] = {1.5, -0.75, -0.5, 2.25, 3.125, -1.25, -0.25, 0.875};
  CHECK_GRADIENT(doubles, x);
  CHECK_GRADIENT(streamed, x);
  CHECK_GRADIENT(scalars, x);

  /* It is linear near x, and these steps are exact in a float. */
  double gradient[8] = {0}, value = floats(x);
  CHECK_CLOSE(floats_adjoint(x, gradient, 1), value);
  for (int i = 0; i < 8; i++) {
    x[i] += 1.0 / 64;
    CHECK_CLOSE(gradient[i], (floats(x) - value) * 64);
    x[i] -= 1.0 / 64;
  }

  const double rights[] = {0, 1, 2, NAN};
  for (int i = 0; i < 4; i++) {
    double slope;
    CHECK_CLOSE(predicates_tangent(2, 1, 1, rights[i], &slope), predicates(2, 1, rights[i]));
    CHECK_CLOSE(slope, predicates(1, 1, rights[i]));
  }
  return 0;
}
#else
int main(void)
{
  return 0;
}
#endif
