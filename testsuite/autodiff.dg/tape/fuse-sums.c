/* Loops that only a sum links are reversed an iteration at a time, whatever is done with the sum afterwards. */
/* { dg-do run } */
/* { dg-additional-runs "sanitize" } */
/* { dg-additional-options "-fopt-info-optimized" } */

#include "check.h"

#include <string.h>

int count;
const int neighbours[] = {1, 4, 2, 0, 3, 5, 0, 2, 4}, starts[] = {0, 3, 3, 5, 6, 8, 9};

__attribute__((differentiable)) double discounted(const double *x)
{
  double sum = x[5], scale = x[0] * x[1];
  for (int i = 0; i < count; i++) /* { dg-message "reversed at once" } */
    sum += sin(x[i] * scale);
  return exp(-x[2]) * sum / (count + 1) - x[3];
}

__attribute__((differentiable)) double pairs(const double *x)
{
  double energy = 0, virial = 0;
  for (int i = 0; i < count; i++)                     /* { dg-message "reversed at once" } */
    for (int k = starts[i]; k < starts[i + 1]; k++) { /* { dg-message "reversed at once" } */
      double gap = x[i] - x[neighbours[k]];
      if (gap * gap < 0.8) {
        energy += 1 / (0.5 + gap * gap);
        virial -= exp(gap);
      }
    }
  for (int i = 0; i < count; i++) /* { dg-message "reversed at once" } */
    energy += cos(x[i]);
  return energy + 3 * virial;
}

__attribute__((differentiable)) double leaves_early(const double *x)
{
  double sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "reversed at once" } */
    if (x[i] > 1)
      break;
    sum += exp(x[i] * x[0]);
  }
  return 2 * sum;
}

/* The weight of the sum is not known, but only two numbers enter the loop. */
__attribute__((differentiable)) double paths(const double *x)
{
  double drift = x[0], spread = x[1], sum = x[2];
  unsigned state = 1;
  for (int i = 0; i < count; i++) { /* { dg-message "reversed at once" } */
    double price = 1;
    for (int step = 0; step < count; step++) {
      state = state * 1664525 + 1013904223;
      price *= 1 + 0.1 * drift + spread * (state / 4294967296.0 - 0.5);
    }
    sum += price;
  }
  return log(1 + sum * sum);
}

__attribute__((differentiable)) double chebyshev(const double *x)
{
  double basis[16], sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "reversed at once" } */
    basis[0] = 1, basis[1] = x[i];
    for (int k = 2; k < count + 2; k++)
      basis[k] = 2 * x[i] * basis[k - 1] - basis[k - 2];
    double fit = 0;
    for (int k = 0; k < count; k++)
      fit += x[k] * basis[k + 2];
    sum += sin(0.01 * fit);
  }
  return sum;
}

__attribute__((differentiable)) double triangle(const double *x)
{
  double *row = malloc((count + 1) * sizeof *row), sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "reversed at once" } */
    memcpy(row, x, count * sizeof *row);
    for (int j = 0; j < count; j++)
      for (int k = j + 1; k < count; k++)
        row[k] *= 1 + 0.25 * row[j] * x[i];
    sum += row[neighbours[i] % count];
  }
  free(row);
  return sum;
}

__attribute__((differentiable)) double own_scratch(const double *x)
{
  double sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "reversed at once" } */
    double *bins = calloc(count, sizeof *bins);
    for (int j = 0; j < count; j++)
      bins[neighbours[j] % count] += x[i] * x[j];
    sum += sin(bins[i]);
    free(bins);
  }
  return sum;
}

int main(void)
{
  double x[] = {0.3, -0.7, 0.45, 1.2, 0.1, -0.25};
  for (count = 0; count <= 6; count++) {
    CHECK_GRADIENT(discounted, x);
    CHECK_GRADIENT(pairs, x);
    CHECK_GRADIENT(leaves_early, x);
    CHECK_GRADIENT(paths, x);
    CHECK_GRADIENT(chebyshev, x);
    CHECK_GRADIENT(triangle, x);
    CHECK_GRADIENT(own_scratch, x);
    CHECK_CLOSE(triangle_adjoint(x, NULL, 1), triangle(x));
  }
  return 0;
}

/* { dg-prune-output "optimized:" } */
