/* `closures=off` leaves trampolines and indirect calls. */
/* { dg-skip-if "the assembly is scanned" { *-*-* } { "-flto" } } */
/* { dg-additional-options "-fplugin-arg-libautodiff-closures=off" } */

__attribute__((noinline)) static int apply(int (*f)(int))
{
  return f(1) + 1;
}

int use(int k)
{
  int add(int x)
  {
    return x + k;
  }
  return apply(add);
}

/* { dg-final { scan-assembler {\.note\.GNU-stack,"x"} } } */
