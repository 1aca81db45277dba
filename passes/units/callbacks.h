/* Calls through pointers whose targets no unit can know.

   A unit that takes a function's address makes entry points for it, and enters them in a table under that address. An
   entry point that calls through a pointer looks them up. Since function pointers are cast freely, these entry points
   go by the IR's types alone: every float has a tangent, and every pointer a nullable shadow. */
#ifndef AUTODIFF_CALLBACKS_H
#define AUTODIFF_CALLBACKS_H

#include "analysis/program.h"
#include "ir/build.h"
#include "runtime/entry_points.h"

/* callbacks.c. `kind` and `shape` are as in Passing; the shape of a result is null unless it is passed by address. */
ParameterRole callback_role(Type type, PassingKind kind, const Shape *shape);
ResultRole callback_result(TypeList types, const Shape *shape);
/* Of the first `count` parameters and the result. It is the same for the two sides of a call that is sound. */
Value *callback_signature(const Function *function, const Rules *rules, unsigned count);
Value *callback_table(Module *module);

typedef LIST_OF(const Export *) ExportList;

/* A constructor that enters these offers in the table, or a destructor that takes them out. */
Function *make_registration(Module *module, ExportList offers, bool is_destructor);

/* dispatch.c */
bool has_indirect_calls(const Program *program);
/* Makes each a call of an imported function, which takes the pointer last; or only those that may need it unseen. */
void dispatch_indirect_calls(Program *program, bool takes_all);
bool is_dispatched(const Instr *call);
/* For such a call, and its pointer: whether the table lacks that, and the message to stop with. */
Value *is_callback_missing(Builder *builder, const Instr *call, Value *pointer);
Value *explain_missing_callback(Builder *builder, const Instr *call, Value *pointer, Value *otherwise);

#endif
