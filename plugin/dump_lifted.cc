/* `dump=lifted`: all that an interpreter needs to run the differentiable functions, before any pass has changed them.

   A variable's text gives only the pointers in its initializer, so one more function stores the numbers. */
#include "bridge.h"
#include "declare.h"
#include "initializers.h"
#include "named.h"
#include "report.h"
#include "symbols.h"

static void store_bytes(Builder *builder, Value *address, tree constant)
{
  std::vector<unsigned char> bytes(MAX(int_size_in_bytes(TREE_TYPE(constant)), 0));
  int size = native_encode_expr(constant, bytes.data(), int(bytes.size()));
  for (int i = 0; i < size; i++)
    if (bytes[i])
      build_store(builder, build_offset_by(builder, address, i), const_int(builder->module, TY_U8, bytes[i]));
}

static void store_initializer(Builder *builder, Value *address, tree value)
{
  if (CONSTANT_CLASS_P(value))
    store_bytes(builder, address, value);
  else if (TREE_CODE(value) == CONSTRUCTOR)
    for_each_run(value, [&](const InitialRun &run) {
      for (int64_t i = 0; i < run.count && !run.is_bit_field; i++)
        store_initializer(builder, build_offset_by(builder, address, run.offset + i * run.stride), run.value);
    });
}

static Function *make_initializer(Module *module)
{
  Function *function = new_function(module, "initial data", nullptr);
  function->body = new_block(module, nullptr);
  list_push(&module->arena, function->blocks, function->body);
  Builder builder = {module, function->body, nullptr, 0, nullptr};
  for_each (symbol, module->symbols) {
    tree object = symbol->function ? NULL_TREE : tree_of(symbol->origin);
    if (tree value = object && DECL_P(object) ? DECL_INITIAL(object) : object)
      store_initializer(&builder, symbol->address, value);
  }
  build_instr(&builder, OP_RETURN, 0, nullptr);
  return function;
}

/* The passes change bodies in place, so these are lifted into a module of their own. */
void dump_lifted(const Host *host)
{
  Module module = {};
  module.host = host;
  bridge_begin(&module);
  for (const Differentiable &function : differentiables)
    function_for(function.primal);
  for (const Named &named : named_derivatives)
    function_for(named.primal);
  FunctionList functions = {};
  for_each (symbol, module.symbols)
    if (symbol->function && symbol->function->can_lift) {
      lift_function(symbol->function);
      list_push(&module.arena, functions, symbol->function);
    }
  list_push(&module.arena, functions, make_initializer(&module));
  print_functions(dump_stream(), functions);
  fflush(dump_stream());
  bridge_end();
  release_module(&module);
}
