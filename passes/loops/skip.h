/* Leaving out reverse iterations that would add nothing. transpose.c and tape.c call these. */
#ifndef AUTODIFF_SKIP_H
#define AUTODIFF_SKIP_H

#include "sweep/sweep.h"

typedef struct Skip {
  Value *has_work; /* whether the reverse loop need run at all */
  Value *winner;   /* if only one iteration need, one more than its index; otherwise null */
  Map conditions;  /* the values that some have in that iteration */
} Skip;

/* `adjoints` are those of the loop's linear results. The builder is where the reverse loop will be. */
Skip plan_skip(const Sweep *sweep, Builder *builder, Instr *loop, ValueList adjoints);
/* Makes the finished reverse loop start at the winner, if there is one. */
void apply_skip(Sweep *sweep, const Skip *skip, Instr *reverse);
/* Once the tape is laid, makes each such loop run its last index alone. */
void visit_winners(const Sweep *sweep);

#endif
