/* A derivative under the options that distributions harden with. */
/* { dg-do run } */
/* { dg-additional-options "-fstack-protector-all -fstack-clash-protection -ftrapv -fnon-call-exceptions -fexceptions" }
 */

#include "mixed.h"

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(mixed, x);
  return 0;
}
