/* What the two parts of the activity solver share. */
#ifndef AUTODIFF_ACTIVITY_SOLVER_H
#define AUTODIFF_ACTIVITY_SOLVER_H

#include "analysis/activity.h"

/* activity.c */
void vary(Activity *activity, const Value *value, Variation variation);
void vary_cell(Activity *activity, Cell *cell, const Instr *writer, Variation variation);
Variation read_cells(const Activity *activity, const Instr *instr, unsigned operand);
void write_cells(Activity *activity, const Instr *instr, unsigned operand, Variation variation);
void leak(Activity *activity, Leak *to, const Instr *through);
bool is_exposed_varied(const Activity *activity, const Instr *reader);

/* activity_foreign.c */
void vary_foreign(Activity *activity, const Instr *instr);

#endif
