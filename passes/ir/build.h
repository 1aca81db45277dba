/* Making instructions at a position. Nothing is folded here; simplify.c does that. */
#ifndef AUTODIFF_BUILD_H
#define AUTODIFF_BUILD_H

#include "ir/const.h"
#include "ir/ir.h"

typedef struct Builder {
  Module *module;
  Block *block;
  Instr *before; /* null to append */
  Location location;
  const CallSite *site;
} Builder;

/* These three take their location from `instr`, or from `outer`. */
Builder builder_before(Module *module, Instr *instr);
Builder builder_after(Module *module, Instr *instr);
/* At the end of `block`, but before its terminator if it has one. */
Builder builder_in(const Builder *outer, Block *block);

/* An instruction with no results yet. */
Instr *build_instr(Builder *builder, Op op, unsigned count, Value *const *operands);
#define build_op(builder, op, ...)                                                                                     \
  build_instr(builder, op, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})

/* The result has the first operand's type, or is a boolean for a comparison. */
Value *build_unary(Builder *builder, Op op, Value *operand);
Value *build_binary(Builder *builder, Op op, Value *left, Value *right);
Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false);
/* Returns `value` itself if it has that type. A conversion to bool is a comparison with zero. */
Value *build_convert(Builder *builder, Type type, Value *value);
Value *build_bitcast(Builder *builder, Type type, Value *value);
Value *build_offset(Builder *builder, Value *pointer, Value *bytes);
/* Returns `pointer` itself for zero bytes. */
Value *build_offset_by(Builder *builder, Value *pointer, int64_t bytes);
Value *build_i64(Builder *builder, int64_t number);

Value *build_slot(Builder *builder, int64_t size, unsigned alignment, const Shape *shape);
Value *build_scalar_slot(Builder *builder, Type type);
/* With a true guard and a zeroed Access. */
Value *build_load(Builder *builder, Type type, Value *address);
Instr *build_store(Builder *builder, Value *address, Value *value);
Instr *build_zero_fill(Builder *builder, Value *address, Value *bytes);

/* A direct call, with the callee's results. */
Instr *build_call(Builder *builder, Function *callee, unsigned count, Value *const *arguments);

/* Terminators of flat form, to blocks with no parameters. */
Instr *build_jump(Builder *builder, Block *target);
Instr *build_branch(Builder *builder, Value *condition, Block *if_true, Block *if_false);

/* These have no results yet, and each of their blocks holds only its `yield`. A `loop` yields false. */
Instr *build_if(Builder *builder, Value *condition);
Instr *build_loop(Builder *builder);
Instr *build_for(Builder *builder, Value *count);
/* Gives an `if` one more result. A value for an arm that does not yield is ignored. */
Value *add_if_result(Module *module, Instr *branch, Value *if_true, Value *if_false);

#endif
