/* Calls that lead to the same direct calls share a clone, whatever else differs in what they pass. */
/* { dg-skip-if "the clones are counted in assembly" { *-*-* } { "-flto" "-O0" } } */
/* { dg-additional-options "-fno-ipa-icf -fno-ipa-cp -fno-ipa-sra" } */

struct callbacks {
  int (*used)(int), (*unused)(int);
};

int first(int), second(int), third(int);

__attribute__((noinline)) int apply(const struct callbacks *callbacks)
{
  return 1 + callbacks->used(1);
}

int use(void)
{
  struct callbacks a = {first, second}, b = {first, third}, c = {second, third};
  return apply(&a) + apply(&b) + apply(&c) + apply(&a);
}

/* { dg-final { scan-assembler-times {\napply\.closure\.\d+:} 2 } } */
/* { dg-final { scan-assembler {\napply:} } } */
