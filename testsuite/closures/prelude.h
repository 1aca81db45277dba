/* What random closure programs share with harness.c, which is also their other unit. */
#ifndef CLOSURES_PRELUDE_H
#define CLOSURES_PRELUDE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned Word;

/* The three forms of closure. */

typedef Word (*Bare)(Word);

typedef struct Pair {
  Word (*call)(void *, Word);
  void *context;
} Pair;

typedef struct Header {
  int references;
  Word (*call)(struct Header *, Word);
  void (*drop)(struct Header *);
} Header, *Counted;

typedef struct Program {
  unsigned long seed;
  Word (*run)(Word);
} Program;

extern const Program programs[]; /* ends with a null `run` */

extern Word zero;
extern int live_objects;
extern jmp_buf *handler;

/* Adds to the trace. */
void note(Word value);
/* Notes an entry to a function. Returns whether it may run its body, which bounds all recursion. */
int enter(Word name, Word value, Word entries);

void *outside_address(void *address);
Word outside_call(Bare closure, Word argument);

#endif
