/* The closure passes through three callees. The middle one calls it too, and captures include a VLA. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef double cell_fn(int row, int column);

__attribute__((noinline)) static double row_sum(cell_fn *cell, int row, int columns)
{
  double total = 0;
  for (int column = 0; column < columns; column++)
    total += cell(row, column);
  return total;
}

__attribute__((noinline)) static double off_diagonal(int row, int size, cell_fn *cell)
{
  return row_sum(cell, row, size) - cell(row, row);
}

__attribute__((noinline)) static double largest_radius(int size, cell_fn *cell)
{
  double largest = 0;
  for (int row = 0; row < size; row++)
    largest = fmax(largest, off_diagonal(row, size, cell));
  return largest;
}

__attribute__((noinline)) double radius_of_outer_product(int size, double scale)
{
  double v[size];
  for (int i = 0; i < size; i++)
    v[i] = i + 1;
  double cell(int row, int column)
  {
    return scale * v[row] * v[column];
  }
  return largest_radius(size, cell);
}

int main(void)
{
  CHECK_CLOSE(radius_of_outer_product(4, 0.5), 12);
  CHECK_CLOSE(radius_of_outer_product(2, 3), 6);
}
