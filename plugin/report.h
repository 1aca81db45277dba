/* The passes' diagnostics and locations, as GCC prints them. */
#ifndef AUTODIFF_REPORT_H
#define AUTODIFF_REPORT_H

#include "gcc.h"

/* Host::locate and Host::report. */
SourcePoint locate_source(Location location);
void report_diagnostic(const Diagnostic *diagnostic);

/* Standard output, unless the assembly goes there. */
FILE *dump_stream();

#endif
