/* Undoing the primal's stores in the reverse sweep, so that it can repeat loads instead of keeping them. */
#ifndef AUTODIFF_UNDO_H
#define AUTODIFF_UNDO_H

#include "ad/sweep.h"

/* Elements of one type in one region, with the list of what must be put back there in the end. */
typedef struct Journal {
  const Instr *load; /* the one that is best served */
  const Region *records;
  Value *head; /* a slot of the reverse function, once the list is used */
} Journal;

/* What the reverse sweep does at the mirror of an instruction. All are forward values. */
typedef struct Undo {
  struct Undo *next;
  Journal *journal;
  const Instr *write;
  Value *address;
  Value *count; /* of elements to note for the end; or null, to put `old` back now */
  Value *old;   /* what a store overwrote, or the address of a copy of what a copy or a fill did */
} Undo;

/* undo.c. Chooses the writes to undo, and finds the loads that are then reloadable. */
void plan_undoing(Sweep *sweep);

/* redo.c. For the transposer: at the mirror of each instruction, and at the end of the reverse sweep. */
void build_undoing(const Sweep *sweep, Builder *builder, const Instr *instr);
void build_redoing(const Sweep *sweep, Builder *builder);

#endif
