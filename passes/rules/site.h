/* One call of a function with the user's rules, while it is linearized: what the methods share. */
#ifndef AUTODIFF_RULES_SITE_H
#define AUTODIFF_RULES_SITE_H

#include "linear/linearizer.h"
#include "rules/methods.h"
#include "rules/wrapper.h"

/* The arrays of values go by the callee's parameters, or by `inputs` or `outputs`. */
typedef struct Site {
  Linearizer *linearizer;
  Arena *arena;
  const Instr *call;
  Function *callee;
  const Rules *rules;
  const Writes *writes;
  PartList inputs, outputs;
  Value **primals;
  Value **shadows;  /* packed, of the listed pointers */
  Value **tangents; /* of the inputs; null for a constant */
} Site;

/* The same arguments inside a wrapper. A companion is what follows a listed parameter in a rule. */
typedef struct Arguments {
  Value **primals, **companions;
} Arguments;

Wrapper begin_site_wrapper(const Site *site, const char *suffix);

/* With the companions of the listed pointers only. */
Arguments pass_arguments(const Site *site, Wrapper *wrapper);
/* Gives the listed values the companions that a tangent rule takes, from one value for each input. */
void set_directions(const Site *site, Builder *builder, Arguments arguments, Value *const *directions);
/* The same for the other rules: memory that holds those values. */
void set_accumulators(const Site *site, Builder *builder, Arguments arguments, Value *const *starts);

/* `more` follows the function's own parameters and their companions. */
Instr *call_rule(const Site *site, Builder *builder, Function *rule, Arguments arguments, ValueList more);
Instr *call_plainly(const Site *site, Builder *builder, Value *const *primals);

/* Zeroed memory of the result's type. */
Value *build_result_slot(const Site *site, Builder *builder);
Value *load_part(Builder *builder, Value *whole, Part part);
void store_part(Builder *builder, Value *whole, Part part, Value *value);

/* Binds the call's own result, if it has one, to the first of `results`. Returns what follows. */
Value *const *bind_primal_result(const Site *site, Value *const *results);
/* Gives the result its tangents, or its shadows: one for each output. */
void bind_outputs(const Site *site, Value *const *companions);

/* tangents.c */
void linearize_by_tangent_rule(const Site *site);
void linearize_by_partials(const Site *site);

/* pullbacks.c */
void linearize_by_pullback(const Site *site);

#endif
