/* The memory that a call with rules borrows: all that its arguments lead to.

   A user's rule is taken to give it back. A function of another unit may keep the pointers, as may one that returns a
   pointer, so what they borrow can be reached later by ways that this unit cannot see. */
#ifndef AUTODIFF_LOANS_H
#define AUTODIFF_LOANS_H

#include "analysis/pointsto.h"

typedef struct Loan {
  Target target;
  const Object *holder; /* of the pointer that leads there; null for the argument itself */
  bool is_writable;
  bool is_open; /* the callee may follow the pointers in it */
} Loan;

typedef LIST_OF(Loan) LoanList;

/* Null unless it is a direct call of a function that has rules, with the arguments that they expect. */
const Rules *rules_of(const Instr *instr);
bool is_imported_call(const Instr *instr);

/* Operands count from the callee, as the call has them. */
bool is_listed_operand(const Instr *call, unsigned operand);
LoanList loans_of(const PointsTo *points_to, const Instr *call, unsigned operand);
bool keeps_loan(const Instr *call, unsigned operand, Loan loan);
/* The whole of an object, and all that it leads to. */
LoanList loans_of_object(const PointsTo *points_to, Object *object);

/* Whether a parameter that is declared to point to this may be meant to lead to floats. */
bool may_lend_floats(const Shape *pointee);

/* Whether it is or leads to a pointer to a struct that reaches no floats. */
bool leads_to_plain_struct(Map *seen, const Shape *shape);

/* Whether memory of this shape may need a shadow. Another unit may know such a struct as part of one with floats. */
bool may_lead_to_floats(const Program *program, const Shape *shape);

/* Whether it is listed memory that may lead to floats which no cell stands for, as the program never reads them. */
bool may_hide_floats(const Program *program, const Object *object);

/* Whether an entry point's call may free or reallocate a block that another unit knows. */
bool may_free_shared_block(const PointsTo *points_to, const Instr *instr);

/* Whether it fills bytes that a struct holds or points to, where another unit may have kept floats. */
bool fills_shared_bytes(const PointsTo *points_to, const Instr *instr);

/* Whether it is listed memory that a callee with rules may have pointed to. */
bool may_be_borrowed(const Object *object);

#endif
