/* A struct by value holds integers, a name, a scale and a pointer; its shadow's integers and name are junk. */
/* { dg-do run } */

#include "check.h"

struct view {
  const char *name;
  int count, stride;
  double scale;
  double *data;
};

__attribute__((differentiable)) double norm(struct view view)
{
  double sum = view.name[0] == 'r';
  for (; view.count > 0; view.count--, view.data += view.stride)
    sum += *view.data * *view.data;
  view.scale *= view.scale;
  return view.scale * sqrt(sum);
}

int main(void)
{
  double data[] = {1, 9, -2, 9, 0.5, 9}, ddata[6] = {0}, slope;
  struct view view = {"row", 3, 2, 1.5, data}, dview = {(const char *)1, -77, 1 << 30, 10, ddata};
  CHECK_CLOSE(norm_adjoint(view, &dview, 1), norm(view));
  CHECK(dview.data == ddata);
  CHECK_SLOPE(dview.scale - 10, norm(view), view.scale);
  for (int i = 0; i < 6; i++)
    CHECK_SLOPE(ddata[i], norm(view), data[i]);

  dview.scale = 3;
  dview.data = (double[]){0, 5, 1, 0, 0, 0};
  norm_tangent(view, dview, &slope);
  CHECK_NEAR(slope, 3 * SLOPE(norm(view), view.scale) + SLOPE(norm(view), data[2]), 1e-7);
  return 0;
}
