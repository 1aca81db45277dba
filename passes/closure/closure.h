/* The closure specializer, as the plugin sees it. It reads flat form, and says how to edit the user's functions.

   No signature changes. A nested function's address is that of its trampoline, which lies in its frame, so a direct
   call gets the static chain from the pointer itself, and pointers compare as they did. */
#ifndef AUTODIFF_CLOSURE_H
#define AUTODIFF_CLOSURE_H

#include "ir/ir.h"

typedef struct ClosureTraits {
  unsigned size;               /* in statements */
  bool is_visible;             /* it may be named other than by its users */
  uint64_t closure_parameters; /* a bit for each of the first 64 that points to a function, or to a struct with one */
  FunctionList users;          /* those that call it or take its address */
  bool can_clone;
  /* Each is null, or completes "because it ...". */
  const char *why_not_read, *why_not_specialized;
} ClosureTraits;

typedef struct ClosureHost {
  ClosureTraits (*describe)(Arena *arena, const Function *function);
  /* The nested function whose trampoline the call fills in or gives the address of, or null. */
  Function *(*trampoline_of)(const Instr *call);
  /* Whether the call passes pointers and aggregates just where the callee takes them. */
  bool (*agrees)(const Instr *call, const Function *callee);
  /* Null, or completes "because it ...". */
  const char *(*why_not_direct)(const Function *caller, const Instr *call, const Function *callee);
  /* The pointer at an offset in a constant: a symbol's address or zero. Null if it is neither, or is not known. */
  Value *(*read_constant)(const Symbol *constant, int64_t offset);
} ClosureHost;

typedef struct ClosureRequest {
  const ClosureHost *host;
  FunctionList roots;    /* where closures may start. Each function that mentions a trampoline is one. */
  uint64_t unit_size;    /* in statements */
  unsigned growth;       /* the percentage of that which clones may add */
  bool only_trampolines; /* change nothing that does not help to remove one */
  bool explains_misses;
} ClosureRequest;

typedef struct Version Version;

typedef struct DirectTarget {
  Function *function;
  bool is_closure;        /* the pointer is a trampoline's address */
  const Version *version; /* null for the general form */
} DirectTarget;

/* The call goes to one of the targets; those that are closures come last. With none, it cannot run. */
typedef struct CallEdit {
  Origin statement;
  LIST_OF(DirectTarget) targets;
} CallEdit;

/* A function's own body, or a clone of it. */
struct Version {
  Function *function;
  bool is_clone;
  LIST_OF(CallEdit) edits;
};

typedef struct ClosurePlan {
  LIST_OF(Version *) versions;
  FunctionList without_trampoline;
  /* Those of them that a call must tell apart. A number goes in the trampoline's place. */
  FunctionList tagged;
} ClosurePlan;

/* The host must lift with `keeps_statements` and `follows_pointers`. */
ClosurePlan plan_closures(Module *module, const ClosureRequest *request);

enum { MOST_HOPS = 3 };

/* Whether it is a function, or holds a pointer to one, or leads to one through at most `hops` more pointers. */
bool leads_to_function(Map *memory, const Shape *shape, unsigned hops);

#endif
