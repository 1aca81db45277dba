/* The state of lowering, shared by the lower*.cc files. */
#ifndef AUTODIFF_LOWER_H
#define AUTODIFF_LOWER_H

#include "symbols.h"

/* Clique 1 is what GCC itself gives to `restrict` parameters. */
enum { REGION_CLIQUE = 2 };

/* lower_declare.cc: what GCC calls the IR's symbols. */
struct Declarations {
  explicit Declarations(Module *owner);

  Module *module;
  Map by_symbol = {}; /* Symbol -> tree */
  Map by_name = {};   /* identifier -> a function of the C library */
  FunctionList to_define = {};

  /* Declares the function and queues its body, once. */
  void define(Function *function);
  tree address_of(const Symbol *symbol);
  /* GCC's builtin if there is one, and otherwise a declaration with this type. */
  tree library_function(const char *name, tree type);
};

/* The type of a generated function. Results after the first are stored through extra last parameters. */
tree generated_type(TypeList parameters, TypeList results);

/* The user's function whose options a generated one gets, or null. */
tree model_declaration(const Function *function);

/* Enters a function that now has its body in the call graph. */
void add_to_unit(tree decl);
/* Takes it to the stage where the user's functions are. */
void enter_ssa(tree decl);

/* Every value is a variable of the function; GCC's own pass builds the SSA form. */
struct Lowerer {
  Lowerer(Declarations &all, Function *lowered);
  ~Lowerer();

  Declarations &declarations;
  Function *function;
  Arena scratch = {};
  Map variables = {};        /* Value -> its variable, or its slot's */
  Map hidden_addresses = {}; /* of slots */
  Map labels = {};           /* Block -> label */
  gimple_seq body = nullptr;
  tree locals = NULL_TREE;
  location_t location;
  tree aggregate_result = NULL_TREE;
  auto_vec<tree> result_pointers;

  /* lower.cc: variables and control flow. */
  void lower_body(tree decl);
  void emit(gimple *statement);
  tree new_variable(tree type);
  tree address_of_local(tree variable);
  tree variable_for(const Value *value);
  tree operand(const Value *value);
  tree compute(tree type, tree_code code, tree first, tree second = NULL_TREE, tree third = NULL_TREE);
  tree conceal(tree pointer); /* the same address, of which GCC knows nothing */
  tree copy_of(tree source);
  tree convert(tree type, tree value);
  void set(const Value *result, tree value);
  /* The same value, which the vectorizer will not take for a link in a chain of additions. */
  tree end_chain(tree sum);
  tree new_label();
  void place(tree label);
  /* Skips to the label that it returns unless the condition holds. */
  tree skip_unless(tree condition);

  /* lower_instr.cc */
  void lower_instr(const Instr *instr);
  tree memory_at(tree address, tree type, const Access &access);
  tree bytes_at(tree address, tree type);

  /* lower_vector.cc */
  void lower_vector_loop(const Instr *loop);

  /* lower_call.cc */
  tree call_builtin(built_in_function code, tree first = NULL_TREE, tree second = NULL_TREE, tree third = NULL_TREE);
  void lower_call(const Instr *instr);
  void lower_math(const Instr *instr);
  void lower_opaque(const Instr *instr);
};

tree_code code_for(Op op, Type type);

/* Whether a type from one of the user's functions can be that of an object of this size in another. */
bool is_reusable_aggregate(const Shape *shape, int64_t size);

#endif
