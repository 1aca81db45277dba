/* SSE2 intrinsics, which every x86-64 processor has. */
/* { dg-do run } */

#include "check.h"

#ifdef __SSE2__
#include <emmintrin.h>

__attribute__((differentiable)) double f(const double *x)
{
  __m128d a = _mm_loadu_pd(x), b = _mm_set_pd(x[2], x[3]);
  __m128d c = _mm_div_pd(_mm_add_pd(_mm_mul_pd(a, b), _mm_set1_pd(x[0])), _mm_sub_pd(b, _mm_setzero_pd()));
  double out[2];
  _mm_storeu_pd(out, c);
  return out[1] * _mm_cvtsd_f64(c);
}

__attribute__((differentiable)) double lanes(const double *x)
{
  __m128d a = _mm_loadu_pd(x), b = _mm_loadu_pd(x + 2);
  __m128d c = _mm_mul_pd(_mm_unpackhi_pd(a, b), _mm_shuffle_pd(a, b, 1));
  c = _mm_add_pd(_mm_sqrt_pd(_mm_mul_pd(c, _mm_mul_pd(c, b))), _mm_unpacklo_pd(a, c));
  c = _mm_mul_pd(_mm_max_pd(c, b), _mm_min_pd(a, b));
  return _mm_cvtsd_f64(_mm_add_sd(c, _mm_unpackhi_pd(c, c)));
}
#else
__attribute__((differentiable)) double f(const double *x)
{
  return x[0] * x[1];
}
#endif

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
#ifdef __SSE2__
  CHECK_GRADIENT(lanes, x);
#endif
  return 0;
}
