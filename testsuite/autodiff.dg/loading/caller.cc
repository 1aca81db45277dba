/* C++ that is compiled with the plugin loaded, and calls a derivative made from C. */

#include <vector>

#ifdef __AUTODIFF__
#error "the plugin does nothing for C++, and must not say that it does"
#endif

extern "C" double cube_adjoint(double x, double *dx, double seed);

int main()
{
  std::vector<double> slope(1);
  cube_adjoint(2, slope.data(), 1);
  return slope[0] != 12;
}
