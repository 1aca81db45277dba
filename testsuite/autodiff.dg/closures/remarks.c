/* -fopt-info names each specialization, and says why a trampoline or an indirect call stays. */
/* clang-format off */
/* { dg-skip-if "without optimization only trampolines matter" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-fopt-info-optimized-missed -fPIC" } */

typedef int unary(int);
int elsewhere(unary *f);
unary *handler;

static int apply(unary *f) { return f(1); }
__attribute__((noclone)) static int unique(unary *f) { return f(2); }
__attribute__((noipa)) static int hidden(unary *f) { return f(3); }
int exported(unary *f) { return f(4); }
static int negate(int x) { return -x; }

int use(int k)
{
  int gone(int x) { return x + k; }
  int a(int x) { return x - k; }
  int b(int x) { return x * k; }
  int c(int x) { return x & k; }
  int d(int x) { return x | k; }
  int e(int x) { return x ^ k; }
  handler = e;
  return apply(gone) + apply(negate) + unique(a) + hidden(b) + exported(c) + elsewhere(d) + apply(handler);
}

/* { dg-final { scan-compiler-output {remarks.c:25:\d+: optimized: specialized 'apply' on 'gone'} } } */
/* { dg-final { scan-compiler-output {remarks.c:25:\d+: optimized: specialized 'apply' on 'negate'} } } */
/* { dg-final { scan-compiler-output {remarks.c:10:\d+: optimized: made the call of 'gone' direct} } } */
/* { dg-final { scan-compiler-output {remarks.c:18:\d+: optimized: removed the trampoline of 'gone'} } } */
/* { dg-final { scan-compiler-output-times {removed the trampoline} 1 } } */
/* { dg-final { scan-compiler-output {missed: 'unique' is not specialized, because it is 'noclone'} } } */
/* { dg-final { scan-compiler-output {'a' keeps its trampoline, because it is passed to 'unique', which is 'noclone'} } } */
/* { dg-final { scan-compiler-output {'b' keeps its trampoline, because it is passed to 'hidden', which is 'noipa'} } } */
/* { dg-final { scan-compiler-output {'c' keeps its [^\n]*'exported', which may be replaced when the program is loaded} } } */
/* { dg-final { scan-compiler-output {'d' keeps its [^\n]*'elsewhere', which is not defined here} } } */
/* { dg-final { scan-compiler-output {remarks.c:24:\d+: missed: 'e' keeps its trampoline, because it is stored} } } */
/* { dg-final { scan-compiler-output {remarks.c:10:\d+: missed: this call stays indirect in the general form of 'apply'} } } */
