/* Complex arithmetic, powers and logarithms. */
/* { dg-do run } */

#include "libm.h"

COMPLEX(cmul, (z) * (w));
COMPLEX(cdiv, z / w);
COMPLEX(cabs, F(cabs)(z));
COMPLEX(carg, F(carg)(z));
COMPLEX(cproj, F(cproj)(z));
COMPLEX(csqrt, F(csqrt)(z));
COMPLEX(cexp, F(cexp)(z));
COMPLEX(clog, F(clog)(z));
COMPLEX(clog10, F(clog10)(z));
COMPLEX(cpow, F(cpow)(z, w));
COMPLEX(square, F(cpow)(z, 2));
COMPLEX(cexpi, F(cexp)(I *__real__ z));

int main(void)
{
  SMOOTH(cmul, 0.75, -1.25, 1.5, 0.5);
  SMOOTH(cmul, -1.5, 0.25, -0.5, 1);
  SMOOTH(cdiv, 0.75, -1.25, 1.5, 0.5);
  SMOOTH(cdiv, -1.5, 0.25, -0.5, 1);
  SMOOTH(cpow, 0.75, -1.25, 1.5, 0.5);
  SMOOTH(cpow, -1.5, 0.25, -0.5, 1);
  SMOOTH(cabs, -0.75, 1.25);
  SMOOTH(carg, -0.75, 1.25);
  SMOOTH(cproj, -0.75, 1.25);
  SMOOTH(csqrt, -0.75, 1.25);
  SMOOTH(cexp, -0.75, 1.25);
  SMOOTH(clog, -0.75, 1.25);
  SMOOTH(clog10, -0.75, 1.25);
  SMOOTH(square, -0.75, 1.25);
  SMOOTH(cexpi, -0.75, 1.25);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    BY_X(form, cabs, 0, 0, 0);
    BY_Y(form, cabs, 0, 0, 0);
    BY_X(form, cabs, (Wide)3 / 5, 3 * form->large, 4 * form->large);
    BY_Y(form, carg, 0.5 / form->large, form->large, form->large);
    BY_X(form, clog, 0.5 / form->large, form->large, form->large);
    /* Each side of the cut. */
    PARTIAL(form, csqrt, 1, 0, -0.25, -4, 0.0);
    PARTIAL(form, csqrt, 1, 0, 0.25, -4, -0.0);
    BY_X(form, cpow, 1, 0, 0, 1, 0);
    BY_X(form, cpow, 0, 0, 0, 2, 0);
    PARTIAL(form, cpow, 0, 2, 0, 0, 0, 2, 0);
    PARTIAL(form, csqrt, 0, 2, 0, 0, 0);
  }
  return failures != 0;
}
