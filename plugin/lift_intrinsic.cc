/* Lift the x86 built-in functions behind the common floating-point intrinsics, one lane at a time.

   GCC's headers write the rest of the plain arithmetic with operators. Any other built-in function stays a call. */
#include "lift.h"

namespace {

struct Inputs {
  Lifter &lifter;
  Parts vectors[3];
  Value *immediate; /* under optimization, a parameter of the header's inline function */
  unsigned group;   /* lanes in 128 bits, within which most instructions move data */

  /* Lane `index` of the group that lane `at` is in. */
  Value *near(unsigned vector, unsigned at, unsigned index) const
  {
    return vectors[vector][at - at % group + index];
  }

  /* The candidate that the immediate's bits from `shift` up choose, among 2 or 4. */
  template <typename Candidate> Value *choose(unsigned shift, unsigned count, Candidate candidate) const
  {
    Value *bits = lifter.binary(OP_AND, immediate, lifter.number(TY_I32, (count - 1) << shift));
    Value *chosen = candidate(0);
    for (unsigned i = 1; i < count; i++)
      chosen = build_select(&lifter.builder, lifter.binary(OP_EQ, bits, lifter.number(TY_I32, i << shift)),
                            candidate(i), chosen);
    return chosen;
  }
};

template <Op op> Value *combine(const Inputs &in, unsigned at)
{
  return in.lifter.binary(op, in.vectors[0][at], in.vectors[1][at]);
}

/* A tie or a NaN gives the second operand. */
template <bool is_maximum> Value *extreme(const Inputs &in, unsigned at)
{
  Value *takes_first = in.lifter.binary(OP_LT, in.vectors[is_maximum][at], in.vectors[!is_maximum][at]);
  return build_select(&in.lifter.builder, takes_first, in.vectors[0][at], in.vectors[1][at]);
}

Value *root(const Inputs &in, unsigned at)
{
  return in.lifter.math("sqrt", {in.vectors[0][at]});
}

template <bool negates_product, bool negates_term> Value *fused(const Inputs &in, unsigned at)
{
  auto input = [&](unsigned vector, bool negates) {
    return negates ? build_unary(&in.lifter.builder, OP_NEG, in.vectors[vector][at]) : in.vectors[vector][at];
  };
  return in.lifter.math("fma", {input(0, negates_product), input(1, false), input(2, negates_term)});
}

template <Op op> Value *horizontal(const Inputs &in, unsigned at)
{
  unsigned vector = at % in.group / (in.group / 2), first = 2 * at % in.group;
  return in.lifter.binary(op, in.near(vector, at, first), in.near(vector, at, first + 1));
}

Value *alternate(const Inputs &in, unsigned at)
{
  return at % 2 ? combine<OP_ADD>(in, at) : combine<OP_SUB>(in, at);
}

template <bool is_high> Value *unpack(const Inputs &in, unsigned at)
{
  return in.near(at % 2, at, (is_high * in.group + at % in.group) / 2);
}

Value *chosen_lane(const Inputs &in, unsigned vector, unsigned at)
{
  return in.choose(in.group == 2 ? at : 2 * (at % 4), in.group, [&](unsigned i) { return in.near(vector, at, i); });
}

Value *shuffle(const Inputs &in, unsigned at)
{
  return chosen_lane(in, at % in.group / (in.group / 2), at);
}

Value *permute(const Inputs &in, unsigned at)
{
  return chosen_lane(in, 0, at);
}

Value *blend(const Inputs &in, unsigned at)
{
  return in.choose(at, 2, [&](unsigned i) { return in.vectors[i][at]; });
}

Value *second(const Inputs &in, unsigned at)
{
  return in.vectors[1][at];
}

Value *high_to_low(const Inputs &in, unsigned at)
{
  return at < 2 ? in.vectors[1][at + 2] : in.vectors[0][at];
}

Value *low_to_high(const Inputs &in, unsigned at)
{
  return in.vectors[at / 2][at % 2];
}

Value *extract_half(const Inputs &in, unsigned at)
{
  return in.choose(0, 2, [&](unsigned i) { return in.vectors[0][i * in.group + at]; });
}

Value *extract_lane(const Inputs &in, unsigned)
{
  return in.choose(0, in.group, [&](unsigned i) { return in.vectors[0][i]; });
}

/* `names` has spaces around each. A name that ends in `ss` or `sd` computes the first lane and keeps the others. */
const struct {
  const char *names;
  Value *(*lane)(const Inputs &, unsigned at);
} intrinsics[] = {
    {" addss addsd ", combine<OP_ADD>},
    {" subss subsd ", combine<OP_SUB>},
    {" mulss mulsd ", combine<OP_MUL>},
    {" divss divsd ", combine<OP_DIV>},
    {" minss minsd minps minpd minps256 minpd256 ", extreme<false>},
    {" maxss maxsd maxps maxpd maxps256 maxpd256 ", extreme<true>},
    {" sqrtss sqrtsd sqrtps sqrtpd sqrtps256 sqrtpd256 ", root},
    {" vfmaddps vfmaddpd vfmaddps256 vfmaddpd256 ", fused<false, false>},
    {" vfmsubps vfmsubpd vfmsubps256 vfmsubpd256 ", fused<false, true>},
    {" vfnmaddps vfnmaddpd vfnmaddps256 vfnmaddpd256 ", fused<true, false>},
    {" vfnmsubps vfnmsubpd vfnmsubps256 vfnmsubpd256 ", fused<true, true>},
    {" haddps haddpd haddps256 haddpd256 ", horizontal<OP_ADD>},
    {" hsubps hsubpd hsubps256 hsubpd256 ", horizontal<OP_SUB>},
    {" addsubps addsubpd addsubps256 addsubpd256 ", alternate},
    {" unpcklps unpcklpd unpcklps256 unpcklpd256 ", unpack<false>},
    {" unpckhps unpckhpd unpckhps256 unpckhpd256 ", unpack<true>},
    {" shufps shufpd shufps256 shufpd256 ", shuffle},
    {" vpermilps vpermilpd vpermilps256 vpermilpd256 ", permute},
    {" blendps blendpd blendps256 blendpd256 ", blend},
    {" movss movsd ", second},
    {" movhlps ", high_to_low},
    {" movlhps ", low_to_high},
    {" vextractf128_ps256 vextractf128_pd256 ps_ps256 pd_pd256 ", extract_half},
    {" vec_ext_v4sf vec_ext_v2df ", extract_lane},
};

void gather_inputs(Inputs &in, gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree argument = gimple_call_arg(call, i);
    if (i < countof(in.vectors) && VECTOR_TYPE_P(TREE_TYPE(argument)))
      in.vectors[i] = in.lifter.parts_of(argument);
    else
      in.immediate = in.lifter.convert(TY_I32, in.lifter.value_of(argument));
  }
  in.group = 16 / type_size(in.vectors[0][0]->type);
}

} // namespace

bool Lifter::lift_intrinsic(gcall *call, const char *name)
{
  static const char prefix[] = "ia32_";
  tree target = gimple_call_lhs(call);
  if (!target || !gimple_call_builtin_p(call, BUILT_IN_MD) || strncmp(name, prefix, strlen(prefix)) != 0)
    return false;
  const char *key = arena_printf(&scratch, " %s ", name + strlen(prefix));
  bool is_scalar = strstr(key, "ss ") || strstr(key, "sd ");
  for (const auto &intrinsic : intrinsics) {
    if (!strstr(intrinsic.names, key))
      continue;
    Inputs in = {*this, {}, number(TY_I32, 0), 0};
    gather_inputs(in, call);
    Parts parts = new_parts(part_count(TREE_TYPE(target)));
    for (unsigned at = 0; at < parts.count; at++)
      parts[at] = is_scalar && at ? in.vectors[0][at] : intrinsic.lane(in, at);
    assign(target, parts);
    return true;
  }
  return false;
}
