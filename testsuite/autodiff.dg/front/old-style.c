/* A definition with no prototype has derivatives that have one. */
/* { dg-do run } */
/* { dg-additional-options "-std=gnu89" } */

__attribute__((differentiable("x"))) double scale(x, n)
double x;
int n;
{
  return x * n;
}

int main(void)
{
  double dx = 0;
  return !(scale_adjoint(2, &dx, 3, 1) == 6 && dx == 3);
}
