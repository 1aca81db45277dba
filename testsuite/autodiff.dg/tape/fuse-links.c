/* Loops that look like sums of independent terms and are not. A remark says what links the iterations. */
/* { dg-do run } */
/* { dg-additional-options "-fopt-info-missed" } */
/* { dg-final { scan-compiler-output "the tape grows with this loop" } } */

#include "check.h"

int count;

__attribute__((differentiable)) double decays(const double *x)
{
  double sum = 0;
  for (int i = 0; i < count; i++) /* { dg-message "it carries 'sum' from one" } */
    sum = 0.5 * sum + sin(x[i]);
  return sum;
}

__attribute__((differentiable)) double reads_its_sum(const double *x)
{
  double sum = 0, other = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "it carries 'sum' from one" } */
    sum += sin(x[i]);
    other += sum;
  }
  return sum + other;
}

__attribute__((differentiable)) double rooted(const double *x)
{
  double sum = 1;
  for (int i = 0; i < count; i++) /* { dg-message "not known until line 33" } */
    sum += exp(x[i]);
  return sqrt(sum);
}

__attribute__((differentiable)) double late_factor(const double *x)
{
  double sum = 0, factor[8] = {0};
  for (int i = 0; i < count; i++) { /* { dg-message "not known until" } */
    sum += exp(x[i]);
    factor[i % 2] = i;
  }
  return sum * factor[count % 2];
}

__attribute__((differentiable)) double shifts(const double *x)
{
  double window[8] = {x[0], x[1]}, sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "line 51 may read what line 5. writes in another" } */
    for (int k = 0; k < count; k++)
      window[k] = window[k + 1] * x[i] + x[k];
    window[count] = x[i];
    sum += sin(window[0]);
  }
  return sum;
}

__attribute__((differentiable)) double sometimes_written(const double *x)
{
  double last[8] = {0}, sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "in another iteration" } */
    for (int k = 0; k < count; k++)
      if (x[i] > x[k])
        last[k] = x[i] * x[k];
    for (int k = 0; k < count; k++)
      sum += sin(last[k]);
  }
  return sum;
}

__attribute__((differentiable)) double scratch_read_later(const double *x)
{
  double row[8] = {0}, sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "may read what line 76 writes, after the loop" } */
    for (int k = 0; k < count; k++)
      row[k] = x[i] * x[k];
    sum += sin(row[0]);
  }
  return sum + row[count / 2];
}

__attribute__((differentiable)) double input_overwritten(const double *x)
{
  double copy[8] = {x[0], x[1], x[2]}, sum = 0;
  for (int i = 0; i < count; i++) /* { dg-message "may overwrite what line 86 uses, after the loop" } */
    sum += sin(copy[i]);
  for (int i = 0; i < count; i++)
    copy[i] = x[i] * x[i];
  return sum + copy[1];
}

__attribute__((differentiable)) double keeps_a_block(const double *x)
{
  double *before = NULL, sum = 0;
  for (int i = 0; i < count; i++) { /* { dg-message "may outlive the iteration" } */
    double *now = malloc(sizeof *now);
    *now = sin(x[i]);
    sum += before ? *before * *now : 0;
    free(before);
    before = now;
  }
  free(before);
  return sum;
}

int main(void)
{
  double x[] = {0.3, -0.7, 0.45, 1.2, 0.1, -0.25};
  for (count = 0; count <= 6; count++) {
    CHECK_GRADIENT(decays, x);
    CHECK_GRADIENT(reads_its_sum, x);
    CHECK_GRADIENT(rooted, x);
    CHECK_GRADIENT(late_factor, x);
    CHECK_GRADIENT(shifts, x);
    CHECK_GRADIENT(sometimes_written, x);
    CHECK_GRADIENT(scratch_read_later, x);
    CHECK_GRADIENT(input_overwritten, x);
    CHECK_GRADIENT(keeps_a_block, x);
  }
  return 0;
}

/* { dg-prune-output "clobbers memory" } */
