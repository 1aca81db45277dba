/* Chooses the functions whose ownership is checked, and prints the findings with their paths. */
#include "ownership.h"

#include "contracts.h"
#include "declare.h"
#include "options.h"
#include "pin.h"
#include "report.h"
#include "symbols.h"

namespace {

Pins pins;
std::set<tree> methods;                /* functions that a table of a model's holds */
std::set<std::string> library_folders; /* those whose headers declare what a model describes */
bool is_wanted, has_findings;

/* Whose function it is. */

std::string file_of(tree decl)
{
  const char *file = LOCATION_FILE(outside_macros(DECL_SOURCE_LOCATION(decl)));
  return file ? file : "";
}

std::string folder_of(const std::string &file)
{
  return file.substr(0, file.rfind('/') + 1);
}

/* Keeping what is used as well would change the order in which GCC finds and outputs it. */
bool is_unused(tree decl)
{
  bool is_output = TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl);
  bool is_named = TREE_USED(decl) && !lookup_attribute("unused", DECL_ATTRIBUTES(decl));
  return !is_output && !is_named && file_of(decl) == main_input_filename;
}

/* pkg-config gives `-I`, so a library's headers are seldom system headers. */
bool is_users(tree function)
{
  if (DECL_ARTIFICIAL(function) || in_system_header_at(outside_macros(DECL_SOURCE_LOCATION(function))))
    return false;
  std::string folder = folder_of(file_of(function));
  return folder == folder_of(main_input_filename) || !library_folders.count(folder);
}

/* Methods. */

void note_method(tree value)
{
  STRIP_NOPS(value);
  if (TREE_CODE(value) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(value, 0)) == FUNCTION_DECL &&
      methods.insert(TREE_OPERAND(value, 0)).second)
    keep_tree(TREE_OPERAND(value, 0));
}

void find_methods_in(tree value, bool is_in_table)
{
  if (TREE_CODE(value) != CONSTRUCTOR) {
    if (is_in_table)
      note_method(value);
    return;
  }
  is_in_table |= modelled_facts(TREE_TYPE(value)).has_methods;
  tree element;
  unsigned i;
  FOR_EACH_CONSTRUCTOR_VALUE(CONSTRUCTOR_ELTS(value), i, element)
  find_methods_in(element, is_in_table);
}

void find_assigned_methods(function *body)
{
  basic_block block;
  FOR_EACH_BB_FN(block, body)
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    gimple *statement = gsi_stmt(at);
    tree target = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (target && TREE_CODE(target) == COMPONENT_REF && TREE_CODE(gimple_assign_rhs1(statement)) == ADDR_EXPR &&
        modelled_facts(TREE_TYPE(TREE_OPERAND(target, 0))).has_methods)
      note_method(gimple_assign_rhs1(statement));
  }
}

void give_method_contract(Function *function, tree decl)
{
  const Shape *result = pointee_of(TREE_TYPE(TREE_TYPE(decl)));
  Contract *contract = arena_new(&function->module->arena, Contract);
  contract->result = result && result->is_refcounted ? RESULT_OWNED : RESULT_UNKNOWN;
  function->contract = contract;
}

/* The host. */

void lift_for_checking(Function *function)
{
  lift_function(function);
  function->location = outside_macros(function->location);
  for_each (block, function->blocks)
    for_each_instr (instr, block)
      instr->location = outside_macros(instr->location);
}

FunctionTraits describe_function(Arena *arena, const Function *function)
{
  tree decl = tree_of(function->symbol->origin), result = TREE_TYPE(TREE_TYPE(decl));
  const struct function *body = function->can_lift ? DECL_STRUCT_FUNCTION(decl) : nullptr;
  FunctionTraits traits = {};
  traits.pointees = declared_pointees(arena, decl, TREE_TYPE(decl));
  traits.result = pointee_of(result);
  traits.has_result_address = is_passed_by_address(result);
  if (!body)
    return traits;
  traits.end = outside_macros(body->function_end_locus);
  traits.is_inline = DECL_DECLARED_INLINE_P(decl);
  traits.is_modelled = is_modelled_function(decl);
  traits.is_called = cgraph_node::get(decl)->callers;
  traits.can_jump = body->calls_setjmp || body->has_nonlocal_label;
  traits.is_users = only_contracts ? only_contracts->count(decl) : is_users(decl);
  traits.is_inferable = !TREE_PUBLIC(decl) && !function->contract && !only_contracts;
  return traits;
}

void report(const Function *function, const Diagnostic *diagnostic)
{
  has_findings = true;
  if (options.is_silenced[diagnostic->warning])
    return;
  tree decl = tree_of(function->symbol->origin), outer = std::exchange(current_function_decl, decl);
  const Remark *remarks = diagnostic->remarks.items;
  EventPath path;
  for (unsigned i = 1; i < diagnostic->remarks.count; i++)
    path.events.add_event(remarks[i].location, decl, 0, "%s", remarks[i].text);
  rich_location location(line_table, remarks[0].location);
  location.set_path(&path.events);
  if (options.ownership == Ownership::error)
    error_at(&location, "%s [%s]", remarks[0].text, warning_tag(diagnostic->warning));
  else
    warning_at(&location, 0, "%s [%s]", remarks[0].text, warning_tag(diagnostic->warning));
  current_function_decl = outer;
}

void report_missed(const Function *function, const char *reason)
{
  if (dump_enabled_p())
    dump_printf_loc(MSG_MISSED_OPTIMIZATION, dump_user_location_t::from_location_t(function->location),
                    "ownership is not fully checked in '%s': %s\n", function->symbol->name, reason);
}

std::vector<tree> defined_functions()
{
  std::vector<tree> functions;
  for (cgraph_node *node = symtab->first_defined_function(); node; node = symtab->next_defined_function(node))
    if (node->has_gimple_body_p() && DECL_STRUCT_FUNCTION(node->decl) && DECL_STRUCT_FUNCTION(node->decl)->cfg &&
        is_users(node->decl))
      functions.push_back(node->decl);
  std::sort(functions.begin(), functions.end(), [](tree left, tree right) {
    return DECL_STRUCT_FUNCTION(left)->funcdef_no < DECL_STRUCT_FUNCTION(right)->funcdef_no;
  });
  return functions;
}

void lift_generated(Function *function)
{
  lift_for_checking(function);
  follow_context(function);
}

/* Only a warning, since the checker cannot always tell which values of a nested body's selectors go together. */
void report_own_fault(const Function *function, const Diagnostic *diagnostic)
{
  if (warning_at(function->location, 0, "libautodiff may have generated faulty code in %qs: %s", function->symbol->name,
                 diagnostic->remarks.items[0].text))
    for (unsigned i = 1; i < diagnostic->remarks.count; i++)
      inform(diagnostic->remarks.items[i].location, "%s", diagnostic->remarks.items[i].text);
}

void check_functions(const std::vector<tree> &decls, decltype(OwnershipHost::report) report_finding)
{
  Host host = {};
  host.lift = only_contracts ? lift_generated : lift_for_checking;
  host.locate = locate_source;
  host.ir_dump = dump_file;
  host.keeps_statements = true;
  OwnershipHost ownership = {};
  add_traits(&ownership);
  ownership.describe_function = describe_function;
  ownership.report = report_finding;
  ownership.report_missed = report_missed;
  Module module = {};
  module.host = &host;
  bridge_begin(&module);

  FunctionList functions = {};
  for (tree decl : decls) {
    list_push(&module.arena, functions, function_for(decl));
    if (methods.count(decl) && !list_last(functions)->contract)
      give_method_contract(list_last(functions), decl);
  }
  check_ownership(&module, &ownership, functions);

  bridge_end();
  release_module(&module);
}

bool verifies_own_code()
{
  return flag_checking && global_options_set.x_flag_checking && !inhibit_warnings;
}

void check_unit()
{
  std::vector<tree> decls = defined_functions();
  for (tree decl : decls)
    if (has_models())
      find_assigned_methods(DECL_STRUCT_FUNCTION(decl));
  check_functions(decls, report);
}

const pass_data ownership_pass_data = {SIMPLE_IPA_PASS, "ownership", OPTGROUP_IPA, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};

struct OwnershipPass final : simple_ipa_opt_pass {
  OwnershipPass() : simple_ipa_opt_pass(ownership_pass_data, g)
  {
  }

  bool gate(function *) override
  {
    return is_wanted && !seen_error();
  }

  unsigned execute(function *) override
  {
    pins.undo();
    check_unit();
    return TODO_remove_functions;
  }
};

} // namespace

void prepare_ownership()
{
  is_wanted = options.ownership != Ownership::off && has_refcounted_types() && POINTER_SIZE == 64;
  if (!is_wanted)
    return;
  for (cgraph_node *node = symtab->first_defined_function(); node; node = symtab->next_defined_function(node)) {
    if (has_definition(node->decl) && is_unused(node->decl))
      pins.keep(node->decl);
    if (is_modelled_function(node->decl))
      library_folders.insert(folder_of(file_of(node->decl)));
  }
  pins.keep_inline_definitions();
  for (varpool_node *node = symtab->first_variable(); node; node = symtab->next_variable(node)) {
    tree initial = DECL_INITIAL(node->decl);
    if (!initial || initial == error_mark_node)
      continue;
    find_methods_in(initial, false);
    /* It may be a table of functions. */
    if (node->definition && !DECL_EXTERNAL(node->decl) && is_unused(node->decl))
      pins.keep(node->decl);
  }
}

opt_pass *make_ownership_pass()
{
  return new OwnershipPass;
}

void check_specialized_ownership()
{
  if (is_wanted && !has_findings && verifies_own_code())
    check_functions(defined_functions(), report_own_fault);
}

void check_generated_ownership(const std::vector<Lowered> &lowered)
{
  if (lowered.empty() || !verifies_own_code())
    return;
  std::map<tree, const Contract *> contracts;
  std::vector<tree> decls;
  for (const Lowered &each : lowered) {
    contracts[each.decl] = contract_of_generated(each.function);
    if (each.function->model)
      decls.push_back(each.decl);
  }
  only_contracts = &contracts;
  check_functions(decls, report_own_fault);
  only_contracts = nullptr;
}
