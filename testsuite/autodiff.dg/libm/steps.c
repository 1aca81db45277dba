/* Functions that are constant between their steps. As a factor, each still gives its value to the derivative. */
/* { dg-do run } */

#include "libm.h"

REAL(floor, x *F(floor)(x));
REAL(ceil, x *F(ceil)(x));
REAL(trunc, x *F(trunc)(x));
REAL(round, x *F(round)(x));
REAL(roundeven, x *F(roundeven)(x));
REAL(rint, x *F(rint)(x));
REAL(nearbyint, x *F(nearbyint)(x));
REAL(lrint, x *F(lrint)(x));
REAL(llrint, x *F(llrint)(x));
REAL(lround, x *F(lround)(x));
REAL(llround, x *F(llround)(x));
REAL(logb, x *F(logb)(x));
REAL(ilogb, x *F(ilogb)(x));
REAL(llogb, x *F(llogb)(x));

int main(void)
{
  SMOOTH(floor, -5.75);
  SMOOTH(ceil, -5.75);
  SMOOTH(trunc, -5.75);
  SMOOTH(round, -5.75);
  SMOOTH(roundeven, -5.75);
  SMOOTH(rint, -5.75);
  SMOOTH(nearbyint, -5.75);
  SMOOTH(lrint, -5.75);
  SMOOTH(llrint, -5.75);
  SMOOTH(lround, -5.75);
  SMOOTH(llround, -5.75);
  SMOOTH(logb, -5.75);
  SMOOTH(ilogb, -5.75);
  SMOOTH(llogb, -5.75);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    BY_X(form, floor, 3, 3);
    BY_X(form, round, 3, 2.5);
  }
  return failures != 0;
}
