/* Polynomials with a flexible array member are multiplied on the heap, each product replacing the last. */
/* { dg-do run } */

#include "check.h"

struct polynomial {
  int degree;
  double coefficient[];
};

static struct polynomial *new_polynomial(int degree)
{
  struct polynomial *made = calloc(1, sizeof *made + (degree + 1) * sizeof(double));
  made->degree = degree;
  return made;
}

static struct polynomial *with_root(struct polynomial *factor, double root)
{
  struct polynomial *product = new_polynomial(factor->degree + 1);
  for (int i = 0; i <= factor->degree; i++) {
    product->coefficient[i] -= root * factor->coefficient[i];
    product->coefficient[i + 1] += factor->coefficient[i];
  }
  free(factor);
  return product;
}

__attribute__((differentiable)) double integral(const double *x)
{
  struct polynomial *product = new_polynomial(0);
  product->coefficient[0] = x[0];
  for (int i = 1; i < 4; i++)
    product = with_root(product, x[i]);
  double sum = 0;
  for (int i = 0; i <= product->degree; i++)
    sum += product->coefficient[i] / (i + 1);
  free(product);
  return sum;
}

int main(void)
{
  double x[] = {2, -0.5, 0.3, 1.7};
  CHECK_GRADIENT(integral, x);
  return 0;
}
