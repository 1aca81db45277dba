/* A recursive FFT on strided complex data, read out through conj, creal, cimag and __real__. */
/* { dg-do run } */

#include <complex.h>
#include "check.h"

static void fft(const double complex *in, double complex *out, int n, int stride)
{
  if (n == 1) {
    *out = *in;
    return;
  }
  fft(in, out, n / 2, 2 * stride);
  fft(in + stride, out + n / 2, n / 2, 2 * stride);
  for (int k = 0; k < n / 2; k++) {
    double complex even = out[k], odd = cexp(-2 * M_PI * I * k / n) * out[k + n / 2];
    out[k] = even + odd;
    out[k + n / 2] = even - odd;
  }
}

__attribute__((differentiable)) double spectral_moment(const double *x)
{
  double complex signal[8], spectrum[8];
  for (int i = 0; i < 8; i++) {
    __real__ signal[i] = x[i];
    __imag__ signal[i] = x[i] * x[7 - i];
  }
  fft(signal, spectrum, 8, 1);
  double moment = cimag(spectrum[3]);
  for (int k = 0; k < 8; k++)
    moment += k * creal(spectrum[k] * conj(spectrum[k]));
  return moment / 64;
}

int main(void)
{
  double x[] = {0.3, -1.2, 0.8, 0.5, -0.4, 1.1, 0.9, -0.7};
  CHECK_GRADIENT(spectral_moment, x);
  return 0;
}
