/* The derivatives' prototypes, as C text. */
#ifndef AUTODIFF_HEADER_H
#define AUTODIFF_HEADER_H

#include "declare.h"

/* With the user's typedefs, and no semicolon. */
std::string spell_prototype(const Differentiable &function, Mode mode);
void write_header(const char *path);

#endif
