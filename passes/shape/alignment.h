/* Addresses that are aligned as integers, and cast back. */
#ifndef AUTODIFF_ALIGNMENT_H
#define AUTODIFF_ALIGNMENT_H

#include "ir/ir.h"

/* The pointer into whose object an integer still points, or null if that is not known. */
Value *underlying_pointer(Value *integer);

#endif
