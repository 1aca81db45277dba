/* The shadows of statics that several units use. Only for a program that is_modular. */
#ifndef AUTODIFF_SHARING_H
#define AUTODIFF_SHARING_H

#include "linear/linearizer.h"

#include "../../support/sharing.h"

void begin_sharing(Linearizer *linearizer);
void end_sharing(Builder *builder, Value *context);
Value *shared_shadow(Linearizer *linearizer, const Object *object);
void set_flags(const Linearizer *linearizer, Builder *builder, unsigned flags, bool is_set);
Value *has_flags(const Linearizer *linearizer, Builder *builder, unsigned flags);
Value *hash_shared(const Linearizer *linearizer, Builder *builder);
/* For the copy of a call that may_free_shared_block, in a forward half. */
void spare_shared_block(Linearizer *linearizer, Instr *copy);
/* The shadow that was loaded for a pointer, or null if the user may have left anything there. */
Value *trusted_shadow(Linearizer *linearizer, Value *pointer, Value *packed);
/* Whether what was loaded as the shadow of a `char *` is one. */
Value *is_shadow_of_bytes(Linearizer *linearizer, Value *packed);
/* The shadow for an access, which is absent if it was loaded for a `char *` and may be anything. */
Shadow trusted_bytes(Linearizer *linearizer, Value *pointer);
/* The same for bytes of no type. In a shadow that the user copied from its primal, a pointer to text is still the text.
 */
Shadow shadow_of_bytes(Linearizer *linearizer, Value *pointer);
/* For a copy that copies_shared_bytes, before the copy itself. */
void linearize_byte_copy(Linearizer *linearizer, const Instr *copy);
/* For a load or store that accesses_shared_byte. */
void linearize_byte_access(Linearizer *linearizer, const Instr *access);
/* Just after the copy of an imported call, which may read a variable through `const void *`. */
void keep_lent_numbers(Linearizer *linearizer, const Instr *call, Instr *copy);
/* For an access with no shadow. */
void check_unshared(const Linearizer *linearizer, Builder *builder, Value *address, enum StaticUse use);

#endif
