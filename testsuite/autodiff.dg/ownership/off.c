/* `ownership=off` keeps the attributes, and reports nothing. */
/* { dg-options "-fplugin-arg-libautodiff-ownership=off -Werror" } */
#include "library.h"

void faults(Item *given)
{
  make(1);
  drop(given);
}
