/* The IR: functions of blocks of instructions on scalar SSA values. ops.def has each operation's contract.

   A body is flat (blocks that jump, as lifted) or nested (`if`, `loop` and `for` own their blocks). Values keep no
   lists of uses, and analyses keep their facts in side tables. */
#ifndef AUTODIFF_IR_H
#define AUTODIFF_IR_H

#include "ir/arena.h"
#include "ir/map.h"
#include "ir/roles.h"
#include "ir/type.h"

typedef struct Block Block;
typedef struct Constant Constant;
typedef struct ConstantPool ConstantPool;
typedef struct Function Function;
typedef struct Host Host;
typedef struct Instr Instr;
typedef struct KnownFunction KnownFunction;
typedef struct MathFunction MathFunction;
typedef struct Module Module;
typedef struct Symbol Symbol;
typedef struct Value Value;

typedef LIST_OF(Block *) BlockList;
typedef LIST_OF(Function *) FunctionList;
typedef LIST_OF(Instr *) InstrList;
typedef LIST_OF(Symbol *) SymbolList;
typedef LIST_OF(Type) TypeList;
typedef LIST_OF(Value *) ValueList;

/* A place in the source, which the host can describe. Zero is nowhere. */
typedef uint64_t Location;

/* The chain of calls that an instruction was inlined through, innermost first. */
typedef struct CallSite {
  const struct CallSite *caller;
  const char *callee;
  Location location;
  bool is_into_library; /* the callee is defined in a system header */
} CallSite;

typedef enum Op {
#define OP(name, text, operands, results, properties) OP_##name,
#include "ir/ops.def"
#undef OP
  OP_COUNT
} Op;

enum OpProperty {
  IS_PURE = 1 << 0, /* the results depend on the operands alone */
  IS_COMMUTATIVE = 1 << 1,
  IS_COMPARISON = 1 << 2,
  IS_ACCESS = 1 << 3, /* it has an Access */
  HAS_EFFECT = 1 << 4,
  OWNS_BLOCKS = 1 << 5,
  IS_TERMINATOR = 1 << 6
};

typedef struct OpInfo {
  const char *text;
  int operands, results;
  unsigned properties;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

/* An instruction's result, a block's parameter, or one of three kinds that need no definition: a constant, the
   address of a symbol, and (with all four pointers null) the undefined value of a type. */
struct Value {
  unsigned id; /* in order of creation; unique in the module */
  Type type;
  Instr *definition;
  Block *parameter_of;
  const Constant *constant;
  Symbol *symbol;

  bool is_derivative;   /* a tangent or an adjoint that a loop carries, so its sum has no set order */
  bool is_linear;       /* a tangent, between linearizing and transposing */
  const char *name;     /* the user's name for it, or null */
  const Shape *pointee; /* what the source declared a pointer to point to, or null; evidence, not truth */
  Value *replacement;   /* set by replace_value until uses are resolved */
};

/* Memory that overlaps no other Region while a derivative runs, wherever either is written. */
typedef struct Region {
  unsigned id;           /* from 1, and distinct among the regions of one derivative */
  bool is_visible;       /* to unknown code and other threads */
  bool is_transient;     /* some of it is gone before the reverse sweep, or changes with no store to show for it */
  bool is_snapshot;      /* written once, before any load from it */
  bool is_mixed;         /* a shadow whose bytes have one type at one time and another at another */
  struct Region *shadow; /* null for a shadow or a tape */
} Region;

typedef LIST_OF(const Region *) RegionList;

/* What a statement that is not a plain access may write. */
typedef struct Writes {
  RegionList regions;
  bool all_visible;
  bool always_returns; /* or stops the program for a reason that the user's code cannot have tested for */
} Writes;

typedef struct Access {
  const Region *region; /* of the first operand; null if it may be any */
  Origin alias_type;    /* null if it may alias every type, as it may without strict aliasing */
  bool is_volatile;
  bool is_unaligned; /* it may be less aligned than its type */
  bool is_bytes;     /* an integer access that the compiler made from memcpy, or that the user made through char */
  bool is_exact;     /* generated memory that is only ever read with the type that it was written with */
  bool is_sum;       /* a volatile store of a float that adds it to what is there, atomically */
  unsigned field;    /* of a frame of the tape, from 1, or zero. Accesses to two fields never overlap */
} Access;

/* How a call or an opaque statement treats one operand. */
typedef enum PassingKind {
  PASS_VALUE,
  PASS_CONST_POINTER, /* declared as a pointer to const; also the address of an asm's memory input */
  PASS_AGGREGATE,     /* the address of a struct, complex number or vector that is passed by value */
  PASS_RESULT         /* the address where such a result goes */
} PassingKind;

typedef struct Passing {
  PassingKind kind;
  const Shape *shape; /* of an aggregate or a result, or all that is written through a pointer */
} Passing;

typedef enum ObstacleKind {
  OBSTACLE_FIXED,  /* the body can be read but not copied */
  OBSTACLE_JUMP,   /* the same, but only for `setjmp` and its kin or nonlocal gotos, which jumps/ may confine */
  OBSTACLE_REGION, /* it is a coroutine-like region, or part of one: it can run as it is, and no more */
} ObstacleKind;

/* Why some code can have no derivative. */
typedef struct Obstacle {
  ObstacleKind kind;
  const char *what; /* completes "cannot differentiate through ...", as in "'setjmp'" */
  const char *cure; /* what to do instead */
  Location location;
  Location other_end; /* of a region: where it starts or jumps back from, if that is known */
} Obstacle;

struct Instr {
  Op op;
  Block *parent;
  Instr *previous, *next;
  ValueList operands, results;
  Block *blocks[2]; /* the targets of a jump or a branch, or the blocks that it owns */
  Location location;
  const CallSite *site;

  /* ops.def says which of the rest each operation uses. */
  Access access;
  const Shape *shape;
  const MathFunction *math;
  const Passing *passing;   /* call, opaque: one for each operand, or null if all are PASS_VALUE */
  const Writes *writes;     /* call, opaque, stack_restore: null if it may write anything */
  const char *text;         /* also the user's name for a slot */
  const Obstacle *obstacle; /* call: the coroutine-like region that it runs, which no active value may cross */
  Function *launcher;       /* call: the function of libgomp's that has each thread of a new team make it */
  Origin origin;
  int64_t size; /* also, of an opaque test for a nonlocal goto, the label's number */
  unsigned alignment;
  unsigned lanes;       /* for: if not zero, so many iterations run together; the count is a positive multiple of it */
  unsigned checkpoints; /* loop, for: if not zero, an adjoint runs it again from at most so many copies of its state */
  bool is_linear;       /* a store, copy or fill of tangents */
  bool is_spelled_out;  /* a copy or fill whose floats and pointers, as `shape` has them, phantoms move too */
  bool is_phantom;      /* a load or store that spells out part of a copy or fill, and is only ever done to shadows */
  /* It stays as it is: math whose errno the unit reads, a call that needs another target, a slot that a jump reads,
     an opaque barrier that no access may cross. */
  bool is_pinned;
  bool is_exact;     /* convert, member */
  bool is_switch;    /* call: a `setjmp` that saves one coroutine before a jump to another */
  bool is_shadow;    /* slot */
  bool is_shortcut;  /* ne: it only skips work that would add zero, so true will always do */
  bool may_overlap;  /* copy */
  bool descending;   /* for */
  bool is_parallel;  /* for: no iteration touches memory that another writes */
  bool is_remainder; /* for: it runs the few iterations that whole blocks left over, and is to stay short */
  bool is_unlikely;  /* if: the condition is seldom true */
  bool is_contained; /* opaque: it touches no memory but what its operands address */
};

struct Block {
  ValueList parameters;
  Instr *first, *last;
  Instr *owner; /* null in flat form, and for the outermost block */
};

/* A pointer in a variable's initializer. */
typedef struct InitialPointer {
  int64_t offset;
  Symbol *target;
  int64_t addend;
} InitialPointer;

/* A function, a static variable or a string. With no origin, a variable is zeroed, and shared by all the units of a
   program or library; if it is public, by those of the process. */
struct Symbol {
  const char *name;
  Origin origin;
  Value *address;
  Function *function;  /* if it is one */
  const char *text;    /* if it is a generated string */
  const char *literal; /* if it is a string of the user's */

  int64_t size; /* or UNKNOWN_SIZE */
  const Shape *shape;
  bool is_constant;
  bool is_thread_local;
  bool is_public;         /* other units can name it */
  bool is_weak;           /* an entry point that need not exist, and is then null */
  bool is_defined;        /* here, so `pointers` is all that its initializer has */
  bool has_initializer;   /* that is not all zeros */
  bool is_handed_out;     /* some function passes its address to one that is not in the unit, and may keep it */
  bool is_in_initializer; /* some variable's initializer holds its address */
  LIST_OF(InitialPointer) pointers;
  FunctionList users;          /* the functions of the unit that name a variable */
  FunctionList address_takers; /* those of them that take its address */
  FunctionList writers;        /* those of them that take its address or store to it */
  SymbolList buffers;          /* the arrays of bytes whose addresses its writers take, if it holds a pointer */
};

/* A C function's parameters map to the IR's in order. A struct, complex number or vector is passed by address; the
   body copies it on entry and never writes through that address. Such a result is written, just before returning,
   through an extra first parameter. A nested function's static chain is an extra last one. Generated functions that
   have no origin may have any number of results. */
struct Function {
  Module *module;
  Symbol *symbol;
  Location location;
  TypeList parameter_types, result_types;

  Block *body;      /* the entry, whose parameters are the function's; null until lifted, or if there is no body */
  BlockList blocks; /* flat form: all of them, the entry first. Empty in nested form. */
  bool can_lift;    /* the unit has its body */
  const Obstacle *obstacle;
  BlockList verbatim;           /* of a region: its flat blocks, which are lowered, while `body` serves the analyses */
  uint64_t restrict_parameters; /* a bit for each of the first 64 */

  bool is_variadic;
  bool never_returns, returns_twice;
  bool is_const, is_pure, is_leaf; /* as GCC's attributes */
  bool is_nested;                  /* it has a static chain */
  bool has_region;         /* or calls one. It is not inlined: what its callers keep across it is not in the region */
  bool is_library;         /* declared in a system header or built in, so a name of the C library means that */
  bool is_callback;        /* its address is taken, or a function whose address is taken may call it */
  bool may_run_for_others; /* it is a callback, or a public function but `main` and the primals may call it */
  bool is_derivative;      /* that the unit defines */
  bool is_primal;          /* it has derivatives of its own */
  unsigned size_factors;   /* a bit for each parameter that `alloc_size` names, if it has the attribute `malloc` too */
  bool has_no_derivative;  /* the attribute */
  bool is_checkpointed;    /* the attribute */
  bool is_sealed;          /* its body is no guide to what it does, so other derivatives take it as unknown code */
  bool is_carried;         /* from support/ or rules/ */
  bool is_settled;         /* its nested body is final and does not lead back to it, so it may be inlined */

  /* From attributes or a model, or null. Its arguments count as in C, with no extra first parameter. */
  const struct Contract *contract;

  const Rules *rules; /* which win over its body, or null */

  const KnownFunction *known; /* library.c's memory of its search */

  /* For generated functions. */
  const Function *model; /* whose target and optimization options it gets, or null */
  bool is_entry_point;   /* by which one unit's derivatives call another's; its name is its symbol */
  bool is_constructor, is_destructor, is_cold, is_inline;
  bool keeps_rounding;  /* another derivative repeats it, so its sums are not reordered */
  bool is_relayed;      /* the body of a parallel region whose threads run one at a time */
  bool is_repeated;     /* other copies of its arithmetic must agree with it to the bit */
  bool has_checkpoints; /* an adjoint that runs some loop again */
  bool is_light;        /* not worth much compile time: a loop's general copy, or support code that seldom runs */
  bool is_piece;        /* of a very long function, which GCC must not put together again */
  InstrList lane_loops; /* of a tangent in several directions: its loops over them, which are to run on vectors */
};

struct Module {
  Arena arena;
  const Host *host;
  SymbolList symbols;
  ConstantPool *constants;
  Value *undefined[TY_COUNT];
  struct CarriedFile *carried; /* the files that have been brought in */
  unsigned value_count;
  bool handles_signals; /* the unit names `signal` or `sigaction` */
};

/* Making things. build.h makes instructions. */

/* The name is copied. Symbols with no origin are told apart by name. */
Symbol *new_symbol(Module *module, const char *name, Origin origin);
Function *new_function(Module *module, const char *name, Origin origin);
Value *new_string(Module *module, const char *text);
/* Null if no symbol without an origin has that name. */
Symbol *find_symbol(const Module *module, const char *name);
Value *new_value(Module *module, Type type);
Value *undefined_value(Module *module, Type type);
Block *new_block(Module *module, Instr *owner);
Instr *new_instr(Module *module, Op op);
void add_operand(Module *module, Instr *instr, Value *value);
Value *add_result(Module *module, Instr *instr, Type type);
Value *add_parameter(Module *module, Block *block, Type type);
/* Sets the function's parameter and result types from its body and these results. */
void set_signature(Function *function, TypeList results);

/* Editing. */

/* Puts `instr` before `before`, or last if that is null. */
void insert_instr(Block *block, Instr *before, Instr *instr);
void remove_instr(Instr *instr);
void move_instr(Block *block, Instr *before, Instr *instr);
/* Moves all but the terminator of `from` to just before `before`. */
void splice_block(Block *from, Instr *before);
/* Flat form: adds a block to the function. */
Block *add_flat_block(Function *function);
/* Flat form: moves `instr` and all after it to a new block, which it returns. The old one has no terminator. */
Block *split_block(Function *function, Instr *instr);
/* Uses of `old` mean `replacement` from now on. They are rewritten by resolve_operands or resolve_all. */
void replace_value(Value *old, Value *replacement);
Value *resolve(Value *value);
void resolve_operands(Instr *instr);
void resolve_all(Block *block);

/* Reading. */

static inline bool has_property(const Instr *instr, unsigned property)
{
  return (op_table[instr->op].properties & property) != 0;
}

static inline Value *operand_of(const Instr *instr, unsigned index)
{
  return instr->operands.items[index];
}

static inline Value *result_of(const Instr *instr)
{
  return instr->results.items[0];
}

/* The instruction that defines `value` if it has this operation, else null. */
static inline Instr *defined_by(const Value *value, Op op)
{
  return value->definition && value->definition->op == op ? value->definition : NULL;
}

/* Null for a value that needs no definition. */
static inline Block *defining_block(const Value *value)
{
  return value->definition ? value->definition->parent : value->parameter_of;
}

static inline bool is_undefined(const Value *value)
{
  return !value->definition && !value->parameter_of && !value->constant && !value->symbol;
}

static inline bool is_loop(const Instr *instr)
{
  return instr->op == OP_LOOP || instr->op == OP_FOR;
}

/* The block that `block` is nested in, or null. */
static inline Block *enclosing_block(const Block *block)
{
  return block->owner ? block->owner->parent : NULL;
}

/* Null for an indirect call. */
static inline Function *direct_callee(const Instr *call)
{
  const Symbol *symbol = operand_of(call, 0)->symbol;
  return symbol ? symbol->function : NULL;
}

/* The same of any instruction: null if it is not a call. */
static inline Function *called_function(const Instr *instr)
{
  return instr->op == OP_CALL ? direct_callee(instr) : NULL;
}

/* Whether it is a call of this function of the C library's or of GCC's. `instr` may be null. */
bool calls_library(const Instr *instr, const char *name);

bool is_one_of(FunctionList list, const Function *function);

/* The name in the source of a function, or of the one that a generated function stands for. */
const char *users_name(const Function *function);

/* Whether an indirect call passes what the callee is declared to take. */
bool can_call(const Instr *call, const Function *callee);
/* Whether a call's arguments and results have the types of the callee's body; through a cast they may not. */
bool call_matches(const Instr *call, const Function *callee);

/* The guard of a load or a store. */
static inline Value **guard_of(const Instr *access)
{
  return &list_last(access->operands);
}

/* The four places where a loop holds one of the values that it carries. `next` is null if the body never yields. */
typedef struct Carried {
  Value **first, **next;
  Value *current, *last;
} Carried;

Carried carried_value(const Instr *loop, unsigned index);
/* Carries one more value, which starts as `first` and stays the same until the caller sets `next`. */
Carried add_carried(Module *module, Instr *loop, Value *first);

/* The innermost loop around `block`, or null. */
Instr *enclosing_loop(const Block *block);
/* Whether `block` is one of `instr`'s, or nested in one. */
bool is_within(const Block *block, const Instr *instr);
/* The instruction after `instr` in a walk of `root` that enters each owned block after its owner; null at the end. */
Instr *next_nested(const Instr *instr, const Block *root);
/* Of a body in either form. */
InstrList all_instrs(Arena *arena, const Function *function);
unsigned count_instrs(const Block *block);
unsigned count_outside_loops(const Block *block);

/* The body may remove or move the current instruction; instructions that it inserts next to it are not visited. */
#define for_each_instr(instr, block)                                                                                   \
  for (Instr *instr = (block)->first, *instr##_next; instr && (instr##_next = instr->next, true); instr = instr##_next)
#define for_each_instr_backward(instr, block)                                                                          \
  for (Instr *instr = (block)->last, *instr##_next; instr && (instr##_next = instr->previous, true);                   \
       instr = instr##_next)
/* The same over a nested body. The current instruction may be removed only if it owns no blocks. */
#define for_each_nested(instr, root)                                                                                   \
  for (Instr *instr = (root)->first, *instr##_next; instr && (instr##_next = next_nested(instr, root), true);          \
       instr = instr##_next)
#define for_each_owned_block(block, instr)                                                                             \
  for (Block *block = has_property(instr, OWNS_BLOCKS) ? (instr)->blocks[0] : NULL; block;                             \
       block = block == (instr)->blocks[0] ? (instr)->blocks[1] : NULL)

#endif
