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

  /* The candidate that the immediate's bits from `shift` up choose, among a power of two. */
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

/* Masks. The simplifier turns the logic that only selects or sets signs back into operations on floats. */

Value *bits_of(const Inputs &in, unsigned vector, unsigned at)
{
  Value *lane = in.vectors[vector][at];
  return build_bitcast(&in.lifter.builder, integer_type(type_size(lane->type), true), lane);
}

template <Op op, bool inverts_first = false> Value *logic(const Inputs &in, unsigned at)
{
  Value *first = inverts_first ? build_unary(&in.lifter.builder, OP_NOT, bits_of(in, 0, at)) : bits_of(in, 0, at);
  return build_bitcast(&in.lifter.builder, in.vectors[0][at]->type, in.lifter.binary(op, first, bits_of(in, 1, at)));
}

/* In the order of the instruction's encoding. */
enum Predicate {
  IS_EQ,
  IS_LT,
  IS_LE,
  IS_UNORDERED,
  NOT_EQ,
  NOT_LT,
  NOT_LE,
  NOT_UNORDERED,
  NOT_APART,
  NOT_GE,
  NOT_GT,
  NEVER_HOLDS,
  IS_APART,
  IS_GE,
  IS_GT,
  ALWAYS_HOLDS,
  PREDICATE_COUNT
};

Value *test(const Inputs &in, unsigned at, unsigned predicate)
{
  constexpr unsigned opposite = IS_EQ ^ NOT_EQ;
  Lifter &lifter = in.lifter;
  Value *a = in.vectors[0][at], *b = in.vectors[1][at];
  switch (predicate) {
  case IS_EQ:
    return lifter.binary(OP_EQ, a, b);
  case IS_LT:
    return lifter.binary(OP_LT, a, b);
  case IS_LE:
    return lifter.binary(OP_LE, a, b);
  case IS_UNORDERED:
    return lifter.binary(OP_UNORDERED, a, b);
  case IS_APART: {
    Value *is_less = test(in, at, IS_LT);
    return lifter.binary(OP_OR, is_less, test(in, at, IS_GT));
  }
  case IS_GE:
    return lifter.binary(OP_LE, b, a);
  case IS_GT:
    return lifter.binary(OP_LT, b, a);
  case ALWAYS_HOLDS:
    return const_bool(lifter.module, true);
  default:
    return build_unary(&lifter.builder, OP_NOT, test(in, at, predicate ^ opposite));
  }
}

Value *mask_where(const Inputs &in, Value *condition)
{
  Type type = in.vectors[0][0]->type, bits = integer_type(type_size(type), true);
  Value *mask = build_select(&in.lifter.builder, condition, in.lifter.number(bits, -1), in.lifter.number(bits, 0));
  return build_bitcast(&in.lifter.builder, type, mask);
}

template <Predicate predicate> Value *compare(const Inputs &in, unsigned at)
{
  return mask_where(in, test(in, at, predicate));
}

Value *compare_as_told(const Inputs &in, unsigned at)
{
  return mask_where(in, in.choose(0, PREDICATE_COUNT, [&](unsigned predicate) { return test(in, at, predicate); }));
}

Value *has_sign(const Inputs &in, unsigned vector, unsigned at)
{
  Value *bits = bits_of(in, vector, at);
  return in.lifter.binary(OP_LT, bits, in.lifter.number(bits->type, 0));
}

Value *blend_by_mask(const Inputs &in, unsigned at)
{
  return build_select(&in.lifter.builder, has_sign(in, 2, at), in.vectors[1][at], in.vectors[0][at]);
}

Value *gather_signs(const Inputs &in, unsigned)
{
  Lifter &lifter = in.lifter;
  Value *zero = lifter.number(TY_I32, 0), *signs = zero;
  for (unsigned at = 0; at < in.vectors[0].count; at++)
    signs = lifter.binary(OP_OR, signs,
                          build_select(&lifter.builder, has_sign(in, 0, at), lifter.number(TY_I32, 1 << at), zero));
  return signs;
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
    {" andps andpd andps256 andpd256 ", logic<OP_AND>},
    {" andnps andnpd andnps256 andnpd256 ", logic<OP_AND, true>},
    {" orps orpd orps256 orpd256 ", logic<OP_OR>},
    {" xorps xorpd xorps256 xorpd256 ", logic<OP_XOR>},
    {" cmpeqss cmpeqsd cmpeqps cmpeqpd ", compare<IS_EQ>},
    {" cmpltss cmpltsd cmpltps cmpltpd ", compare<IS_LT>},
    {" cmpless cmplesd cmpleps cmplepd ", compare<IS_LE>},
    {" cmpgtps cmpgtpd ", compare<IS_GT>},
    {" cmpgeps cmpgepd ", compare<IS_GE>},
    {" cmpunordss cmpunordsd cmpunordps cmpunordpd ", compare<IS_UNORDERED>},
    {" cmpneqss cmpneqsd cmpneqps cmpneqpd ", compare<NOT_EQ>},
    {" cmpnltss cmpnltsd cmpnltps cmpnltpd ", compare<NOT_LT>},
    {" cmpnless cmpnlesd cmpnleps cmpnlepd ", compare<NOT_LE>},
    {" cmpngtps cmpngtpd ", compare<NOT_GT>},
    {" cmpngeps cmpngepd ", compare<NOT_GE>},
    {" cmpordss cmpordsd cmpordps cmpordpd ", compare<NOT_UNORDERED>},
    {" cmpss cmpsd cmpps cmppd cmpps256 cmppd256 ", compare_as_told},
    {" blendvps blendvpd blendvps256 blendvpd256 ", blend_by_mask},
    {" movmskps movmskpd movmskps256 movmskpd256 ", gather_signs},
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

/* A store that goes around the cache is lifted as a plain one, so a fence only has to stay. */
bool lift_effect(Lifter &lifter, gcall *call, const char *key)
{
  if (strstr(" movntps movntpd movntps256 movntpd256 movntdq movntdq256 movnti movnti64 ", key)) {
    Value *address = lifter.value_of(gimple_call_arg(call, 0));
    Parts parts = lifter.parts_of(gimple_call_arg(call, 1));
    for (unsigned at = 0; at < parts.count; at++)
      build_store(&lifter.builder, build_offset_by(&lifter.builder, address, at * type_size(parts[at]->type)),
                  parts[at]);
    return true;
  }
  if (!strstr(" sfence lfence mfence ", key))
    return false;
  Instr *fence = lifter.emit(OP_OPAQUE, {lifter.value_of(gimple_call_fn(call))});
  fence->origin = call;
  fence->text = "a fence";
  fence->is_contained = true;
  return true;
}

} // namespace

bool Lifter::lift_intrinsic(gcall *call, const char *name)
{
  static const char prefix[] = "ia32_";
  tree target = gimple_call_lhs(call);
  if (!gimple_call_builtin_p(call, BUILT_IN_MD) || strncmp(name, prefix, strlen(prefix)) != 0)
    return false;
  const char *key = arena_printf(&scratch, " %s ", name + strlen(prefix));
  if (!target)
    return lift_effect(*this, call, key);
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
