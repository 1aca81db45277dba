/* A shared library of derivatives needs no text relocation and leaves no symbol undefined. */
/* { dg-do link } */
/* { dg-additional-options "-fPIC -shared -Wl,-z,defs -Wl,-z,text" } */
/* { dg-additional-runs "lto" } */

#include "mixed.h"
