/* What the refusals share. Each `check_` function returns whether it refused, and each `refuse` one returns true. */
#ifndef AUTODIFF_REFUSAL_H
#define AUTODIFF_REFUSAL_H

#include "analysis/shadows.h"
#include "host.h"

typedef struct Checker {
  const Shadows *shadows;
  const Activity *activity;
  const Program *program;
  Diagnostic refusal;
} Checker;

/* refusal.c */
void add_remark(Checker *checker, Location location, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* The error, and a note for each call on the way to the procedure. */
void begin_refusal(Checker *checker, const Procedure *procedure);
/* The text completes "cannot differentiate through ". */
bool refuse(Checker *checker, const Instr *instr, const char *format, ...) __attribute__((format(printf, 3, 4)));
const char *quoted(const Checker *checker, const char *name, const char *otherwise);
/* The user's name for what a pointer leads to, or null. */
const char *name_behind(const Checker *checker, const Value *pointer);

/* refuse_regions.c */
bool check_regions(Checker *checker);
bool refuse_region(Checker *checker, const Procedure *procedure, const Obstacle *region, const char *name);

/* refuse_foreign.c */
bool check_foreign(Checker *checker, const Instr *instr);
bool check_pointer_output(Checker *checker, const Instr *instr);
bool check_reallocation(Checker *checker, const Instr *call);
bool refuse_foreign(Checker *checker, const Instr *instr, const char *problem, const char *cure);
/* `is_passed`: the object is given to this very call. */
bool refuse_overwrite(Checker *checker, const Instr *instr, const Object *object, bool is_passed);
const char *foreign_cure(const Instr *instr);

/* refuse_derived.c */
bool check_derived_teams(Checker *checker);

/* refuse_loans.c */
bool check_loans(Checker *checker, const Instr *call);
bool check_listed_loans(Checker *checker, const Instr *call, unsigned operand);
/* Of a cell that a call is lent. `pointee` is what the pointer is declared to lead to, or null. */
bool has_varied_floats(const Checker *checker, const Instr *call, const Cell *cell, const Shape *pointee);

/* refuse_messages.c */
#define ONLY_PLAIN_MODES "only a plain tangent or adjoint passes between ranks; build this mode from calls of those"
bool check_other_mpi_call(Checker *checker, const Instr *instr); /* any instruction, with or without the model */
bool check_exchange(Checker *checker, const Instr *call);
bool check_mode(Checker *checker); /* refuses communication in anything but a plain first derivative */

/* refuse_exports.c */
bool check_exports(Checker *checker, const Instr *instr);

/* refuse_hidden.c */
bool check_hidden_work(Checker *checker, const Instr *call);

/* refuse_bits.c */
extern const char bits_cure[];
bool check_arithmetic(Checker *checker, const Instr *instr);
bool check_partial_store(Checker *checker, const Instr *store);

/* refuse_disguises.c */
bool check_disguises(Checker *checker);

/* refuse_memory.c */
bool refuse_unlisted(Checker *checker, const Instr *load, const Object *object, const Instr *store);
bool refuse_unknown_pointer(Checker *checker, const Instr *load);
bool check_access(Checker *checker, const Instr *access);
bool check_statics(Checker *checker);

#endif
