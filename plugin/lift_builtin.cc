/* Lift the calls that have operations of their own: math, memory, the stack, hints and GCC's internal functions.

   Library functions are known by name, so that -fno-builtin and the C library's fortified wrappers change nothing. */
#include "lift.h"

static Value *argument(Lifter &lifter, gcall *call, unsigned index)
{
  return lifter.value_of(gimple_call_arg(call, index));
}

static void give(Lifter &lifter, gcall *call, Value *value)
{
  if (tree target = gimple_call_lhs(call))
    lifter.assign(target, lifter.parts_from({lifter.convert(scalar_of(TREE_TYPE(target)), value)}));
}

/* Math. */

/* Whether a C type is what a letter of a signature asks for. The first float fixes `form`. */
static bool fits_letter(char letter, tree type, Type &form)
{
  if (!is_modelled(type) || VECTOR_TYPE_P(type) || (TREE_CODE(type) == COMPLEX_TYPE) != (letter == 'c'))
    return false;
  Type scalar = scalar_of(type);
  switch (letter) {
  case 'f':
  case 'c':
    if (form == TY_COUNT)
      form = scalar;
    return is_float(scalar) && scalar == form;
  case 'i':
    return scalar == TY_I32;
  case 'l':
    return scalar == TY_I64;
  case 'L':
    return scalar == scalar_of(long_double_type_node);
  default:
    return scalar == TY_PTR;
  }
}

/* The float type of the call, or TY_COUNT if it does not match the signature. */
static Type form_of_call(gcall *call, const MathFunction *math)
{
  Type form = TY_COUNT;
  if (gimple_call_num_args(call) != strlen(math->parameters))
    return TY_COUNT;
  for (unsigned i = 0; math->parameters[i]; i++)
    if (!fits_letter(math->parameters[i], TREE_TYPE(gimple_call_arg(call, i)), form))
      return TY_COUNT;
  tree result = gimple_call_return_type(call);
  return (math->result[0] ? fits_letter(math->result[0], result, form) : VOID_TYPE_P(result)) ? form : TY_COUNT;
}

static bool lift_math(Lifter &lifter, gcall *call, const MathFunction *math)
{
  Type form = form_of_call(call, math);
  if (form == TY_COUNT || (math->flags & MATH_IS_OPERATOR))
    return false;
  auto_vec<Value *> operands, pointers;
  for (unsigned i = 0; math->parameters[i]; i++) {
    Parts parts = lifter.parts_of(gimple_call_arg(call, i));
    for (unsigned j = 0; j < parts.count; j++) {
      Value *part = parts[j]->type == TY_F16 ? lifter.convert(TY_F32, parts[j]) : parts[j];
      (part->type == TY_PTR ? pointers : operands).safe_push(part);
    }
  }
  Instr *instr = build_math(&lifter.builder, math, operands.length(), operands.address());
  instr->is_pinned = is_observable(math);
  Parts results = lifter.new_parts(instr->results.count);
  for (unsigned i = 0; i < results.count; i++) {
    Value *result = instr->results.items[i];
    results[i] = is_float(result->type) ? lifter.convert(form, result) : result;
  }
  results.count -= pointers.length();
  for (unsigned i = 0; i < pointers.length(); i++)
    build_store(&lifter.builder, pointers[i], results[results.count + i]);
  lifter.assign(gimple_call_lhs(call), results);
  return true;
}

static Value *widened(Lifter &lifter, gcall *call)
{
  Value *value = argument(lifter, call, 0);
  return value->type == TY_F16 ? lifter.convert(TY_F32, value) : value;
}

/* GCC rewrites `sincos` to this. */
static void lift_cexpi(Lifter &lifter, gcall *call)
{
  Instr *instr = lifter.math("sincos", {argument(lifter, call, 0)})->definition;
  lifter.assign(gimple_call_lhs(call), lifter.parts_from({instr->results.items[1], instr->results.items[0]}));
}

static void lift_fabs(Lifter &lifter, gcall *call)
{
  give(lifter, call, build_unary(&lifter.builder, OP_ABS, argument(lifter, call, 0)));
}

static void lift_creal(Lifter &lifter, gcall *call)
{
  give(lifter, call, lifter.parts_of(gimple_call_arg(call, 0))[0]);
}

static void lift_cimag(Lifter &lifter, gcall *call)
{
  give(lifter, call, lifter.parts_of(gimple_call_arg(call, 0))[1]);
}

static void lift_conj(Lifter &lifter, gcall *call)
{
  Parts parts = lifter.parts_of(gimple_call_arg(call, 0));
  lifter.assign(gimple_call_lhs(call), lifter.parts_from({parts[0], build_unary(&lifter.builder, OP_NEG, parts[1])}));
}

static void lift_isnan(Lifter &lifter, gcall *call)
{
  Value *value = argument(lifter, call, 0);
  give(lifter, call, lifter.binary(OP_UNORDERED, value, value));
}

static void lift_isinf(Lifter &lifter, gcall *call)
{
  Value *value = argument(lifter, call, 0);
  auto equals = [&](const char *text) {
    return lifter.convert(TY_I32, lifter.binary(OP_EQ, value, const_parse(lifter.module, value->type, text)));
  };
  Value *positive = equals("inf");
  give(lifter, call, lifter.binary(OP_SUB, positive, equals("-inf")));
}

static void lift_isfinite(Lifter &lifter, gcall *call)
{
  Value *size = build_unary(&lifter.builder, OP_ABS, argument(lifter, call, 0));
  give(lifter, call, lifter.binary(OP_LT, size, const_parse(lifter.module, size->type, "inf")));
}

/* Not through its bits, which would look like a float that is carried in an integer. */
static void lift_signbit(Lifter &lifter, gcall *call)
{
  Value *value = widened(lifter, call);
  Value *sign = lifter.math("copysign", {lifter.number(value->type, 1), value});
  give(lifter, call, lifter.binary(OP_LT, sign, lifter.number(value->type, 0)));
}

/* Memory. */

static Value *byte_count(Lifter &lifter, gcall *call, unsigned index)
{
  return lifter.convert(TY_I64, argument(lifter, call, index));
}

static Instr *copy_arguments(Lifter &lifter, gcall *call, unsigned to, unsigned from)
{
  return lifter.emit(OP_COPY, {argument(lifter, call, to), argument(lifter, call, from), byte_count(lifter, call, 2)});
}

static void lift_memcpy(Lifter &lifter, gcall *call)
{
  give(lifter, call, operand_of(copy_arguments(lifter, call, 0, 1), 0));
}

static void lift_memmove(Lifter &lifter, gcall *call)
{
  Instr *copy = copy_arguments(lifter, call, 0, 1);
  copy->may_overlap = true;
  give(lifter, call, operand_of(copy, 0));
}

static void lift_mempcpy(Lifter &lifter, gcall *call)
{
  Instr *copy = copy_arguments(lifter, call, 0, 1);
  give(lifter, call, build_offset(&lifter.builder, operand_of(copy, 0), operand_of(copy, 2)));
}

static void lift_bcopy(Lifter &lifter, gcall *call)
{
  copy_arguments(lifter, call, 1, 0)->may_overlap = true;
}

static void lift_memset(Lifter &lifter, gcall *call)
{
  Value *address = argument(lifter, call, 0);
  lifter.emit(OP_FILL, {address, lifter.convert(TY_U8, argument(lifter, call, 1)), byte_count(lifter, call, 2)});
  give(lifter, call, address);
}

static void lift_bzero(Lifter &lifter, gcall *call)
{
  Value *address = argument(lifter, call, 0);
  build_zero_fill(&lifter.builder, address, byte_count(lifter, call, 1));
}

static void lift_alloca(Lifter &lifter, gcall *call)
{
  Instr *instr = lifter.emit(OP_ALLOCA, {byte_count(lifter, call, 0)});
  bool is_aligned = gimple_call_num_args(call) > 1 && tree_fits_uhwi_p(gimple_call_arg(call, 1));
  instr->alignment = (is_aligned ? tree_to_uhwi(gimple_call_arg(call, 1)) : BIGGEST_ALIGNMENT) / BITS_PER_UNIT;
  give(lifter, call, add_result(lifter.module, instr, TY_PTR));
}

static void lift_stack_save(Lifter &lifter, gcall *call)
{
  give(lifter, call, add_result(lifter.module, lifter.emit(OP_STACK_SAVE, {}), TY_PTR));
}

static void lift_stack_restore(Lifter &lifter, gcall *call)
{
  lifter.emit(OP_STACK_RESTORE, {argument(lifter, call, 0)});
}

/* Hints. */

static void lift_identity(Lifter &lifter, gcall *call)
{
  give(lifter, call, argument(lifter, call, 0));
}

/* Drops the call. Its result, if it has one, is zero. */
static void lift_nothing(Lifter &lifter, gcall *call)
{
  tree target = gimple_call_lhs(call);
  if (target && AGGREGATE_TYPE_P(TREE_TYPE(target)) && int_size_in_bytes(TREE_TYPE(target)) >= 0)
    lifter.clear(target);
  else if (target && !AGGREGATE_TYPE_P(TREE_TYPE(target)))
    lifter.assign(target, lifter.repeat(lifter.number(scalar_of(TREE_TYPE(target)), 0), part_count(TREE_TYPE(target))));
}

static bool calls_function_with(const char *attribute, basic_block block)
{
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    tree callee = is_gimple_call(gsi_stmt(at)) ? gimple_call_fndecl(gsi_stmt(at)) : NULL_TREE;
    if (callee && lookup_attribute(attribute, DECL_ATTRIBUTES(callee)))
      return true;
  }
  return false;
}

/* Whether the answer no leads straight to a compile error, or to nothing but a warning. */
static bool demands_constant(tree answer)
{
  use_operand_p use;
  gimple *test;
  if (TREE_CODE(answer) != SSA_NAME || !single_imm_use(answer, &use, &test) || !is_a<gcond *>(test) ||
      !integer_zerop(gimple_cond_rhs(test)))
    return false;
  edge yes, no;
  extract_true_false_edges_from_block(gimple_bb(test), &yes, &no);
  if (gimple_cond_code(test) == EQ_EXPR)
    std::swap(yes, no);
  return calls_function_with("error", no->dest) ||
         (calls_function_with("warning", no->dest) && single_succ_p(no->dest) && single_succ(no->dest) == yes->dest);
}

/* Either answer is allowed. The code for no is the general one, if there is any. */
static void lift_constant_p(Lifter &lifter, gcall *call)
{
  if (tree answer = gimple_call_lhs(call))
    give(lifter, call, lifter.number(TY_I32, demands_constant(answer)));
}

/* The answer for an unknown object: the largest size for an upper bound, and zero for a lower one. */
static void lift_object_size(Lifter &lifter, gcall *call)
{
  int64_t kind = 0;
  const_get_int(argument(lifter, call, 1), &kind);
  give(lifter, call, lifter.number(TY_U64, kind & 2 ? 0 : -1));
}

/* A name that ends in `*` is a prefix. The first arguments must fit the letters: p is a pointer, n an integer, and f
   and c are as for math. */
struct Handler {
  const char *name, *parameters;
  void (*lift)(Lifter &, gcall *);
};

static const Handler library_handlers[] = {
    {"memcpy", "ppn", lift_memcpy},
    {"memcpy_chk", "ppn", lift_memcpy},
    {"memmove", "ppn", lift_memmove},
    {"memmove_chk", "ppn", lift_memmove},
    {"mempcpy", "ppn", lift_mempcpy},
    {"mempcpy_chk", "ppn", lift_mempcpy},
    {"bcopy", "ppn", lift_bcopy},
    {"memset", "pnn", lift_memset},
    {"memset_chk", "pnn", lift_memset},
    {"bzero", "pn", lift_bzero},
    {"alloca", "n", lift_alloca},
    {"alloca_with_align*", "nn", lift_alloca},
    {"stack_save", "", lift_stack_save},
    {"stack_restore", "p", lift_stack_restore},
    {"expect", "nn", lift_identity},
    {"expect_with_probability", "nn", lift_identity},
    {"assume_aligned", "pn", lift_identity},
    {"unreachable", "", lift_nothing},
    {"constant_p", "", lift_constant_p},
    {"prefetch", "p", lift_nothing},
    {"dwarf_cfa", "n", lift_nothing}, /* with an argument it is GCC's own, for the debugger */
    {"object_size", "pn", lift_object_size},
    {"dynamic_object_size", "pn", lift_object_size},
    {"fabs*", "f", lift_fabs},
    {"creal*", "c", lift_creal},
    {"cimag*", "c", lift_cimag},
    {"conj*", "c", lift_conj},
    {"cexpi*", "f", lift_cexpi},
    {"isnan*", "f", lift_isnan},
    {"isinf*", "f", lift_isinf},
    {"isfinite", "f", lift_isfinite},
    {"finite*", "f", lift_isfinite},
    {"signbit*", "f", lift_signbit},
};

static bool accepts(const Handler &handler, const char *name, gcall *call)
{
  size_t length = strcspn(handler.name, "*");
  if (strncmp(name, handler.name, length) != 0 || (name[length] && !handler.name[length]) ||
      gimple_call_num_args(call) < strlen(handler.parameters))
    return false;
  Type form = TY_COUNT;
  for (unsigned i = 0; handler.parameters[i]; i++) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (handler.parameters[i] == 'n' ? !INTEGRAL_TYPE_P(type) : !fits_letter(handler.parameters[i], type, form))
      return false;
  }
  return true;
}

/* What follows a prefix must be a type's suffix, so that `conjugate_gradient` in a system header is not `conj`. */
static bool is_form_of(const Handler &handler, const char *name)
{
  const char *suffix = name + strcspn(handler.name, "*");
  return handler.lift == lift_alloca || strspn(suffix, "flqx0123456789") == strlen(suffix) ||
         strcmp(suffix, "_sign") == 0;
}

bool Lifter::lift_library_call(gcall *call, const char *name)
{
  const char *bare = has_prefix(name, "__") ? name + 2 : name;
  if (has_prefix(bare, "ubsan_handle_") && !gimple_call_noreturn_p(call))
    return true;
  for (const Handler &handler : library_handlers)
    if (accepts(handler, bare, call) && is_form_of(handler, bare)) {
      handler.lift(*this, call);
      return true;
    }
  const MathFunction *known = find_math_form(name);
  return known ? lift_math(*this, call, known) : lift_intrinsic(call, name);
}

/* Internal functions. */

static void lift_parts(Lifter &lifter, gcall *call, tree_code code)
{
  tree target = gimple_call_lhs(call);
  if (!target)
    return;
  Parts a = lifter.parts_of(gimple_call_arg(call, 0)), parts = lifter.new_parts(a.count);
  Parts b = code == NOP_EXPR ? a : lifter.parts_of(gimple_call_arg(call, 1));
  for (unsigned i = 0; i < parts.count; i++)
    parts[i] = lifter.arithmetic(code, part_type(TREE_TYPE(target)), a[i], b[i]);
  lifter.assign(target, parts);
}

/* Gives the wrapped result and whether it overflowed, from the exact result in 128 bits. */
static bool lift_overflow(Lifter &lifter, gcall *call, Op op)
{
  tree target = gimple_call_lhs(call), left = gimple_call_arg(call, 0), right = gimple_call_arg(call, 1);
  if (!target)
    return true;
  tree type = part_type(TREE_TYPE(target));
  for (tree each : {type, TREE_TYPE(left), TREE_TYPE(right)})
    if (TYPE_PRECISION(each) > 64)
      return false;
  Type wide = op == OP_MUL && TYPE_UNSIGNED(TREE_TYPE(left)) && TYPE_UNSIGNED(TREE_TYPE(right)) ? TY_U128 : TY_I128;
  Value *a = lifter.convert(wide, lifter.value_of(left)), *b = lifter.convert(wide, lifter.value_of(right));
  Value *exact = lifter.binary(op, a, b), *wrapped = lifter.convert_to(type, exact);
  Value *differs = lifter.binary(OP_NE, lifter.convert(wide, wrapped), exact);
  lifter.assign(target, lifter.parts_from({wrapped, lifter.convert(wrapped->type, differs)}));
  return true;
}

/* What OpenMP's atomic updates are made of from GCC 12 on, as the call that GCC 11 has. */
static bool lift_compare_exchange(Lifter &lifter, gcall *call)
{
  tree target = gimple_call_lhs(call);
  int size_log = exact_log2(int_size_in_bytes(TREE_TYPE(gimple_call_arg(call, 1))));
  if (!target || size_log < 0 || !lifter.module->host->has_openmp)
    return false;
  Function *swap =
      function_for(builtin_decl_explicit(built_in_function(BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_1 + size_log)));
  Type type = swap->result_types.items[0];
  Value *arguments[] = {argument(lifter, call, 0), lifter.convert(type, argument(lifter, call, 1)),
                        lifter.convert(type, argument(lifter, call, 2))};
  Value *found = result_of(build_call(&lifter.builder, swap, countof(arguments), arguments));
  Value *is_done = lifter.binary(OP_EQ, found, arguments[1]);
  type = scalar_of(TREE_TYPE(target));
  lifter.assign(target, lifter.parts_from({lifter.convert(type, found), lifter.convert(type, is_done)}));
  return true;
}

/* By name, since each version of GCC has a different set. */
static const Handler internal_handlers[] = {
    {"UBSAN_CHECK_ADD", "", [](Lifter &lifter, gcall *call) { lift_parts(lifter, call, PLUS_EXPR); }},
    {"UBSAN_CHECK_SUB", "", [](Lifter &lifter, gcall *call) { lift_parts(lifter, call, MINUS_EXPR); }},
    {"UBSAN_CHECK_MUL", "", [](Lifter &lifter, gcall *call) { lift_parts(lifter, call, MULT_EXPR); }},
    {"VEC_CONVERT", "", [](Lifter &lifter, gcall *call) { lift_parts(lifter, call, NOP_EXPR); }},
    {"BUILTIN_EXPECT", "", lift_identity},
    {"ANNOTATE", "", lift_identity},
    {"LAUNDER", "", lift_identity},
    {"ACCESS_WITH_SIZE", "", lift_identity},
    /* A loop under `omp simd` runs in one lane, as it does whenever GCC does not vectorize it. */
    {"GOMP_SIMD_VF", "", [](Lifter &lifter, gcall *call) { give(lifter, call, lifter.number(TY_I32, 1)); }},
    {"GOMP_SIMD_LANE", "", lift_nothing},
    {"GOMP_SIMD_LAST_LANE", "", lift_nothing},
    {"GOMP_SIMD_ORDERED_*", "", lift_nothing},
    {"UBSAN_*", "", lift_nothing},
    {"ASAN_*", "", lift_nothing},
    {"HWASAN_*", "", lift_nothing},
    {"TSAN_*", "", lift_nothing},
    {"DEFERRED_INIT", "", lift_nothing},
    {"ABNORMAL_DISPATCHER", "", lift_nothing},
    {"FALLTHROUGH", "", lift_nothing},
    {"ASSUME", "", lift_nothing},
};

bool Lifter::lift_internal_call(gcall *call)
{
  internal_fn code = gimple_call_internal_fn(call);
  if (code == IFN_ADD_OVERFLOW || code == IFN_SUB_OVERFLOW || code == IFN_MUL_OVERFLOW)
    return lift_overflow(*this, call, code == IFN_ADD_OVERFLOW ? OP_ADD : code == IFN_SUB_OVERFLOW ? OP_SUB : OP_MUL);
  if (code == IFN_ATOMIC_COMPARE_EXCHANGE)
    return lift_compare_exchange(*this, call);
  if (code == IFN_VA_ARG)
    return lift_va_arg(call);
  const char *name = internal_fn_name(code);
  for (const Handler &handler : internal_handlers)
    if (accepts(handler, name, call)) {
      handler.lift(*this, call);
      return true;
    }
  /* These belong to loops and regions that GCC keeps other records of. */
  if (has_prefix(name, "GOMP_") || has_prefix(name, "GOACC_") || code == IFN_UNIQUE)
    obstruct("this OpenMP or OpenACC construct", "remove its pragma");
  return false;
}
