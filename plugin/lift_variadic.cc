/* Lift variable arguments as plain memory, for the System V x86-64 ABI. Elsewhere `va_start` stays an obstacle.

   A variadic function has a packed form, which takes them in a block behind one more
   parameter. Its `va_start` makes a list whose registers are used up, so that the block serves as the stack. That is a
   true `va_list`, which unchanged code can read, and `va_arg` is lifted in full, so it can read any other. */
#include "lift.h"

namespace {

/* The fields of a `va_list`. */
enum { NEXT_INTEGER = 0, NEXT_FLOAT = 4, STACK = 8, SAVED_REGISTERS = 16, LIST_SIZE = 24 };
enum { WORD = 8 };

/* Where one class of registers is saved. */
struct Bank {
  int field, step, end;
};

const Bank banks[] = {{NEXT_INTEGER, 8, 48}, {NEXT_FLOAT, 16, 176}};

struct Layout {
  unsigned words = 0;
  bool is_on_stack = false; /* always */
  bool is_float[2] = {true, true};
};

tree list_record()
{
  tree record = strip_array_types(va_list_type_node);
  tree first = TREE_CODE(record) == RECORD_TYPE ? TYPE_FIELDS(record) : NULL_TREE;
  bool is_known = first && id_equal(DECL_NAME(first), "gp_offset") && int_size_in_bytes(record) == LIST_SIZE;
  return is_known ? record : NULL_TREE;
}

/* Other calling conventions have other lists. */
bool points_to_list(tree pointer)
{
  tree type = TREE_TYPE(pointer);
  if (!list_record() || !POINTER_TYPE_P(type))
    return false;
  type = TREE_TYPE(type);
  return TYPE_MAIN_VARIANT(strip_array_types(type)) == TYPE_MAIN_VARIANT(list_record());
}

/* Classifies the words that a part of a small argument lies in. Fails where the ABI's rule is not the plain one. */
bool classify(Layout &layout, tree type, int64_t offset)
{
  int64_t size = int_size_in_bytes(type);
  if (size <= 0 || VECTOR_TYPE_P(type) || offset % MAX(TYPE_ALIGN_UNIT(type), 1u))
    return false;
  if (RECORD_OR_UNION_TYPE_P(type)) {
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (DECL_BIT_FIELD_TYPE(field) || !classify(layout, TREE_TYPE(field), offset + int_byte_position(field)))
        return false;
    return true;
  }
  if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE) {
    for (int64_t at = 0; at < size; at += int_size_in_bytes(TREE_TYPE(type)))
      if (!classify(layout, TREE_TYPE(type), offset + at))
        return false;
    return true;
  }
  if (!is_modelled(type) || size > WORD || offset % size)
    return false;
  layout.is_float[offset / WORD] &= SCALAR_FLOAT_TYPE_P(type);
  return true;
}

bool is_overaligned(tree type)
{
  return TYPE_ALIGN_UNIT(TYPE_MAIN_VARIANT(type)) > WORD;
}

bool find_layout(Layout &layout, tree type)
{
  int64_t size = int_size_in_bytes(type);
  if (size <= 0 || TYPE_ALIGN_UNIT(TYPE_MAIN_VARIANT(type)) > 2 * WORD)
    return false;
  layout.words = CEIL(size, WORD);
  layout.is_on_stack = layout.words > 2 || TYPE_MODE(type) == TYPE_MODE(long_double_type_node);
  return layout.is_on_stack || (!is_overaligned(type) && classify(layout, type, 0));
}

/* An integer is read with either sign, so all have one type in the block. */
Type stored_type(tree type)
{
  return INTEGRAL_TYPE_P(type) && int_size_in_bytes(type) <= WORD ? TY_I64 : scalar_of(type);
}

Value *load_field(Lifter &lifter, Value *list, int field, Type type)
{
  return build_load(&lifter.builder, type, build_offset_by(&lifter.builder, list, field));
}

void store_field(Lifter &lifter, Value *list, int field, Value *value)
{
  build_store(&lifter.builder, build_offset_by(&lifter.builder, list, field), value);
}

Value *round_up_to_pair(Lifter &lifter, Value *address)
{
  Value *word = lifter.number(TY_I64, WORD);
  Value *index = lifter.binary(OP_SHR, lifter.convert(TY_I64, address), lifter.number(TY_I32, exact_log2(WORD)));
  Value *is_odd = lifter.binary(OP_AND, index, lifter.number(TY_I64, 1));
  return build_offset(&lifter.builder, address, lifter.binary(OP_MUL, is_odd, word));
}

/* Advances the list, and gives the address of each word, or of the whole if it is always on the stack. */
Parts take_argument(Lifter &lifter, Value *list, tree type, const Layout &layout)
{
  Builder *builder = &lifter.builder;
  Value *stack = load_field(lifter, list, STACK, TY_PTR);
  if (is_overaligned(type))
    stack = round_up_to_pair(lifter, stack);
  Value *after = build_offset_by(builder, stack, int64_t(layout.words) * WORD);
  if (layout.is_on_stack) {
    store_field(lifter, list, STACK, after);
    return lifter.parts_from({stack});
  }

  Value *saved = load_field(lifter, list, SAVED_REGISTERS, TY_PTR), *fits = const_bool(lifter.module, true);
  Value *first[2] = {}, *next[2] = {};
  Parts words = lifter.new_parts(layout.words);
  for (unsigned i = 0; i < layout.words; i++) {
    bool bank = layout.is_float[i];
    if (!first[bank])
      first[bank] = next[bank] = load_field(lifter, list, banks[bank].field, TY_I32);
    words[i] = build_offset(builder, saved, lifter.convert(TY_I64, next[bank]));
    fits = lifter.binary(OP_AND, fits, lifter.binary(OP_LT, next[bank], lifter.number(TY_I32, banks[bank].end)));
    next[bank] = lifter.binary(OP_ADD, next[bank], lifter.number(TY_I32, banks[bank].step));
  }
  for (unsigned bank = 0; bank < 2; bank++)
    if (first[bank])
      store_field(lifter, list, banks[bank].field, build_select(builder, fits, next[bank], first[bank]));
  store_field(lifter, list, STACK, build_select(builder, fits, stack, after));
  for (unsigned i = 0; i < layout.words; i++)
    words[i] = build_select(builder, fits, words[i], build_offset_by(builder, stack, int64_t(i) * WORD));
  return words;
}

/* The address of the argument in one piece. */
Value *gather_words(Lifter &lifter, Parts words, tree type)
{
  if (words.count == 1)
    return words[0];
  Value *whole = lifter.new_slot(type);
  for (int64_t at = 0, size = int_size_in_bytes(type); at < size; at += WORD)
    lifter.emit(OP_COPY, {build_offset_by(&lifter.builder, whole, at), words[at / WORD],
                          lifter.number(TY_I64, MIN(size - at, WORD))});
  return whole;
}

bool calls_va_arg(cgraph_node *node)
{
  basic_block block;
  FOR_EACH_BB_FN(block, DECL_STRUCT_FUNCTION(node->decl))
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (gimple_call_internal_p(gsi_stmt(at), IFN_VA_ARG))
      return true;
  return false;
}

bool may_read_arguments(tree decl)
{
  hash_set<cgraph_node *> seen;
  auto_vec<cgraph_node *> pending;
  pending.safe_push(cgraph_node::get(decl));
  while (!pending.is_empty()) {
    cgraph_node *node = pending.pop()->ultimate_alias_target();
    if (seen.add(node) || !function_for(node->decl)->can_lift)
      continue;
    if (calls_va_arg(node))
      return true;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
      if (!stdarg_p(TREE_TYPE(call->callee->decl)))
        pending.safe_push(call->callee);
  }
  return false;
}

bool starts_list(tree decl)
{
  for (cgraph_edge *call = cgraph_node::get(decl)->callees; call; call = call->next_callee)
    if (fndecl_built_in_p(call->callee->decl, BUILT_IN_VA_START))
      return true;
  return false;
}

/* Such a function is better left as it is: the passes know a wrapper of `vfprintf` when they see one. */
bool looks_like_logger(tree decl)
{
  tree result = TREE_TYPE(TREE_TYPE(decl));
  return (VOID_TYPE_P(result) || INTEGRAL_TYPE_P(result)) && starts_list(decl) && !may_read_arguments(decl);
}

Function *new_packed_form(const Function *original)
{
  Module *module = original->module;
  Function *packed = new_function(module, arena_printf(&module->arena, "%s(...)", original->symbol->name), nullptr);
  for_each (type, original->parameter_types)
    list_push(&module->arena, packed->parameter_types, type);
  list_push(&module->arena, packed->parameter_types, TY_PTR);
  packed->result_types = original->result_types;
  packed->location = original->location;
  packed->model = original;
  packed->can_lift = true;
  return packed;
}

/* A packed form has no original to fall back on, so a trial makes sure that it has no obstacle. */
Function *find_packed_form(const Function *original)
{
  tree decl = tree_of(original->symbol->origin);
  if (!list_record() || lookup_attribute("ms_abi", TYPE_ATTRIBUTES(TREE_TYPE(decl))) || !original->can_lift ||
      original->has_no_derivative || original->never_returns || looks_like_logger(decl))
    return nullptr;
  Function *packed = new_packed_form(original), trial = *packed;
  push_cfun(DECL_STRUCT_FUNCTION(decl));
  Lifter lifter(&trial);
  lifter.is_trial = true;
  lifter.lift_body();
  pop_cfun();
  return trial.obstacle ? nullptr : packed;
}

} // namespace

Function *Lifter::packed_form_of(const Function *callee)
{
  if (is_trial || module->host->keeps_statements || !callee->is_variadic)
    return nullptr;
  PackedForm *form = packed_form_entry(callee);
  if (!form->is_decided)
    *form = {true, find_packed_form(callee)};
  return form->function;
}

/* Null if an argument is one that this file cannot place. */
Value *Lifter::pack_arguments(gcall *call, unsigned first)
{
  auto_vec<int64_t> offsets;
  int64_t size = 0;
  for (unsigned i = first; i < gimple_call_num_args(call); i++) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    Layout layout;
    if (!find_layout(layout, type))
      return nullptr;
    offsets.safe_push(is_overaligned(type) ? ROUND_UP(size, 2 * WORD) : size);
    size = offsets.last() + int64_t(layout.words) * WORD;
  }
  Builder entry = builder_in(&builder, function->body);
  Value *block = build_slot(&entry, MAX(size, WORD), 2 * WORD, nullptr);
  for (unsigned i = 0; i < offsets.length(); i++) {
    tree argument = gimple_call_arg(call, first + i), type = TREE_TYPE(argument);
    Value *place = build_offset_by(&builder, block, offsets[i]);
    if (is_passed_by_address(type)) {
      copy_object(place, address_of(argument), type);
      continue;
    }
    /* Programs end a list of pointers with an integer zero. */
    Instr *store = build_store(&builder, place, convert(stored_type(type), value_of(argument)));
    store->access.is_exact = POINTER_TYPE_P(type) || !integer_zerop(argument);
  }
  return block;
}

bool Lifter::lift_va_arg(gcall *call)
{
  tree target = gimple_call_lhs(call), type = TREE_TYPE(TREE_TYPE(gimple_call_arg(call, 1)));
  Layout layout;
  if (!points_to_list(gimple_call_arg(call, 2)) || !find_layout(layout, type))
    return false;
  Parts words = take_argument(*this, value_of(gimple_call_arg(call, 0)), type, layout);
  if (!target)
    return true;
  Value *address = gather_words(*this, words, type);
  if (AGGREGATE_TYPE_P(type)) {
    copy_object(address_of(target), address, type);
  } else if (is_passed_by_address(type)) {
    assign(target, load_parts(address, type, Access()));
  } else {
    Value *value = build_load(&builder, stored_type(type), address);
    value->definition->access.is_exact = true;
    assign(target, parts_from({convert(scalar_of(type), value)}));
  }
  return true;
}

bool Lifter::lift_list_call(gcall *call)
{
  tree decl = gimple_call_fndecl(call);
  if (!decl || !fndecl_built_in_p(decl, BUILT_IN_NORMAL) || !gimple_call_num_args(call))
    return false;
  built_in_function code = DECL_FUNCTION_CODE(decl);
  if ((code != BUILT_IN_VA_START && code != BUILT_IN_VA_COPY && code != BUILT_IN_VA_END) ||
      module->host->follows_pointers)
    return false;
  if (code == BUILT_IN_VA_START && !packed_arguments)
    obstruct("'va_start'", "pass the values in an array");
  if (!points_to_list(gimple_call_arg(call, 0)) || (code == BUILT_IN_VA_START && !packed_arguments))
    return false;
  Value *list = value_of(gimple_call_arg(call, 0));
  if (code == BUILT_IN_VA_COPY)
    copy_object(list, value_of(gimple_call_arg(call, 1)), list_record());
  if (code == BUILT_IN_VA_START) {
    for (const Bank &bank : banks)
      store_field(*this, list, bank.field, number(TY_I32, bank.end));
    store_field(*this, list, STACK, packed_arguments);
    store_field(*this, list, SAVED_REGISTERS, number(TY_PTR, 0));
  }
  return true;
}
