/* Undoing the primal's stores in the reverse sweep, so that it can repeat loads instead of keeping them. */
#ifndef AUTODIFF_UNDO_H
#define AUTODIFF_UNDO_H

#include "sweep/sweep.h"

typedef struct Undo Undo;

/* Elements of one type in one region, with the records of what must be put back there in the end. */
typedef struct Journal {
  const Instr *load; /* the one that is best served */
  const Region *records;
  LIST_OF(const Undo *) lists;
  Value *number; /* a slot of the reverse function: which list has the latest record */
} Journal;

/* What the reverse sweep does at the mirror of an instruction: it puts an old value back, or else makes a record. */
struct Undo {
  Undo *next;
  Journal *journal;
  const Instr *write;
  Value *address;
  Value *old;   /* what a store overwrote, or the address of a copy of what a copy or a fill did */
  Value *guard; /* of a record: whether there is anything to note */
  Value *count; /* of its elements, or null for one */
  Value *head;  /* a slot of the reverse function: the latest record */
};

/* undo.c. Chooses the writes to undo, and finds the loads that are then reloadable. */
void plan_undoing(Sweep *sweep);

/* redo.c. For the transposer: at the mirror of each instruction, and at the end of the reverse sweep. */
void build_undoing(const Sweep *sweep, Builder *builder, const Instr *instr);
void build_redoing(const Sweep *sweep, Builder *builder);

#endif
