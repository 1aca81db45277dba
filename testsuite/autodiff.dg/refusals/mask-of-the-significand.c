/* Logic that is more than a selection or a change of sign has no derivative. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-prune-output "note: " } */

#include <emmintrin.h>

__attribute__((differentiable)) double two_values(const double *x) /* { dg-error "not differentiable" } */
{
  return _mm_and_pd(_mm_loadu_pd(x), _mm_loadu_pd(x + 2))[0];
}

__attribute__((differentiable)) double high_half(const double *x) /* { dg-error "not differentiable" } */
{
  return _mm_and_pd(_mm_loadu_pd(x), _mm_castsi128_pd(_mm_set1_epi64x(0x7fffffff00000000)))[0];
}

__attribute__((differentiable)) double other_width(const float *x) /* { dg-error "not differentiable" } */
{
  return _mm_and_ps(_mm_loadu_ps(x), _mm_castsi128_ps(_mm_set1_epi64x(0x7fffffff00000001)))[0];
}
