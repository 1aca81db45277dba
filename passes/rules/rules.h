/* The user's rules, as the rest of the passes meet them. */
#ifndef AUTODIFF_RULES_H
#define AUTODIFF_RULES_H

#include "host.h"
#include "linear/linearizer.h"
#include "rules/methods.h"
#include "shape/indirect.h"

/* bodies.c */
/* Where the primal has rules of its own, makes its copy a call of it. */
void defer_to_own_rules(Program *program);
/* Whether some function's rules leave this mode to its body. */
bool needs_bodies(const Program *program, bool is_adjoint);
/* Turns such calls into plain ones, after which the program serves no other mode. */
void use_bodies(Program *program, Supplier *supplier, bool is_adjoint);

/* check.c. Returns whether the rules suffice for the derivation, whose plan of keeping it sets. If not, `refusal` has
   the reason. */
bool check_rules(Derivation *derivation, Diagnostic *refusal);

/* site.c */
void linearize_ruled_call(Linearizer *linearizer, const Instr *call);

#endif
