/* A result that points into an argument has a tangent that returns its shadow, and no adjoint. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double *boost_peak(double *spectrum, int n, double gain)
{
  double *peak = NULL;
  for (double *bin = spectrum; bin < spectrum + n; bin++)
    if (!peak || *bin > *peak)
      peak = bin;
  if (peak)
    *peak *= gain;
  return peak;
}

/* This would conflict with a function of the same name. */
int boost_peak_adjoint;

__attribute__((differentiable)) double contrast(const double *x)
{
  double spectrum[] = {x[0] * x[0], x[1] * x[0], x[2]};
  double *peak = boost_peak(spectrum, 3, x[2]);
  *peak += x[0];
  return spectrum[1] / (spectrum[0] + *peak);
}

int main(void)
{
  double spectrum[] = {1, 4, 2}, dspectrum[] = {10, 20, 30}, *dpeak;
  CHECK(boost_peak_tangent(spectrum, dspectrum, 3, 2, 1, &dpeak) == spectrum + 1);
  CHECK(dpeak == dspectrum + 1);
  CHECK_CLOSE(*dpeak, 44);
  CHECK(boost_peak_tangent(spectrum, dspectrum, 0, 2, 1, &dpeak) == NULL && dpeak == NULL);
  CHECK(boost_peak_tangent(spectrum, dspectrum, 3, 2, 1, NULL) == spectrum + 1);
  CHECK_CLOSE(dspectrum[1], 96);

  double x[] = {1.2, 2.5, 0.7};
  CHECK_GRADIENT(contrast, x);
  return 0;
}
