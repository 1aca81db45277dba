/* The retain and the release are in the unit, so each shadow is freed with its object. */
/* { dg-do run } */
/* { dg-additional-runs "lto sanitize" } */

#include "uses.h"
#include "vector.lib.c" /* NOLINT(bugprone-suspicious-include) */
