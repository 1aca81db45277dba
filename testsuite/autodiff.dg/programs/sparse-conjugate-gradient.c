/* Conjugate gradients on a matrix in compressed rows, whose shadow has no index arrays. */
/* { dg-do run } */

#include "check.h"

struct sparse {
  int rows;
  const int *start, *column;
  double *value;
};

static void multiply(const struct sparse *matrix, const double *in, double *out)
{
  for (int row = 0; row < matrix->rows; row++) {
    out[row] = 0;
    for (int k = matrix->start[row]; k < matrix->start[row + 1]; k++)
      out[row] += matrix->value[k] * in[matrix->column[k]];
  }
}

static double dot(const double *a, const double *b, int n)
{
  return n ? *a * *b + dot(a + 1, b + 1, n - 1) : 0;
}

__attribute__((differentiable)) double compliance(const struct sparse *matrix, const double load[])
{
  int n = matrix->rows;
  double solution[n], residual[n], direction[n], image[n];
  for (int i = 0; i < n; i++)
    solution[i] = 0, residual[i] = direction[i] = load[i];
  for (int iteration = 0; iteration < 3; iteration++) {
    multiply(matrix, direction, image);
    double before = dot(residual, residual, n), step = before / dot(direction, image, n);
    for (int i = 0; i < n; i++) {
      solution[i] += step * direction[i];
      residual[i] -= step * image[i];
    }
    double ratio = dot(residual, residual, n) / before;
    for (int i = 0; i < n; i++)
      direction[i] = residual[i] + ratio * direction[i];
  }
  return dot(solution, load, n);
}

int main(void)
{
  double value[] = {4, -1, 3, 0.5, -1, 5, 0.5, 2}, load[] = {1, -2, 0.5, 3}, dvalue[8] = {0}, dload[4] = {0}, slope;
  struct sparse matrix = {4, (int[]){0, 2, 4, 6, 8}, (int[]){0, 2, 1, 3, 0, 2, 1, 3}, value};
  compliance_adjoint(&matrix, &(struct sparse){.value = dvalue}, load, dload, 1);
  for (int k = 0; k < 8; k++)
    CHECK_SLOPE(dvalue[k], compliance(&matrix, load), value[k]);
  for (int i = 0; i < 4; i++)
    CHECK_SLOPE(dload[i], compliance(&matrix, load), load[i]);
  compliance_tangent(&matrix, &(struct sparse){.value = (double[8]){[3] = 1}}, load, NULL, &slope);
  CHECK_CLOSE(slope, dvalue[3]);
  return 0;
}
