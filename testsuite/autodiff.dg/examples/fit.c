/* The example prints the gradient that differences give, and recovers the parameters. */
/* { dg-do run } */
/* { dg-additional-options "-Wall -Wextra" } */
/* { dg-output {gradient \(-0\.0495, 0\.0121, -0\.1722, -0\.1672\)} } */
/* { dg-output {.*amplitude +1\.99 .*damping +0\.40 .*frequency +3\.00 .*phase +0\.50 } } */

#include "../../../examples/fit.c"
