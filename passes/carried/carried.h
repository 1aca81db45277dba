/* Code that the plugin carries: support/ and rules/, written in C and lifted to the IR's text when the plugin is built.

   A file of it enters a module when one of its functions is first asked for, and only what is then called reaches the
   user's object. Its functions are like the user's own, but that they have no origin and no locations. */
#ifndef AUTODIFF_CARRIED_H
#define AUTODIFF_CARRIED_H

#include "ir/build.h"

/* Says what a name means that a carried file declares and does not define. */
typedef struct Binding {
  const char *name;
  Function *function;
} Binding;

bool is_carried_name(const char *name);

/* The public function of this name, or null if no carried file defines one. */
Function *carried_function(Module *module, const char *name);

/* The same, with bindings that take effect if this brings the file in. A name that is not bound means a carried
   function, or else the unit's public one, or else whatever the linker finds. Two prefixes reach a library's own
   function, never its stand-in. With `original_` it may write its arguments and call an error handler; with `inert_`
   it is taken to touch no memory. */
Function *carried_function_with(Module *module, const char *name, const Binding *bindings, unsigned count);

/* Calls a carried function, with each argument converted to its parameter's type. Null if it has no result. */
Value *build_carried_call(Builder *builder, const char *name, unsigned count, Value *const *arguments);
#define call_carried(builder, name, ...)                                                                               \
  build_carried_call(builder, name, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})

/* The same with the arguments as they are. Nothing is said of what it writes. */
Instr *build_support_call(Builder *builder, const char *name, unsigned count, Value *const *arguments);
#define call_support(builder, name, ...)                                                                               \
  build_support_call(builder, name, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})

/* Whether a call of one can be made a call of the other, by converting integers. */
bool differs_only_in_integers(const Function *one, const Function *other);
/* Makes it so. The call must be in a block. */
void redirect_call(Instr *call, Function *callee);

/* Readies a carried function to be lowered, whether or not a derivative has needed it in shape. */
void finish_carried(Function *function);

#endif
