/* Declare what generated code defines and names, and hand finished functions to GCC. */
#include "lower.h"

#include "asan.h"
#include "pass_manager.h"

Declarations::Declarations(Module *owner) : module(owner)
{
  by_symbol.arena = by_name.arena = &module->arena;
}

tree generated_type(TypeList parameters, TypeList results)
{
  auto_vec<tree> types;
  for_each (type, parameters)
    types.safe_push(tree_type(type));
  for (unsigned i = 1; i < results.count; i++)
    types.safe_push(ptr_type_node);
  return build_function_type_array(results.count ? tree_type(results.items[0]) : void_type_node, types.length(),
                                   types.address());
}

static void add_attribute(tree decl, const char *name, tree value = NULL_TREE)
{
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

/* Functions that are defined. */

/* The dots and the number keep it apart from the user's names and from other generated ones. */
static tree private_name(Arena *arena, const char *name)
{
  static unsigned count;
  char *text = arena_printf(arena, "%s.autodiff.%u", name, count++);
  for (char *at = text; *at; at++)
    if (!ISALNUM(*at) && *at != '.')
      *at = '_';
  return get_identifier(text);
}

static tree declare_helper(const Function *function)
{
  location_t location = function->model ? function->model->location : BUILTINS_LOCATION;
  tree decl = build_decl(location, FUNCTION_DECL, get_identifier(function->symbol->name),
                         generated_type(function->parameter_types, function->result_types));
  SET_DECL_ASSEMBLER_NAME(decl, private_name(&function->module->arena, function->symbol->name));
  /* Early debug information is finished, so it can have none. */
  DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = true;
  DECL_STATIC_CONSTRUCTOR(decl) = function->is_constructor;
  DECL_STATIC_DESTRUCTOR(decl) = function->is_destructor;
  /* The user's own constructors and destructors may call derivatives. */
  if (function->is_constructor)
    decl_init_priority_insert(decl, MAX_RESERVED_INIT_PRIORITY);
  if (function->is_destructor)
    decl_fini_priority_insert(decl, MAX_RESERVED_INIT_PRIORITY);
  DECL_DECLARED_INLINE_P(decl) = DECL_NO_INLINE_WARNING_P(decl) = function->is_inline;
  TREE_THIS_VOLATILE(decl) = function->never_returns;
  /* A caller that is certain to reach a `cold` function, as one with a large tape is, would be optimized for size. */
  if (function->is_cold && function->never_returns)
    add_attribute(decl, "cold");
  DECL_UNINLINABLE(decl) = function->is_cold || function->is_piece;
  if (DECL_UNINLINABLE(decl))
    add_attribute(decl, "noinline");
  return decl;
}

/* It has the linkage of the function that it stands for. */
static tree declare_entry_point(const Function *entry)
{
  tree primal = tree_of(entry->model->symbol->origin);
  tree decl = build_decl(entry->location, FUNCTION_DECL, get_identifier(entry->symbol->name),
                         generated_type(entry->parameter_types, entry->result_types));
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
  DECL_VISIBILITY(decl) = entry->body ? DECL_VISIBILITY(primal) : VISIBILITY_DEFAULT;
  if (entry->body ? DECL_WEAK(primal) : entry->symbol->is_weak)
    declare_weak(decl);
  return decl;
}

static void declare_parameters(const Function *function, tree decl)
{
  tree *link = &DECL_ARGUMENTS(decl);
  unsigned index = 0;
  for (tree list = TYPE_ARG_TYPES(TREE_TYPE(decl)); list && list != void_list_node; list = TREE_CHAIN(list), index++) {
    tree type = TREE_VALUE(list);
    if (!function->symbol->origin && POINTER_TYPE_P(type) && index < 64 && (function->restrict_parameters >> index & 1))
      type = build_qualified_type(type, TYPE_QUAL_RESTRICT);
    *link = build_decl(DECL_SOURCE_LOCATION(decl), PARM_DECL, NULL_TREE, type);
    DECL_ARG_TYPE(*link) = type;
    DECL_ARTIFICIAL(*link) = DECL_IGNORED_P(*link) = true;
    link = &DECL_CHAIN(*link);
  }
}

tree model_declaration(const Function *function)
{
  const Function *model = function->model;
  while (model && !model->symbol->origin && model != model->model)
    model = model->model;
  return model && model->symbol->origin ? tree_of(model->symbol->origin) : NULL_TREE;
}

static void inherit_options(const Function *function, tree decl)
{
  if (tree model = model_declaration(function)) {
    DECL_FUNCTION_SPECIFIC_TARGET(decl) = DECL_FUNCTION_SPECIFIC_TARGET(model);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(model);
  }
}

using Switch = int gcc_options::*;

/* Once our own passes have shared, hoisted and vectorized, these find little for the time that they take. Loop
   distribution would even undo our work: it runs a recurrence twice to store it apart, and calls memset for a
   remainder. */
constexpr Switch repeated_work[] = {&gcc_options::x_flag_tree_loop_distribution,
                                    &gcc_options::x_flag_tree_loop_distribute_patterns,
                                    &gcc_options::x_flag_tree_pre,
                                    &gcc_options::x_flag_tree_partial_pre,
                                    &gcc_options::x_flag_code_hoisting,
                                    &gcc_options::x_flag_tree_tail_merge,
                                    &gcc_options::x_flag_predictive_commoning,
                                    &gcc_options::x_flag_split_paths,
                                    &gcc_options::x_flag_tree_bit_ccp,
                                    &gcc_options::x_flag_store_merging,
                                    &gcc_options::x_flag_optimize_strlen,
                                    &gcc_options::x_flag_isolate_erroneous_paths_dereference,
                                    &gcc_options::x_flag_ipa_modref,
                                    &gcc_options::x_flag_gcse,
                                    &gcc_options::x_flag_gcse_after_reload,
                                    &gcc_options::x_flag_rerun_cse_after_loop,
                                    &gcc_options::x_flag_cse_follow_jumps,
                                    &gcc_options::x_flag_crossjumping,
                                    &gcc_options::x_flag_dse,
                                    &gcc_options::x_flag_ree,
                                    &gcc_options::x_flag_peephole2,
                                    &gcc_options::x_flag_cprop_registers,
                                    &gcc_options::x_flag_ipa_ra,
                                    &gcc_options::x_flag_shrink_wrap,
                                    &gcc_options::x_flag_schedule_insns_after_reload};

/* What code that seldom runs does without, as well. Constants and copies are still propagated: the checks in whatever
   GCC inlines, such as those of _FORTIFY_SOURCE, are errors unless they fold away. */
constexpr Switch polishing[] = {&gcc_options::x_flag_expensive_optimizations,
                                &gcc_options::x_flag_tree_dse,
                                &gcc_options::x_flag_tree_pta,
                                &gcc_options::x_flag_tree_vrp,
                                &gcc_options::x_flag_tree_fre,
                                &gcc_options::x_flag_tree_sra,
                                &gcc_options::x_flag_ipa_cp,
                                &gcc_options::x_flag_ipa_sra,
                                &gcc_options::x_flag_thread_jumps,
                                &gcc_options::x_flag_forward_propagate,
                                &gcc_options::x_flag_if_conversion,
                                &gcc_options::x_flag_if_conversion2,
                                &gcc_options::x_flag_move_loop_invariants,
                                &gcc_options::x_flag_schedule_insns,
                                &gcc_options::x_flag_reorder_blocks,
                                &gcc_options::x_flag_reorder_blocks_and_partition,
                                &gcc_options::x_flag_compare_elim_after_reload,
                                &gcc_options::x_flag_combine_stack_adjustments,
                                &gcc_options::x_flag_split_wide_types,
                                &gcc_options::x_flag_lra_remat,
                                &gcc_options::x_flag_caller_saves};

/* Much as -Og would, but every option that affects results stays. */
static void optimize_lightly(gcc_options &light)
{
  light.x_optimize = light.x_optimize_debug = 1;
  light.x_flag_ira_region = IRA_REGION_ONE;
  for (Switch each : polishing)
    light.*each = false;
  light.x_flag_tree_forwprop = folds_builtins_in_forwprop;
}

/* A step that is run again must take the same branches, so no copy of it may be rounded in its own way. */
static void round_as_written(gcc_options &options)
{
  options.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
  options.x_flag_unsafe_math_optimizations = options.x_flag_associative_math = options.x_flag_reciprocal_math = false;
}

static bool has_remainder(const Function *function)
{
  for_each_nested (instr, function->body)
    if (instr->is_remainder)
      return true;
  return false;
}

/* A check at compile time may need all the optimizations that the primal had, if it is to fold away. */
static bool has_static_check(const Function *function)
{
  for_each_nested (instr, function->body) {
    const Symbol *callee = instr->op == OP_CALL ? operand_of(instr, 0)->symbol : nullptr;
    if (callee && callee->function && callee->origin)
      for (const char *name : {"error", "warning", "always_inline"})
        if (lookup_attribute(name, DECL_ATTRIBUTES(tree_of(callee->origin))) && !callee->function->is_library)
          return true;
  }
  return false;
}

/* A `switch` and a selector are chains of tests by now, which is what some releases miscompile. */
static void adjust_options(const Function *function, tree decl)
{
  bool is_done = (function->is_light || has_remainder(function)) && !has_static_check(function);
  if (!is_done && !miscompiles_bit_tests && !function->is_repeated)
    return;
  gcc_options adjusted = global_options, given = global_options_set;
  if (tree node = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl))
    cl_optimization_restore(&adjusted, &given, TREE_OPTIMIZATION(node));
  adjusted.x_flag_tree_reassoc &= !miscompiles_bit_tests;
  if (function->is_repeated)
    round_as_written(adjusted);
  adjusted.x_flag_tree_slp_vectorize &= !miscompiles_straight_vectors;
  if (is_done)
    for (Switch each : repeated_work)
      adjusted.*each = false;
  if (is_done && function->is_light && adjusted.x_optimize && !adjusted.x_optimize_size)
    optimize_lightly(adjusted);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = build_optimization_node(&adjusted, &given);
}

/* GCC has done this for the user's functions by now. Without it the link would choose the options, and might run a
   pass for which this unit wrote no summary. */
static void record_options_for_link(tree decl)
{
  if (!DECL_FUNCTION_SPECIFIC_TARGET(decl))
    DECL_FUNCTION_SPECIFIC_TARGET(decl) = target_option_default_node;
  if (!DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl))
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = optimization_default_node;
}

/* GCC's limits would keep a short derivative out of the loop that calls it. With more calls, the copies would cost too
   much code and compile time. */
static bool is_called_once_in_loop(tree decl)
{
  const cgraph_node *node = cgraph_node::get(decl);
  const cgraph_edge *call = node ? node->callers : nullptr;
  const basic_block_def *block = call && !call->next_caller && call->call_stmt ? gimple_bb(call->call_stmt) : nullptr;
  return block && block->loop_father && loop_depth(block->loop_father) > 0;
}

static void prepare_definition(const Function *function, tree decl)
{
  DECL_EXTERNAL(decl) = false;
  TREE_STATIC(decl) = TREE_USED(decl) = TREE_NO_WARNING(decl) = true;
  if (!DECL_ARGUMENTS(decl))
    declare_parameters(function, decl);
  for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter)) {
    DECL_CONTEXT(parameter) = decl;
    TREE_USED(parameter) = true;
  }
  if (!DECL_RESULT(decl)) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(decl)));
    DECL_RESULT(decl) = build_decl(DECL_SOURCE_LOCATION(decl), RESULT_DECL, NULL_TREE, type);
    DECL_ARTIFICIAL(DECL_RESULT(decl)) = DECL_IGNORED_P(DECL_RESULT(decl)) = true;
  }
  DECL_CONTEXT(DECL_RESULT(decl)) = decl;
  DECL_INITIAL(decl) = make_node(BLOCK);
  BLOCK_SUPERCONTEXT(DECL_INITIAL(decl)) = decl;
  TREE_USED(DECL_INITIAL(decl)) = true;
  inherit_options(function, decl);
  adjust_options(function, decl);
  if (function->is_inline && function->is_derivative && !flag_no_inline && is_called_once_in_loop(decl))
    DECL_DISREGARD_INLINE_LIMITS(decl) = true;
  if (flag_generate_lto)
    record_options_for_link(decl);
  /* Generated code offsets null shadows without reading them, and computes some values ahead of their guards. */
  add_attribute(decl, "no_sanitize",
                build_int_cst(unsigned_type_node, SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT));
}

void Declarations::define(Function *function)
{
  if (map_get(&by_symbol, function->symbol))
    return;
  bool is_public = function->is_entry_point && function->model->symbol->origin;
  tree decl = function->symbol->origin ? tree_of(function->symbol->origin)
              : is_public              ? declare_entry_point(function)
                                       : declare_helper(function);
  prepare_definition(function, decl);
  map_put(&by_symbol, function->symbol, decl);
  list_push(&module->arena, to_define, function);
}

void add_to_unit(tree decl)
{
  cgraph_node *node = cgraph_node::get_create(decl);
  bool was_forced = node->force_output;
  cgraph_node::add_new_function(decl, false);
  node->force_output = was_forced || DECL_PRESERVE_P(decl);
}

/* Unless a loop owns a clique, GCC takes it to hold within one iteration only. */
static void extend_regions_over_loops()
{
  if (cfun->last_clique >= REGION_CLIQUE)
    for (unsigned i = 0; i < number_of_loops(cfun); i++)
      if (class loop *loop = get_loop(cfun, i))
        loop->owned_clique = REGION_CLIQUE;
}

/* Left alone, GCC would also optimize a new function at once, before its callees are ready to be inlined; that is an
   error if one is `always_inline`. Once in SSA form it waits for its turn among the user's functions. */
void enter_ssa(tree decl)
{
  opt_pass *builder = g->get_passes()->all_small_ipa_passes;
  while (strcmp(builder->name, "build_ssa_passes") != 0)
    builder = builder->next;

  opt_pass *outer_pass = current_pass;
  FILE *outer_file = dump_file;
  const char *outer_name = dump_file_name;
  dump_flags_t outer_flags = dump_flags;
  set_dump_file(nullptr);
  dump_file_name = nullptr;

  cgraph_node::get(decl)->analyze();
  push_cfun(DECL_STRUCT_FUNCTION(decl));
  gimple_register_cfg_hooks();
  execute_pass_list(cfun, builder->sub);
  extend_regions_over_loops();
  pop_cfun();

  current_pass = outer_pass;
  set_dump_file(outer_file);
  dump_file_name = outer_name;
  dump_flags = outer_flags;
}

/* Things that are only named. */

static tree find_builtin(tree name)
{
  tree prefixed = get_identifier((std::string("__builtin_") + IDENTIFIER_POINTER(name)).c_str());
  for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; code++) {
    tree decl = builtin_decl_explicit((built_in_function)code);
    if (decl && (DECL_NAME(decl) == name || DECL_NAME(decl) == prefixed))
      return decl;
  }
  return NULL_TREE;
}

/* The unit's own declaration, since link-time optimization warns of a second one with another type. */
static tree find_declared(tree name)
{
  symtab_node *node = symtab_node::get_for_asmname(name);
  bool is_usable = node && is_a<cgraph_node *>(node) && TREE_PUBLIC(node->decl) && DECL_IN_SYSTEM_HEADER(node->decl);
  return is_usable ? node->decl : NULL_TREE;
}

tree Declarations::library_function(const char *name, tree type)
{
  tree identifier = get_identifier(name), decl = (tree)map_get(&by_name, identifier);
  if (!decl && !(decl = find_builtin(identifier)) && !(decl = find_declared(identifier))) {
    decl = build_fn_decl(name, type);
    DECL_SOURCE_LOCATION(decl) = BUILTINS_LOCATION;
    DECL_VISIBILITY_SPECIFIED(decl) = true;
  }
  map_put(&by_name, identifier, decl);
  return decl;
}

/* Every unit defines it, and the linker keeps one for each program or shared library, or the loader one. */
static tree declare_shared_variable(const Symbol *symbol)
{
  tree name = get_identifier(symbol->name);
  if (varpool_node *known = varpool_node::get_for_asmname(name))
    return known->decl;
  tree type = build_array_type_nelts(unsigned_char_type_node, MAX(symbol->size, 1));
  tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, name, type);
  SET_DECL_ALIGN(decl, 16 * BITS_PER_UNIT);
  DECL_USER_ALIGN(decl) = TREE_STATIC(decl) = TREE_PUBLIC(decl) = TREE_USED(decl) = TREE_ADDRESSABLE(decl) = true;
  DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_COMDAT(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
  DECL_VISIBILITY(decl) = symbol->is_public ? VISIBILITY_DEFAULT : VISIBILITY_HIDDEN;
  DECL_INITIAL(decl) = build_constructor(type, nullptr);
  make_decl_one_only(decl, DECL_ASSEMBLER_NAME(decl));
  varpool_node::add(decl);
  return decl;
}

static tree declare(Declarations &declarations, const Symbol *symbol)
{
  Function *function = symbol->function;
  if (symbol->origin)
    return tree_of(symbol->origin);
  if (!function)
    return declare_shared_variable(symbol);
  if (!function->body && function->is_entry_point)
    return declare_entry_point(function);
  if (!function->body)
    return declarations.library_function(symbol->name,
                                         generated_type(function->parameter_types, function->result_types));
  declarations.define(function);
  return (tree)map_get(&declarations.by_symbol, symbol);
}

tree Declarations::address_of(const Symbol *symbol)
{
  if (symbol->text)
    return build_string_literal(strlen(symbol->text) + 1, symbol->text);
  tree object = (tree)map_get(&by_symbol, symbol);
  if (!object) {
    object = declare(*this, symbol);
    map_put(&by_symbol, symbol, object);
  }
  if (VAR_P(object))
    TREE_ADDRESSABLE(object) = true;
  return build_fold_addr_expr(object);
}
