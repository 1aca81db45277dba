/* Complex trigonometric and hyperbolic functions, and their inverses on each side of their branch cuts. */
/* { dg-do run } */

#include "libm.h"

COMPLEX(csin, F(csin)(z));
COMPLEX(ccos, F(ccos)(z));
COMPLEX(ctan, F(ctan)(z));
COMPLEX(csinh, F(csinh)(z));
COMPLEX(ccosh, F(ccosh)(z));
COMPLEX(ctanh, F(ctanh)(z));
COMPLEX(casin, F(casin)(z));
COMPLEX(cacos, F(cacos)(z));
COMPLEX(catan, F(catan)(z));
COMPLEX(casinh, F(casinh)(z));
COMPLEX(cacosh, F(cacosh)(z));
COMPLEX(catanh, F(catanh)(z));

int main(void)
{
  for (int quadrant = 0; quadrant < 4; quadrant++) {
    Wide real = quadrant & 1 ? -1.25 : 0.5, imaginary = quadrant & 2 ? -0.75 : 1.5;
    SMOOTH(csin, real, imaginary);
    SMOOTH(ccos, real, imaginary);
    SMOOTH(ctan, real, imaginary);
    SMOOTH(csinh, real, imaginary);
    SMOOTH(ccosh, real, imaginary);
    SMOOTH(ctanh, real, imaginary);
    SMOOTH(casin, real, imaginary);
    SMOOTH(cacos, real, imaginary);
    SMOOTH(catan, real, imaginary);
    SMOOTH(casinh, real, imaginary);
    SMOOTH(cacosh, real, imaginary);
    SMOOTH(catanh, real, imaginary);
  }

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    for (int side = -1; side <= 1; side += 2) {
      Wide zero = side * 0.0, slope = side / sqrtf128(3);
      PARTIAL(form, casin, 1, 0, slope, 2, zero);
      PARTIAL(form, casin, 1, 0, -slope, -2, zero);
      PARTIAL(form, cacos, 1, 0, -slope, 2, zero);
      PARTIAL(form, casinh, 1, 0, -slope, zero, 2);
      PARTIAL(form, casinh, 1, 0, slope, zero, -2);
      PARTIAL(form, cacosh, 1, 0, -2 * slope, 0.5, zero);
      BY_X(form, cacosh, -1 / sqrtf128(3), -2, zero);
      BY_X(form, catan, (Wide)-1 / 3, zero, 2);
      BY_X(form, catanh, (Wide)-1 / 3, 2, zero);
    }
    BY_X(form, casinh, 1 / form->large, form->large, 0);
    PARTIAL(form, casin, 0, 2, 0, 1, 0);
  }
  return failures != 0;
}
