/* Each intrinsic that is lifted by lanes has the processor's values, and their slopes. Without AVX it only compiles. */
/* { dg-do run } */

#include "check.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx,fma")))

/* Adds each lane with a weight of its own. */
#define ADD(vector)                                                                                                    \
  do {                                                                                                                 \
    __auto_type lanes = (vector);                                                                                      \
    for (unsigned i = 0; i < sizeof lanes / sizeof lanes[0]; i++)                                                      \
      sum += lanes[i] * (double)++weight;                                                                              \
  } while (0)

#define BINARY(prefix, suffix)                                                                                         \
  ADD(prefix##_min_##suffix(a, b));                                                                                    \
  ADD(prefix##_max_##suffix(a, b));                                                                                    \
  ADD(prefix##_sqrt_##suffix(a));                                                                                      \
  ADD(prefix##_fmadd_##suffix(a, b, a));                                                                               \
  ADD(prefix##_fmsub_##suffix(a, b, a));                                                                               \
  ADD(prefix##_fnmadd_##suffix(a, b, a));                                                                              \
  ADD(prefix##_fnmsub_##suffix(a, b, a));                                                                              \
  ADD(prefix##_hadd_##suffix(a, b));                                                                                   \
  ADD(prefix##_hsub_##suffix(a, b));                                                                                   \
  ADD(prefix##_addsub_##suffix(a, b));                                                                                 \
  ADD(prefix##_unpacklo_##suffix(a, b));                                                                               \
  ADD(prefix##_unpackhi_##suffix(a, b));                                                                               \
  ADD(prefix##_shuffle_##suffix(a, b, sizeof a[0] == 4 ? 0x9c : sizeof a == 32 ? 6 : 1));                              \
  ADD(prefix##_permute_##suffix(a, sizeof a[0] == 4 ? 0x72 : sizeof a == 32 ? 9 : 1));                                 \
  ADD(prefix##_blend_##suffix(a, b, sizeof a == 32 ? 13 : 2))

#define SCALAR(suffix)                                                                                                 \
  ADD(_mm_add_##suffix(a, b));                                                                                         \
  ADD(_mm_sub_##suffix(a, b));                                                                                         \
  ADD(_mm_mul_##suffix(a, b));                                                                                         \
  ADD(_mm_div_##suffix(a, b));                                                                                         \
  ADD(_mm_min_##suffix(a, b));                                                                                         \
  ADD(_mm_max_##suffix(a, b));                                                                                         \
  ADD(_mm_move_##suffix(a, b))

WIDE __attribute__((differentiable)) double doubles(const double *x)
{
  double sum = 0;
  int weight = 0;
  {
    __m128d a = _mm_loadu_pd(x), b = _mm_loadu_pd(x + 2);
    BINARY(_mm, pd);
    SCALAR(sd);
    ADD(_mm_sqrt_sd(a, b));
  }
  __m256d a = _mm256_loadu_pd(x), b = _mm256_loadu_pd(x + 4);
  BINARY(_mm256, pd);
  ADD(_mm256_extractf128_pd(a, 1));
  ADD(_mm256_castpd256_pd128(b));
  return sum;
}

WIDE __attribute__((differentiable)) double floats(const float *x)
{
  double sum = 0;
  int weight = 0;
  {
    __m128 a = _mm_loadu_ps(x), b = _mm_loadu_ps(x + 4);
    BINARY(_mm, ps);
    SCALAR(ss);
    ADD(_mm_sqrt_ss(a));
    ADD(_mm_movehl_ps(a, b));
    ADD(_mm_movelh_ps(a, b));
  }
  __m256 a = _mm256_loadu_ps(x), b = _mm256_loadu_ps(x + 8);
  BINARY(_mm256, ps);
  ADD(_mm256_extractf128_ps(a, 1));
  ADD(_mm256_castps256_ps128(b));
  return sum;
}

int main(void)
{
  if (!__builtin_cpu_supports("avx") || !__builtin_cpu_supports("fma"))
    return 0;
  double x[] = {1.5, 0.7, 0.4, 2.25, 3.1, 0.2, 1.1, 0.9};
  CHECK_GRADIENT(doubles, x);

  float y[16], gradient[16] = {0};
  for (int i = 0; i < 16; i++)
    y[i] = 1 + (float)(i * 7 % 17) / 8;
  CHECK_NEAR(floats_adjoint(y, gradient, 1), floats(y), 1e-9);
  y[5] += 1.0f / 32;
  double above = floats(y);
  y[5] -= 1.0f / 16;
  CHECK_NEAR(gradient[5], (above - floats(y)) * 16, 1e-3);
  return 0;
}
#else
int main(void)
{
  return 0;
}
#endif
