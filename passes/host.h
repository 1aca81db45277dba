/* What the passes ask of the compiler that runs them, or of the test driver. */
#ifndef AUTODIFF_HOST_H
#define AUTODIFF_HOST_H

#include "ir/ir.h"

#include <stdio.h>

/* The calls that stand for `#pragma autodiff checkpoint`; see checkpoint/marks.c. */
#define CHECKPOINT_MARKER "autodiff.checkpoint"

/* The libraries that `model=` loads rules for. */
enum { CBLAS = 1 << 0, LAPACKE = 1 << 1, GSL = 1 << 2, SUNDIALS = 1 << 3, MPI = 1 << 4 };

typedef enum Warning {
  WARN_DERIVATIVE_ZERO,
  WARN_DERIVATIVE_STALE,
  WARN_OWNERSHIP_LEAK,
  WARN_OWNERSHIP_OVER_RELEASE,
  WARN_OWNERSHIP_USE_AFTER_RELEASE,
  WARN_OWNERSHIP_CONTRACT,
  WARN_COUNT
} Warning;

typedef enum Optimization {
#define OPTIMIZATION(name, text) OPTIMIZE_##name,
#include "optimizations.def"
#undef OPTIMIZATION
  OPTIMIZATION_COUNT
} Optimization;

typedef struct Remark {
  Location location;
  const char *text; /* plain text, not a format */
} Remark;

/* The first remark is the error or the warning, and the rest are its notes. */
typedef struct Diagnostic {
  bool is_warning;
  Warning warning; /* the host adds its tag, and drops it under `no-warn` */
  LIST_OF(Remark) remarks;
  const char *to_list; /* of a refusal: the parameter whose listing would cure it, or null */
} Diagnostic;

typedef struct SourcePoint {
  const char *file;
  int line, column;
} SourcePoint;

struct Host {
  /* Gives a function with `can_lift` and no body its flat body, and its obstacle if it has one. */
  void (*lift)(Function *function);
  /* The public function of this name that the unit declares or defines, or null. */
  Function *(*find_function)(const char *name);
  SourcePoint (*locate)(Location location);
  void (*report)(const Diagnostic *diagnostic);
  /* For -fopt-info-missed or -fopt-info-optimized; null if nobody listens. Passes call it through remark.h. */
  void (*remark)(bool is_missed, Remark remark);
  /* The size of the vectors that a generated function should use, or zero. */
  unsigned (*vector_bytes)(const Function *function);

  FILE *activity_dump, *tape_dump; /* for the user, or null */
  FILE *ir_dump;                   /* the IR after each stage, or null */
  bool verify;                     /* after each stage */
  bool has_openmp;                 /* the unit is compiled for libgomp */
  bool keeps_statements;           /* lifting gives each instruction an origin, and leaves variadic calls alone */
  bool follows_pointers;    /* lifting keeps every edge and every bound, and makes nothing that could be lowered */
  int64_t tape_cache_bytes; /* how much released tape is kept for later calls */
  unsigned libraries;       /* a bit for each whose rules are loaded */
  bool is_disabled[OPTIMIZATION_COUNT];
};

static inline bool has_library(const Module *module, unsigned libraries)
{
  return module->host && (module->host->libraries & libraries);
}

#endif
