/* What the instructions that form an address say about it. */
#ifndef AUTODIFF_ADDRESS_H
#define AUTODIFF_ADDRESS_H

#include "ir/ir.h"

typedef struct Address {
  Value *base;
  int64_t offset;
} Address;

/* Looks through constant offsets. */
Address split_address(Value *pointer);

/* Looks through all offsets. */
Value *root_of(const Value *pointer);

/* The bytes that a load, store, copy or fill touches, or UNKNOWN_SIZE. */
int64_t access_size(const Instr *access);

/* The type that a load or a store moves. */
Type access_type(const Instr *access);

#endif
