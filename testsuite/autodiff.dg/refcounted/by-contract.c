/* The retain and the release are known only by their attributes, so the shadows end with the call. */
/* { dg-do run } */
/* { dg-additional-runs "lto sanitize" } */
/* { dg-additional-sources "vector.lib.c" } */

#include "uses.h"
