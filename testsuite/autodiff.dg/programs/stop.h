/* For tests of a run-time stop. Unlike dg-shouldfail, this tells abort from a crash or a failed check. */
#ifndef STOP_H
#define STOP_H

#include <signal.h>
#include "check.h"

static void succeed(int number)
{
  _Exit(number != SIGABRT);
}

/* From here on an abort ends the program with status 0. */
static void expect_abort(void)
{
  signal(SIGABRT, succeed);
}

#endif
