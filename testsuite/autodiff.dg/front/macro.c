/* The macro is defined when only preprocessing, and lines keep their numbers. */
/* { dg-do preprocess } */
/* { dg-additional-options "-Wunused-macros" } */

int version = __AUTODIFF__, line = __LINE__;

/* { dg-final { scan-file macro.i "version = 1, line = 5;" } } */
