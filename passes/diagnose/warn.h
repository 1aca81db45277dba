/* Warnings for derivatives that are true of the code, but probably not of what it stands for. */
#ifndef AUTODIFF_WARN_H
#define AUTODIFF_WARN_H

#include "analysis/shadows.h"

void warn_if_unintended(const Shadows *shadows);

#endif
