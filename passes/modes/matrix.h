/* Modes that fill a matrix, by running a derivative in lanes several times. support/sweeps.h has the other side. */
#ifndef AUTODIFF_MATRIX_H
#define AUTODIFF_MATRIX_H

#include "ir/build.h"
#include "modes/modes.h"

/* As support/sweeps.h has them. */
enum { DIRECTIONS, GRADIENT, PRODUCTS };

/* What a driver runs. */
typedef struct Runs {
  bool is_second_order;
  unsigned lanes;
  Function *columns; /* the tangent, or the tangent of the adjoint; null if it was refused */
  Function *adjoint; /* or null */
} Runs;

/* The body of `request->named`, while it is made. */
typedef struct Driver {
  const Request *request;
  bool is_second_order;
  Type real;
  Builder builder;
  unsigned next; /* of the named function's parameters */
  Value *job;
  ValueList primals;
  Value *seed; /* or null */
} Driver;

/* `request->adjoint`, if it is not null, is given a body too where the rules allow. */
Runs derive_runs(const Request *request, Supplier *supplier, bool is_second_order);

/* Takes the primal's parameters, what follows each of them, and the seed, and opens a job for the arrays. */
Driver begin_driver(const Request *request, bool is_second_order, unsigned lanes);
/* Takes all the parameters that are left, and adds them to `list`. */
void take_rest(Driver *driver, ValueList *list);
/* The primal's arguments, with the shadows from `first` to `last` after each array. */
ValueList with_shadows(Driver *driver, int first, int last);

/* Calls the carried function of this name for the arrays' type. Null if it has no result. */
Value *call_for_type(Driver *driver, const char *name, unsigned count, Value *const *arguments);
#define CALL(driver, name, ...)                                                                                        \
  call_for_type(driver, name, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})

/* Gives `request->named` a body that runs what the carried function `step` asks for, until it asks for nothing. That
   takes the job, `format` if it is not null, and then all of the mode's parameters that follow the seed. */
void drive_matrix(const Request *request, Runs runs, const char *step, Value *format);

#endif
