/* A callee with a `target` attribute keeps its instructions to itself, and runs only if the processor has them. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx,sse4.2"))) static double wide(const double *x, unsigned seed)
{
  __m256d a = _mm256_loadu_pd(x);
  double out[4];
  _mm256_storeu_pd(out, _mm256_mul_pd(a, _mm256_add_pd(a, _mm256_set1_pd(x[1]))));
  return out[0] * out[3] + out[2] * (_mm_crc32_u32(seed, 5) % 7);
}
#define HAS_WIDE __builtin_cpu_supports("avx")
#else
#define wide narrow
#define HAS_WIDE 0
#endif

static volatile unsigned seed = 3;

static double narrow(const double *x, unsigned scale)
{
  return x[0] * x[1] * scale;
}

__attribute__((differentiable)) double direct(const double *x)
{
  return HAS_WIDE ? wide(x, seed) : narrow(x, seed);
}

__attribute__((differentiable)) double indirect(const double *x)
{
  return (HAS_WIDE ? wide : narrow)(x, seed);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(direct, x);
  CHECK_GRADIENT(indirect, x);
  return 0;
}
