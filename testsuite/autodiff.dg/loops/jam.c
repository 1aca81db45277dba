/* Nests whose outer iterations are interleaved, unless a test finds that their arrays overlap. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized" } */
#include "kernel.h"

KERNEL(product)
{
  for (int i = 0; i < n; i++) {
    double sum = y[i];
    for (int j = 0; j < n; j++)
      sum += x[i * n + j] * x[j] / 8;
    y[i] = sum;
  }
  return 0;
}

KERNEL(nearest)
{
  double best = 9;
  for (int i = n - 1; i > 0; i--) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += (x[i * n + j] - y[j]) * (x[i * n + j] - y[j]);
    best = sum < best ? sum : best;
  }
  return best;
}

KERNEL(polynomials)
{
  double total = 0;
  for (int i = 0; i < n; i++) {
    double sum = 0, power = 1;
    for (int j = 0; j < n; j++) {
      sum += x[j] * power;
      power *= y[i];
    }
    total += sum * sum;
  }
  return total;
}

KERNEL(rows_in_place)
{
  for (int i = 1; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += y[i * n + j] * y[j];
    for (int j = 0; j < n; j++)
      y[i * n + j] -= sum * x[j] / 8;
  }
  return 0;
}

KERNEL(columns)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[j] = 0.5 * y[j] + x[i * n + j] * x[i];
  return 0;
}

/* Rows of 12 overlap each other once n is larger. */
KERNEL(narrow_rows)
{
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += y[12 * i + j] * x[j];
    y[12 * i + 11] = sum / 8;
    y[12 * i + n] *= 0.5;
  }
  return 0;
}

int main(void)
{
  CHECK_KERNEL(product);
  CHECK_KERNEL(nearest);
  CHECK_KERNEL(polynomials);
  CHECK_KERNEL(rows_in_place);
  CHECK_KERNEL(columns);
  CHECK_KERNEL(narrow_rows);
}

/* { dg-final { scan-compiler-output {jam.c:9:\d+: optimized: [^\n]*interleaved} } } */
/* { dg-final { scan-compiler-output {jam.c:21:\d+: optimized: [^\n]*interleaved} } } */
/* { dg-final { scan-compiler-output {jam.c:33:\d+: optimized: [^\n]*interleaved} } } */
/* { dg-final { scan-compiler-output {jam.c:46:\d+: optimized: [^\n]*interleaved} } } */
/* { dg-final { scan-compiler-output {jam.c:58:\d+: optimized: [^\n]*interleaved} } } */
/* { dg-final { scan-compiler-output {jam.c:67:\d+: optimized: [^\n]*interleaved} } } */
