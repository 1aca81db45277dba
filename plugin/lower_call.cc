/* Lower calls, math and opaque statements, putting back together what lifting took apart. */
#include "lower.h"

#include "lift.h"

/* A variable-length type belongs to the function that declared it. */
static tree local_type(tree type)
{
  return POINTER_TYPE_P(type) && variably_modified_type_p(type, NULL_TREE) ? ptr_type_node : type;
}

/* Returns the variable that takes the result, or null. */
static tree finish_call(Lowerer &lowerer, gcall *call)
{
  tree type = TREE_TYPE(gimple_call_fntype(call));
  bool has_result = !VOID_TYPE_P(type) && !gimple_call_noreturn_p(call);
  if (has_result)
    gimple_call_set_lhs(call, lowerer.new_variable(local_type(type)));
  notice_special_calls(call);
  lowerer.emit(call);
  return gimple_call_lhs(call);
}

static tree call_declared(Lowerer &lowerer, tree decl, vec<tree> &arguments)
{
  tree list = TYPE_ARG_TYPES(TREE_TYPE(decl));
  for (unsigned i = 0; i < arguments.length() && list && list != void_list_node; i++, list = TREE_CHAIN(list))
    arguments[i] = lowerer.convert(TREE_VALUE(list), arguments[i]);
  return finish_call(lowerer, gimple_build_call_vec(decl, arguments));
}

tree Lowerer::call_builtin(built_in_function code, tree first, tree second, tree third)
{
  auto_vec<tree> arguments;
  for (tree argument : {first, second, third})
    if (argument)
      arguments.safe_push(argument);
  return call_declared(*this, builtin_decl_explicit(code), arguments);
}

/* Calls. */

namespace {

/* How a call is made in C. */
struct CallForm {
  tree function_type;
  auto_vec<tree> argument_types; /* operands beyond these keep their own */
  bool has_chain = false;
};

} // namespace

static void form_of_original(gcall *original, CallForm &form)
{
  form.function_type = gimple_call_fntype(original);
  form.has_chain = gimple_call_chain(original);
  for (unsigned i = 0; i < gimple_call_num_args(original); i++)
    form.argument_types.safe_push(TREE_TYPE(gimple_call_arg(original, i)));
}

static void form_of_declaration(tree decl, CallForm &form)
{
  form.function_type = TREE_TYPE(decl);
  form.has_chain = DECL_STATIC_CHAIN(decl);
  collect_parameter_types(decl, form.argument_types);
  /* Promote as the front end would have. */
  bool is_prototyped = prototype_p(form.function_type);
  bool widens = !is_prototyped || (!DECL_ARTIFICIAL(decl) && targetm.calls.promote_prototypes(form.function_type));
  for (tree &type : form.argument_types)
    if (widens && INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node))
      type = integer_type_node;
    else if (!is_prototyped && TYPE_MAIN_VARIANT(type) == float_type_node)
      type = double_type_node;
}

static void form_of_operands(Arena *arena, const Instr *instr, CallForm &form)
{
  TypeList parameters = {}, results = {};
  for (unsigned i = 1; i < instr->operands.count; i++)
    list_push(arena, parameters, operand_of(instr, i)->type);
  for_each (result, instr->results)
    list_push(arena, results, result->type);
  form.function_type = generated_type(parameters, results);
}

static tree lower_argument(Lowerer &lowerer, const Value *value, tree type)
{
  tree argument = lowerer.operand(value);
  if (!type)
    return argument;
  if (is_passed_by_address(type))
    return lowerer.copy_of(lowerer.bytes_at(argument, type));
  return lowerer.convert(local_type(type), argument);
}

void Lowerer::lower_call(const Instr *instr)
{
  tree callee = operand(operand_of(instr, 0)), decl = gimple_call_addr_fndecl(callee);
  if (decl && TREE_CODE(decl) != FUNCTION_DECL)
    decl = NULL_TREE;
  CallForm form;
  if (instr->origin)
    form_of_original(as_a<gcall *>(statement_of(instr)), form);
  else if (decl)
    form_of_declaration(decl, form);
  else
    form_of_operands(&scratch, instr, form);

  bool by_address = is_passed_by_address(TREE_TYPE(form.function_type));
  auto_vec<tree> arguments, extra_results;
  for (unsigned i = 1 + by_address; i < instr->operands.count - form.has_chain; i++) {
    unsigned index = arguments.length();
    tree type = index < form.argument_types.length() ? form.argument_types[index] : NULL_TREE;
    arguments.safe_push(lower_argument(*this, operand_of(instr, i), type));
  }
  /* GCC warns of `free(p + 1)` even where `p` is one before its block, and no mark on the call stops that. */
  bool frees = decl && (fndecl_built_in_p(decl, BUILT_IN_FREE) || fndecl_built_in_p(decl, BUILT_IN_REALLOC));
  if (frees && !arguments.is_empty() && defined_by(operand_of(instr, 1), OP_OFFSET))
    arguments[0] = conceal(arguments[0]);
  for (unsigned i = 1; i < instr->results.count; i++) {
    extra_results.safe_push(new_variable(tree_type(instr->results.items[i]->type)));
    arguments.safe_push(address_of_local(extra_results.last()));
  }

  if (!decl)
    callee = compute(build_pointer_type(form.function_type), NOP_EXPR, callee);
  gcall *call = gimple_build_call_vec(callee, arguments);
  gimple_call_set_fntype(call, form.function_type);
  if (form.has_chain)
    gimple_call_set_chain(call, operand(list_last(instr->operands)));
  tree result = finish_call(*this, call);

  if (result && by_address)
    emit(gimple_build_assign(bytes_at(operand(operand_of(instr, 1)), TREE_TYPE(result)), result));
  else if (result && instr->results.count)
    set(result_of(instr), result);
  for (unsigned i = 1; i < instr->results.count; i++)
    set(instr->results.items[i], copy_of(extra_results[i - 1]));
}

/* Values with parts. */

static tree compose(Lowerer &lowerer, tree type, Value *const *&next)
{
  auto part = [&] { return lowerer.convert(local_type(part_type(type)), lowerer.operand(*next++)); };
  if (TREE_CODE(type) == COMPLEX_TYPE) {
    tree real = part();
    return lowerer.compute(type, COMPLEX_EXPR, real, part());
  }
  if (!VECTOR_TYPE_P(type))
    return part();
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (unsigned i = 0; i < part_count(type); i++)
    CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, part());
  return lowerer.copy_of(build_constructor(TYPE_MAIN_VARIANT(type), elements));
}

static void decompose(Lowerer &lowerer, tree whole, Value *const *&next)
{
  tree type = TREE_TYPE(whole), element = part_type(type);
  for (unsigned i = 0; i < part_count(type); i++) {
    tree part = whole;
    if (TREE_CODE(type) == COMPLEX_TYPE)
      part = build1(i ? IMAGPART_EXPR : REALPART_EXPR, element, whole);
    else if (VECTOR_TYPE_P(type))
      part = build3(BIT_FIELD_REF, element, whole, bitsize_int(vector_element_bits(type)),
                    bitsize_int(i * vector_element_bits(type)));
    lowerer.set(*next++, lowerer.copy_of(part));
  }
}

/* Math. */

/* For a pointer, the type that is stored through it. */
static tree type_of_letter(char letter, tree real)
{
  switch (letter) {
  case 'f':
  case 'F':
    return real;
  case 'c':
    return build_complex_type(real);
  case 'i':
  case 'I':
    return integer_type_node;
  case 'l':
    return long_integer_type_node;
  case 'L':
    return long_double_type_node;
  default:
    return void_type_node;
  }
}

static tree call_math(Lowerer &lowerer, const Instr *instr, tree result_type, vec<tree> &arguments)
{
  const MathFunction *math = instr->math;
  if (math->flags & MATH_IS_OPERATOR)
    return lowerer.compute(result_type, strcmp(math->name, "cmul") == 0 ? MULT_EXPR : RDIV_EXPR, arguments[0],
                           arguments[1]);
  /* The bare instruction has no branch to set errno, so its loop can be vectorized. */
  if (strcmp(math->name, "sqrt") == 0 && !instr->is_pinned &&
      direct_internal_fn_supported_p(IFN_SQRT, result_type, OPTIMIZE_FOR_BOTH)) {
    gcall *call = gimple_build_call_internal_vec(IFN_SQRT, arguments);
    gimple_call_set_lhs(call, lowerer.new_variable(result_type));
    gimple_call_set_nothrow(call, true);
    lowerer.emit(call);
    return gimple_call_lhs(call);
  }
  auto_vec<tree> types;
  for (tree &argument : arguments) {
    types.safe_push(TREE_TYPE(argument));
    /* Unoptimized, the primal calls the library, which may round otherwise than GCC's folding does. */
    if (!optimize && CONSTANT_CLASS_P(argument))
      argument = lowerer.copy_of(argument);
  }
  tree type = build_function_type_array(result_type, types.length(), types.address());
  const char *name = math_form_name(&lowerer.scratch, math, math_form(instr));
  return call_declared(lowerer, lowerer.declarations.library_function(name, type), arguments);
}

/* GCC's own form of `sincos`, which keeps both results in registers. It cannot fold to that outside the gimplifier. */
static void lower_sincos(Lowerer &lowerer, const Instr *instr, tree cexpi)
{
  tree pair = lowerer.call_builtin(DECL_FUNCTION_CODE(cexpi), lowerer.operand(operand_of(instr, 0)));
  Value *const results[] = {instr->results.items[1], instr->results.items[0]}, *const *next = results;
  decompose(lowerer, pair, next);
}

static void lower_math_call(Lowerer &lowerer, const Instr *instr)
{
  tree real = tree_type(math_form(instr));
  if (tree cexpi = strcmp(instr->math->name, "sincos") == 0 ? mathfn_built_in(real, BUILT_IN_CEXPI) : NULL_TREE)
    return lower_sincos(lowerer, instr, cexpi);
  Value *const *next = instr->operands.items;
  auto_vec<tree> arguments, stored;
  for (const char *letter = instr->math->parameters; *letter; letter++) {
    tree type = type_of_letter(*letter, real);
    if (*letter == 'F' || *letter == 'I') {
      stored.safe_push(lowerer.new_variable(type));
      arguments.safe_push(lowerer.address_of_local(stored.last()));
    } else {
      arguments.safe_push(compose(lowerer, type, next));
    }
  }
  next = instr->results.items;
  if (tree result = call_math(lowerer, instr, type_of_letter(instr->math->result[0], real), arguments))
    decompose(lowerer, result, next);
  for (tree variable : stored)
    decompose(lowerer, variable, next);
}

/* Math that is not pinned is a derivative's own, and the user's code must not see it fail. */
void Lowerer::lower_math(const Instr *instr)
{
  tree finder = instr->is_pinned ? NULL_TREE : errno_finder_for(instr->math);
  if (!finder)
    return lower_math_call(*this, instr);
  auto_vec<tree> no_arguments;
  tree address = call_declared(*this, finder, no_arguments);
  Access access = {};
  access.is_volatile = true; /* since GCC may take the call to leave errno alone */
  tree saved = copy_of(memory_at(address, integer_type_node, access));
  lower_math_call(*this, instr);
  emit(gimple_build_assign(memory_at(address, integer_type_node, access), saved));
}

/* Opaque statements. */

static tree memory_operand(Lowerer &lowerer, tree original, const Value *address)
{
  tree type = local_type(TREE_TYPE(original));
  if (variably_modified_type_p(type, NULL_TREE))
    type = build_array_type(char_type_node, NULL_TREE);
  Access access = {};
  access.is_volatile = TREE_THIS_VOLATILE(original);
  return lowerer.memory_at(lowerer.operand(address), type, access);
}

void Lowerer::lower_opaque(const Instr *instr)
{
  gimple *original = statement_of(instr);
  if (is_gimple_call(original) && !gimple_call_internal_p(original))
    return lower_call(instr);

  gimple *copy = gimple_copy(original);
  gimple_set_vuse(copy, NULL_TREE);
  gimple_set_vdef(copy, NULL_TREE);
  auto_vec<tree *> outputs, inputs;
  collect_opaque_operands(copy, outputs, inputs);
  auto_vec<tree> results;
  Value *const *next = instr->operands.items;
  for (tree *output : outputs) {
    if (is_in_register(*output))
      results.safe_push(*output = new_variable(local_type(TREE_TYPE(*output))));
    else
      *output = memory_operand(*this, *output, *next++);
  }
  for (tree *input : inputs) {
    if (!is_in_register(*input))
      *input = memory_operand(*this, *input, *next++);
    else if (CONSTANT_CLASS_P(*input)) /* it may have to be one, and its type may matter */
      next += part_count(TREE_TYPE(*input));
    else
      *input = compose(*this, TREE_TYPE(*input), next);
  }
  emit(copy);
  next = instr->results.items;
  for (tree result : results)
    decompose(*this, result, next);
}
