/* What the warnings share. */
#ifndef AUTODIFF_WARN_REPORT_H
#define AUTODIFF_WARN_REPORT_H

#include "analysis/activity.h"
#include "host.h"

typedef struct Finding {
  Warning warning;
  const Instr *instr;
  const char *text;
  const char *in_callee; /* the note at `instr`, if that is not in the differentiable function itself */
  Remark note;           /* none if its text is null */
} Finding;

/* Whether an output has a slope in something that is loaded from the cell. */
bool has_useful_load(const Cell *cell);

void report_finding(const Program *program, Finding finding);

void warn_of_zero_derivatives(const Activity *activity);
void warn_of_stale_statics(const Activity *activity);

static inline const char *primal_name(const Program *program)
{
  return program->procedures.items[0]->original->symbol->name;
}

#endif
