#ifndef AUTODIFF_STAGE_H
#define AUTODIFF_STAGE_H

#include "ir/ir.h"

/* Dumps and verifies a function after a stage, as far as the host asks. */
void finish_stage(const Function *function, const char *stage);

#endif
