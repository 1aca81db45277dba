/* Symbols and functions, made on first mention from GCC's symbol table.

   Describing one symbol mentions others, through its initializer and its users. They wait in a queue, so a long chain
   of them needs no deep recursion. */
#include "symbols.h"

#include "contracts.h"
#include "initializers.h"
#include "named.h"

static struct Unit {
  Module *module;
  Map symbols;        /* tree -> Symbol */
  Map callbacks;      /* a set of declarations */
  Map run_for_others; /* the same */
  Map packed_forms;   /* Function -> PackedForm */
  SymbolList undescribed;
  tree errno_finder;
  bool reads_signgam;
} unit;

static Symbol *mention(tree object);

static bool is_named(tree decl, const char *name)
{
  return DECL_NAME(decl) && id_equal(DECL_NAME(decl), name);
}

static const char *user_name(tree object)
{
  if (!DECL_P(object) || !DECL_NAME(object))
    return "literal";
  if (TREE_CODE(object) == FUNCTION_DECL) /* it may be a clone */
    object = DECL_ORIGIN(object);
  static const char prefix[] = "__builtin_";
  const char *name = IDENTIFIER_POINTER(DECL_NAME(object));
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static symtab_node *node_of(tree object)
{
  return VAR_OR_FUNCTION_DECL_P(object) ? symtab_node::get(object) : nullptr;
}

/* The linker may replace a weak alias, and the target of an indirect function is only its resolver. */
static tree resolve_alias(tree object)
{
  symtab_node *node = node_of(object);
  while (node && node->alias && node->analyzed && !node->ifunc_resolver && !DECL_WEAK(node->decl))
    node = node->get_alias_target();
  return node ? node->decl : object;
}

/* Functions. */

bool has_body(tree decl)
{
  cgraph_node *node = cgraph_node::get(decl);
  return node && node->has_gimple_body_p() && DECL_STRUCT_FUNCTION(decl) && gimple_in_ssa_p(DECL_STRUCT_FUNCTION(decl));
}

void collect_parameter_types(tree fndecl, vec<tree> &types)
{
  /* An old-style definition has parameters that its type does not list. */
  if (has_body(fndecl)) {
    for (tree parameter = DECL_ARGUMENTS(fndecl); parameter; parameter = DECL_CHAIN(parameter))
      types.safe_push(TREE_TYPE(parameter));
    return;
  }
  for (tree list = TYPE_ARG_TYPES(TREE_TYPE(fndecl)); list && !VOID_TYPE_P(TREE_VALUE(list)); list = TREE_CHAIN(list))
    types.safe_push(TREE_VALUE(list));
}

/* Returns whether a vector is passed or returned. */
static bool describe_signature(Function *function, tree decl)
{
  Arena *arena = &unit.module->arena;
  tree result = TREE_TYPE(TREE_TYPE(decl));
  if (is_passed_by_address(result))
    list_push(arena, function->parameter_types, TY_PTR);
  else if (!VOID_TYPE_P(result))
    list_push(arena, function->result_types, scalar_of(result));

  bool has_vector = VECTOR_TYPE_P(result);
  auto_vec<tree> types;
  collect_parameter_types(decl, types);
  for (tree type : types) {
    if (POINTER_TYPE_P(type) && TYPE_RESTRICT(type) && function->parameter_types.count < 64)
      function->restrict_parameters |= uint64_t(1) << function->parameter_types.count;
    list_push(arena, function->parameter_types, passed_type(type));
    has_vector |= VECTOR_TYPE_P(type);
  }
  if (DECL_STATIC_CHAIN(decl))
    list_push(arena, function->parameter_types, TY_PTR);
  function->is_variadic = stdarg_p(TREE_TYPE(decl)) || (!prototype_p(TREE_TYPE(decl)) && !has_body(decl));
  return has_vector;
}

static unsigned size_factors(tree decl)
{
  unsigned factors = 0;
  tree attribute = DECL_IS_MALLOC(decl) ? lookup_attribute("alloc_size", TYPE_ATTRIBUTES(TREE_TYPE(decl))) : NULL_TREE;
  for (tree list = attribute ? TREE_VALUE(attribute) : NULL_TREE; list; list = TREE_CHAIN(list))
    if (tree_fits_uhwi_p(TREE_VALUE(list)) && tree_to_uhwi(TREE_VALUE(list)) - 1 < 8)
      factors |= 1U << (tree_to_uhwi(TREE_VALUE(list)) - 1);
  return factors;
}

static void describe_function(Function *function, tree decl)
{
  bool has_vector = describe_signature(function, decl);
  int flags = flags_from_decl_or_type(decl);
  function->location = LOCATION_LOCUS(DECL_SOURCE_LOCATION(decl));
  function->never_returns = flags & ECF_NORETURN;
  function->returns_twice = flags & ECF_RETURNS_TWICE;
  function->is_leaf = flags & ECF_LEAF;
  function->size_factors = size_factors(decl);
  function->is_nested = DECL_STATIC_CHAIN(decl);
  function->is_const = flags & ECF_CONST;
  function->is_pure = flags & ECF_PURE;
  function->is_callback = map_get(&unit.callbacks, decl);
  function->may_run_for_others = map_get(&unit.run_for_others, decl);
  function->has_no_derivative = lookup_attribute("no_derivative", DECL_ATTRIBUTES(decl));
  function->is_checkpointed = lookup_attribute("checkpoint", DECL_ATTRIBUTES(decl));
  function->contract = contract_of(&unit.module->arena, decl);

  /* A user's own `gamma` or `y1` stays built in, and may keep the header's location, but means what its body says. */
  bool is_defined = has_body(decl) && !DECL_EXTERNAL(decl);
  function->is_library = is_defined ? in_system_header_at(DECL_STRUCT_FUNCTION(decl)->function_end_locus)
                                    : DECL_IN_SYSTEM_HEADER(decl) || fndecl_built_in_p(decl);

  /* The C library's inline bodies come and go with the options. Vector intrinsics have no other definition. */
  bool is_wrapper = DECL_EXTERNAL(decl) && lookup_attribute("gnu_inline", DECL_ATTRIBUTES(decl)) && !has_vector;
  bool is_known = function->is_library && (is_wrapper || find_math_form(function->symbol->name));
  bool is_replaceable = DECL_WEAK(decl) && !DECL_COMDAT(decl);
  function->can_lift = has_body(decl) && !is_known && !is_replaceable;
  function->symbol->is_defined = is_defined && !is_replaceable;
}

bool is_profiling_hook(const gimple *statement)
{
  tree callee = statement && is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee && (fndecl_built_in_p(callee, BUILT_IN_PROFILE_FUNC_ENTER) ||
                    fndecl_built_in_p(callee, BUILT_IN_PROFILE_FUNC_EXIT));
}

/* The function that a parallel region was outlined from, or null if this is no such body. */
static cgraph_node *launching_function(cgraph_node *node)
{
  ipa_ref *reference;
  if (!node->parallelized_function || !node->iterate_referring(0, reference) || !reference->stmt)
    return nullptr;
  tree callee = is_gimple_call(reference->stmt) ? gimple_call_fndecl(reference->stmt) : NULL_TREE;
  return callee && is_launcher(user_name(callee)) ? dyn_cast<cgraph_node *>(reference->referring) : nullptr;
}

bool is_address_taken(cgraph_node *node)
{
  if (launching_function(node))
    return false;
  if (!node->address_taken || !flag_instrument_function_entry_exit)
    return node->address_taken;
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_referring(i, reference); i++)
    if (!is_profiling_hook(reference->stmt))
      return true;
  return false;
}

/* Marks the functions that pass the test, and all that they may call. */
static void mark_with_callees(Map *marked, bool (*is_root)(cgraph_node *))
{
  auto_vec<cgraph_node *> reached;
  auto reach = [&](cgraph_node *node) {
    node = node->ultimate_alias_target();
    if (map_add(marked, node->decl))
      reached.safe_push(node);
  };
  cgraph_node *node;
  FOR_EACH_FUNCTION(node)
  if (is_root(node))
    reach(node);
  while (!reached.is_empty()) {
    node = reached.pop();
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
      reach(call->callee);
    ipa_ref *reference;
    for (unsigned i = 0; node->iterate_reference(i, reference); i++)
      if (cgraph_node *body = dyn_cast<cgraph_node *>(reference->referred); body && launching_function(body))
        reach(body);
  }
}

static bool is_callback(cgraph_node *node)
{
  return node->address_taken && !launching_function(node);
}

static bool is_entry_for_others(cgraph_node *node)
{
  return is_callback(node) || (TREE_PUBLIC(node->decl) && !is_named(node->decl, "main") && !is_primal(node->decl));
}

/* Variables. */

static void add_initial_pointer(Symbol *symbol, int64_t offset, tree value, int64_t addend)
{
  if (TREE_CODE(value) == ADDR_EXPR) {
    poly_int64 inner = 0;
    tree base = get_addr_base_and_unit_offset(TREE_OPERAND(value, 0), &inner);
    if (!base)
      base = get_base_address(TREE_OPERAND(value, 0));
    if (TREE_CODE(base) == COMPOUND_LITERAL_EXPR)
      base = COMPOUND_LITERAL_EXPR_DECL(base);
    addend += constant_lower_bound(inner);
    if (VAR_OR_FUNCTION_DECL_P(base) || TREE_CODE(base) == STRING_CST || TREE_CODE(base) == CONST_DECL) {
      Symbol *target = mention(base);
      target->is_in_initializer = true;
      list_push(&unit.module->arena, symbol->pointers, InitialPointer{offset, target, addend});
    } else if (EXPR_P(base)) {
      add_initial_pointer(symbol, offset, base, addend);
    }
  } else if (EXPR_P(value)) {
    tree_code code = TREE_CODE(value);
    bool adds = code == POINTER_PLUS_EXPR || code == PLUS_EXPR || code == MEM_REF;
    if (adds && TREE_CODE(TREE_OPERAND(value, 1)) == INTEGER_CST)
      addend += TREE_INT_CST_LOW(TREE_OPERAND(value, 1));
    for (int i = 0; i < TREE_OPERAND_LENGTH(value); i++)
      if (TREE_OPERAND(value, i))
        add_initial_pointer(symbol, offset, TREE_OPERAND(value, i), addend);
  }
}

static void scan_initializer(Symbol *symbol, int64_t offset, tree value)
{
  if (TREE_CODE(value) == COMPOUND_LITERAL_EXPR)
    value = DECL_INITIAL(COMPOUND_LITERAL_EXPR_DECL(value));
  if (TREE_CODE(value) != CONSTRUCTOR)
    return add_initial_pointer(symbol, offset, value, 0);
  for_each_run(value, [&](const InitialRun &run) {
    for (int64_t i = 0; i < run.count && !CONSTANT_CLASS_P(run.value); i++)
      scan_initializer(symbol, offset + run.offset + i * run.stride, run.value);
  });
}

static void describe_data(Symbol *symbol, tree object)
{
  symbol->shape = shape_of(TREE_TYPE(object));
  tree size = VAR_P(object) ? DECL_SIZE_UNIT(object) : TYPE_SIZE_UNIT(TREE_TYPE(object));
  if (size && tree_fits_shwi_p(size))
    symbol->size = tree_to_shwi(size);
  symbol->is_constant = !VAR_P(object) || (TREE_READONLY(object) && !TREE_THIS_VOLATILE(object));
  symbol->is_thread_local = VAR_P(object) && DECL_THREAD_LOCAL_P(object);
  symbol->is_defined = !VAR_P(object) || (!DECL_EXTERNAL(object) && (!DECL_WEAK(object) || DECL_COMDAT(object)));
  if (!DECL_P(object) || !DECL_INITIAL(object) || DECL_INITIAL(object) == error_mark_node)
    return;
  symbol->has_initializer = !initializer_zerop(DECL_INITIAL(object));
  scan_initializer(symbol, 0, DECL_INITIAL(object));
}

/* Both. */

/* The C library's input functions are in system headers too, but all of them are built in or return a count. */
static bool may_keep_arguments(gimple *statement)
{
  tree callee = statement && is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee && !has_body(callee) && !fndecl_built_in_p(callee) &&
         !(DECL_IN_SYSTEM_HEADER(callee) && INTEGRAL_TYPE_P(TREE_TYPE(TREE_TYPE(callee))));
}

namespace {
struct Referrers {
  hash_set<Function *> users, takers, writers;
};
} // namespace

static void note_references(Symbol *symbol, symtab_node *node, Referrers &seen)
{
  symbol->is_public |= TREE_PUBLIC(node->decl);
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_referring(i, reference); i++) {
    if (reference->use == IPA_REF_ALIAS) {
      note_references(symbol, reference->referring, seen);
    } else if (is_a<varpool_node *>(reference->referring)) {
      symbol->is_in_initializer = true;
    } else if (!is_profiling_hook(reference->stmt)) {
      symbol->is_handed_out |= reference->use == IPA_REF_ADDR && may_keep_arguments(reference->stmt);
      Function *user = mention(reference->referring->decl)->function;
      if (!seen.users.add(user))
        list_push(&unit.module->arena, symbol->users, user);
      if (reference->use == IPA_REF_ADDR && !seen.takers.add(user))
        list_push(&unit.module->arena, symbol->address_takers, user);
      if (reference->use != IPA_REF_LOAD && !seen.writers.add(user))
        list_push(&unit.module->arena, symbol->writers, user);
    }
  }
}

static void note_buffers(Symbol *symbol, symtab_node *writer)
{
  ipa_ref *reference;
  for (unsigned i = 0; writer && writer->iterate_reference(i, reference); i++) {
    tree decl = reference->referred->decl, type = TREE_TYPE(decl);
    if (reference->use == IPA_REF_ADDR && TREE_CODE(type) == ARRAY_TYPE && int_size_in_bytes(TREE_TYPE(type)) == 1 &&
        !TREE_READONLY(decl) && !DECL_EXTERNAL(decl))
      list_push(&unit.module->arena, symbol->buffers, mention(decl));
  }
}

static void describe(Symbol *symbol)
{
  tree object = tree_of(symbol->origin);
  if (symbol->function)
    describe_function(symbol->function, object);
  else
    describe_data(symbol, object);
  if (TREE_CODE(object) == STRING_CST)
    symbol->literal =
        arena_printf(&unit.module->arena, "%.*s", TREE_STRING_LENGTH(object), TREE_STRING_POINTER(object));
  symbol->is_public = VAR_OR_FUNCTION_DECL_P(object) && TREE_PUBLIC(object);
  if (symtab_node *node = node_of(object)) {
    Referrers seen;
    note_references(symbol, node, seen);
  }
  if (symbol->shape && symbol->shape->holds_pointer)
    for_each (writer, symbol->writers)
      note_buffers(symbol, node_of(tree_of(writer->symbol->origin)));
}

static Symbol *mention(tree object)
{
  object = resolve_alias(object);
  Symbol *symbol = (Symbol *)map_get(&unit.symbols, object);
  if (symbol)
    return symbol;
  symbol = TREE_CODE(object) == FUNCTION_DECL ? new_function(unit.module, user_name(object), object)->symbol
                                              : new_symbol(unit.module, user_name(object), object);
  map_put(&unit.symbols, object, symbol);
  list_push(&unit.module->arena, unit.undescribed, symbol);
  return symbol;
}

Symbol *symbol_for(tree object)
{
  Symbol *symbol = mention(object);
  while (unit.undescribed.count)
    describe(list_pop(unit.undescribed));
  return symbol;
}

Function *function_for(tree fndecl)
{
  return symbol_for(fndecl)->function;
}

PackedForm *packed_form_entry(const Function *function)
{
  return (PackedForm *)map_entry(&unit.packed_forms, function, sizeof(PackedForm));
}

tree errno_finder_for(const MathFunction *math)
{
  return math->flags & (MATH_IS_CHEAP | MATH_IS_OPERATOR) ? NULL_TREE : unit.errno_finder;
}

bool is_observable(const MathFunction *math)
{
  return errno_finder_for(math) || (unit.reads_signgam && (math->flags & MATH_SETS_GLOBAL));
}

void bridge_begin(Module *module)
{
  types_begin(module);
  unit = Unit();
  unit.module = module;
  unit.symbols.arena = unit.callbacks.arena = unit.run_for_others.arena = unit.packed_forms.arena = &module->arena;
  mark_with_callees(&unit.callbacks, is_callback);
  mark_with_callees(&unit.run_for_others, is_entry_for_others);
  symtab_node *node;
  FOR_EACH_SYMBOL(node)
  {
    if (is_named(node->decl, "__errno_location"))
      unit.errno_finder = node->decl;
    unit.reads_signgam |= is_named(node->decl, "signgam");
    module->handles_signals |= is_named(node->decl, "signal") || is_named(node->decl, "sigaction");
  }
}

void bridge_end()
{
  unit = Unit();
}
