/* A function past a stated bound is refused at once. */
/* { dg-do compile } */

#define TWICE(code) code code
#define TIMES_16(code) TWICE(TWICE(TWICE(TWICE(code))))

/* { dg-error "not differentiable" "" { target *-*-* } 10 } */
/* { dg-message "nests more than .* loops; split it" "" { target *-*-* } 10 } */

__attribute__((differentiable)) double deep(double x, int n)
{
  TIMES_16(TIMES_16(for (int i = 0; i < n; i++)))
  x *= x;
  return x;
}
