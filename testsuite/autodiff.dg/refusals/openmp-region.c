/* A parallel region is named as the user wrote it. */
/* { dg-do compile } */
/* { dg-additional-options "-fopenmp" } */
/* { dg-message "this OpenMP construct.*remove its pragma" "" { target *-*-* } 0 } */

__attribute__((differentiable)) double sum(double x, int n) /* { dg-error "not differentiable" } */
{
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += x * i;
  return total;
}
