/* Fused loops whose results or scratch are in the caller's memory, which may overlap their inputs. */
/* { dg-do run } */
/* { dg-additional-options "-fopt-info-optimized" } */
/* { dg-prune-output "optimized:" } */

#include "overlap.h"

__attribute__((differentiable)) double stores_sum(const double *x, double *y, int n)
{
  double sum = 0, squares = 0;
  for (int i = 0; i < n; i++) { /* { dg-message "reversed at once" } */
    sum += sin(x[i * i % n]);
    squares += x[i] * x[i];
  }
  y[0] = sum / 2;
  if (n > 2)
    y[n % 2] = squares;
  return sum;
}

__attribute__((differentiable)) double sums_in_memory(const double *x, double *y, int n)
{
  *y = 0;
  for (int i = 0; i < n; i++) /* { dg-message "reversed at once" } */
    *y += sin(x[i]);
  return 0;
}

__attribute__((differentiable)) double residuals(const double *x, double *y, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-message "reversed at once" } */
    y[2 * i] = sin(x[i] * y[2 * i + 1]);
    y[2 * i + 1] = x[i] * x[i + 1];
    sum += y[2 * i];
  }
  return sum;
}

__attribute__((differentiable)) double workspace(const double *x, double *y, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-message "reversed at once" } */
    for (int k = 0; k < n; k++)
      y[k] = x[i] * x[k];
    for (int k = 0; k < n; k++)
      y[n + k] = sin(y[n - 1 - k]);
    for (int k = 0; k < 2 * n; k++)
      sum += y[k] * y[k];
  }
  return sum;
}

__attribute__((differentiable)) double clears_later(const double *x, double *y, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++) /* { dg-message "reversed at once" } */
    sum += sin(x[i]);
  for (int i = 0; i < n; i++)
    y[i] = x[0];
  return sum;
}

int main(void)
{
  CHECK_OVERLAPS(stores_sum, 5);
  CHECK_OVERLAPS(sums_in_memory, 5);
  CHECK_OVERLAPS(residuals, 5);
  CHECK_OVERLAPS(workspace, 5);
  CHECK_OVERLAPS(clears_later, 5);

  /* An output with no shadow has no weight. */
  double x[] = {0.5, 0.25}, dx[2] = {0}, y[2];
  stores_sum_adjoint(x, dx, y, NULL, 2, 1);
  CHECK_CLOSE(dx[1], cos(x[1]));
  return 0;
}
