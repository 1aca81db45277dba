/* Making the two sweeps of a linearized function. */
#ifndef AUTODIFF_REVERSE_H
#define AUTODIFF_REVERSE_H

#include "sweep/sweep.h"

/* reverse.c. Runs the passes below, and those of sweep/, checkpoint/ and loops/ that prepare for them. */
void reverse_sweep(Sweep *sweep);

/* transpose.c. Gives the reverse function a body that uses forward values freely, and takes the linear instructions
   out of the forward one. */
void transpose(Sweep *sweep);

/* tape.c. Stores the kept values, and gives each use of a forward value its own way to get it. */
void lay_tape(Sweep *sweep);

#endif
