/* The bodies of the entry points that runtime/entry_points.h declares. */
#ifndef AUTODIFF_EXPORT_H
#define AUTODIFF_EXPORT_H

#include "linear/linearizer.h"
#include "runtime/entry_points.h"
#include "sweep/sweep.h"

/* Gives an entry point its linearized body, and returns its context. */
Value *linearize_entry_point(Derivation *derivation, Export *offer, Function *entry);
/* Around the sweep of a forward half, which leaves the reverse one in `entries`. */
void begin_halves(const Rules *entries);
void finish_halves(const Rules *entries, const Sweep *sweep);

#endif
