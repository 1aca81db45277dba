/* The parts of irtool. */
#ifndef AUTODIFF_DRIVER_H
#define AUTODIFF_DRIVER_H

#include "ir/ir.h"

#include <stdio.h>

/* Writes the message and a newline to standard error, and exits with a failure. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes the functions as GNU C, so that tests can run them. */
void emit_c(FILE *out, const Module *module, FunctionList functions);

/* Mistakes of a pass that text cannot express, made on the first instruction. */
void damage_unlink(Function *function);
void damage_remove(Function *function);
void damage_replace(Function *function);
void damage_share_result(Function *function);
void damage_mark_constant(Function *function);
void damage_disown(Function *function);
void damage_drop_target(Function *function);
void damage_signature(Function *function);

#endif
