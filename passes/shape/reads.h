#ifndef AUTODIFF_READS_H
#define AUTODIFF_READS_H

#include "ir/ir.h"

/* Has `scanf`, its kin and `fread` put their floats in new variables, and stores those that they did read. */
void stage_reads(Function *function);

#endif
