/* Brings runtime.ir into a module.

   The structs here and in support/context.h lay out the memory that runtime.ir works on, which names their
   offsets in capitals. */
#include "host.h"
#include "ir/text.h"
#include "runtime/runtime.h"

#include "../../support/sharing.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "autodiff_runtime_text:\n"
        ".incbin \"runtime/runtime.ir\"\n"
        ".byte 0\n"
        ".popsection");
extern const char autodiff_runtime_text[] __attribute__((visibility("hidden")));

/* All units share one cache. Raise the version when its layout, or a chunk's, changes. Entry points share the context
   too; see runtime/entry_points.c. */
#define PREFIX "autodiff_v1_"

/* A pointer of the target's. */
typedef uint64_t Address;

/* Describes a shadow block, and comes just before one that does not escape. */
typedef struct Node {
  _Alignas(TAPE_ALIGNMENT) Address next;
  Address link; /* of the pointer to this node */
  Address block;
  int64_t size;
  bool is_on_heap, escapes, is_retired;
} Node;

enum { CACHE_SLOTS = 16 };

typedef struct Cache {
  Address slots[CACHE_SLOTS];
  int64_t total;
} Cache;

static_assert(sizeof(Context) <= CONTEXT_BYTES - SHARING_BYTES, "the context does not fit");
static_assert(offsetof(Context, has_lost) - offsetof(Context, deferred) + sizeof(Address) <= STEP_BYTES,
              "a step does not fit");
static_assert(sizeof(TapeChunk) % TAPE_ALIGNMENT == 0, "the tape would not be aligned");
static_assert(offsetof(TapeChunk, next) == 0 && offsetof(Node, next) == 0 && offsetof(Context, cursor) == 0 &&
                  offsetof(Stretch, low) == 0 && offsetof(Cache, slots) == 0,
              "runtime.ir reaches these with no offset");

static const struct {
  const char *name;
  int64_t number;
} constants[] = {
    {"LIMIT", offsetof(Context, limit)},
    {"FIRST_CHUNK", offsetof(Context, first_chunk)},
    {"LAST_CHUNK", offsetof(Context, last_chunk)},
    {"BORROW", offsetof(Context, borrow)},
    {"DEFERRED", offsetof(Context, deferred)},
    {"FRESH", offsetof(Context, fresh)},
    {"BUCKETS", offsetof(Context, buckets)},
    {"BUCKET_COUNT", offsetof(Context, bucket_count)},
    {"NODE_COUNT", offsetof(Context, node_count)},
    {"LISTED_BLOCKS", offsetof(Context, listed_blocks)},
    {"STEP_CLEARED", offsetof(Context, listed_blocks) - offsetof(Context, deferred)},
    {"STEP_SAVED", offsetof(Context, has_lost) - offsetof(Context, deferred)},
    {"HAS_LOST", offsetof(Context, has_lost)},
    {"MESSENGER", offsetof(Context, messenger)},
    {"RANGES", offsetof(Context, ranges)},
    {"CLEARED_BYTES", offsetof(Context, ranges) - offsetof(Context, first_chunk)},
    {"RANGE_HIGH", offsetof(Stretch, high)},
    {"RANGE_BYTES", sizeof(Stretch)},
    {"RANGE_COUNT", LOST_RANGES},
    {"CHUNK_SIZE", offsetof(TapeChunk, size)},
    {"CHUNK_HEADER", sizeof(TapeChunk)},
    {"NODE_LINK", offsetof(Node, link)},
    {"NODE_BLOCK", offsetof(Node, block)},
    {"NODE_SIZE", offsetof(Node, size)},
    {"NODE_IS_ON_HEAP", offsetof(Node, is_on_heap)},
    {"NODE_ESCAPES", offsetof(Node, escapes)},
    {"NODE_IS_RETIRED", offsetof(Node, is_retired)},
    {"NODE_BYTES", sizeof(Node)},
    {"CACHE_SLOTS", CACHE_SLOTS},
    {"CACHE_TOTAL", offsetof(Cache, total)},
    {"CACHE_BYTES", sizeof(Cache)},
    {"ALIGNMENT", TAPE_ALIGNMENT},
    {"ALIGNMENT_MASK", TAPE_ALIGNMENT - 1},
    {"SMALLEST_CHUNK", 64 << 10},
    {"LARGEST_CHUNK", 64 << 20},
    {"ABSURD_SIZE", INT64_C(1) << 46},
    {"RELAXED", __ATOMIC_RELAXED},
    {"SEQUENTIAL", __ATOMIC_SEQ_CST},
    {"ACQUIRE_RELEASE", __ATOMIC_ACQ_REL},
};

static const char *const routine_names[RT_COUNT] = {
    [RT_BEGIN] = "begin",
    [RT_END] = "end",
    [RT_RESERVE] = "reserve",
    [RT_REWIND] = "rewind",
    [RT_SHADOW_ON_HEAP] = "shadow_on_heap",
    [RT_SHADOW_ON_TAPE] = "shadow_on_tape",
    [RT_SHADOW_SIZE] = "shadow_size",
    [RT_SHADOW_FREE] = "shadow_free",
    [RT_SHADOW_RETIRE] = "shadow_retire",
    [RT_VISIT_SHADOWS] = "visit_shadows",
    [RT_DEFER_FREE] = "defer_free",
    [RT_ENTER_STEP] = "enter_step",
    [RT_LEAVE_STEP] = "leave_step",
    [RT_LIST_BLOCK] = "list_block",
    [RT_LISTED_BLOCKS] = "listed_blocks",
    [RT_MESSENGER_HOME] = "messenger_home",
    [RT_CLOSE_MESSENGER] = "close_messenger",
    [RT_NOTE_LOST] = "note_lost",
    [RT_CHECK_LOST] = "check_lost",
    [RT_STOP] = "stop",
};

static int64_t cache_limit(const Module *module)
{
  return module->host && module->host->tape_cache_bytes > 0 ? module->host->tape_cache_bytes : 0;
}

/* The text of the constant called `word`, or else the word itself. */
static const char *expand_word(const Module *module, Arena *arena, const char *word)
{
  if (strcmp(word, "CACHE_LIMIT") == 0)
    return arena_printf(arena, "%" PRId64, cache_limit(module));
  if (strcmp(word, "HAS_TEAMS") == 0)
    return module->host && module->host->has_openmp ? "true" : "false";
  for (unsigned i = 0; i < countof(constants); i++)
    if (strcmp(word, constants[i].name) == 0)
      return arena_printf(arena, "%" PRId64, constants[i].number);
  return word;
}

static const char *expanded_text(const Module *module, Arena *arena)
{
  LIST_OF(char) text = {0};
  for (const char *at = autodiff_runtime_text; *at;) {
    int length = *at >= 'A' && *at <= 'Z' ? (int)strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
    if (!length) {
      list_push(arena, text, *at++);
      continue;
    }
    for (const char *word = expand_word(module, arena, arena_printf(arena, "%.*s", length, at)); *word; word++)
      list_push(arena, text, *word);
    at += length;
  }
  list_push(arena, text, '\0');
  return text.items;
}

static void parse_runtime(Module *module)
{
  Arena scratch = {0};
  FunctionList defined = {0};
  unsigned first = module->symbols.count;
  const char *error = parse_module(module, expanded_text(module, &scratch), &defined);
  if (error)
    fprintf(stderr, "runtime.ir:%s\n", error);
  assert(!error);
  arena_free(&scratch);
  for (unsigned i = first; i < module->symbols.count; i++) {
    Symbol *symbol = module->symbols.items[i];
    if (symbol->function ? symbol->function->body != NULL : !symbol->text)
      symbol->name = arena_printf(&module->arena, PREFIX "%s", symbol->name);
    if (symbol->function)
      symbol->function->location = 0;
  }
  /* The host would take the line numbers for places in the user's source. */
  for_each (function, defined)
    for_each_nested (instr, function->body)
      instr->location = 0;
}

static bool is_named(const Function *function, const char *name)
{
  const Symbol *symbol = function->symbol;
  return !symbol->origin && strncmp(symbol->name, PREFIX, strlen(PREFIX)) == 0 &&
         strcmp(symbol->name + strlen(PREFIX), name) == 0;
}

static Function *find_defined(const Module *module, const char *name)
{
  for_each (symbol, module->symbols)
    if (symbol->function && is_named(symbol->function, name))
      return symbol->function;
  return NULL;
}

static Function *function_named(Module *module, const char *name)
{
  if (!find_defined(module, name))
    parse_runtime(module);
  return find_defined(module, name);
}

Function *runtime_function(Module *module, Routine routine)
{
  return function_named(module, routine_names[routine]);
}

Routine routine_of(const Function *function)
{
  for (Routine routine = 0; function && routine < RT_COUNT; routine++)
    if (is_named(function, routine_names[routine]))
      return routine;
  return RT_COUNT;
}

FunctionList runtime_companions(const Function *function)
{
  FunctionList companions = {0};
  if (is_named(function, routine_names[RT_END]) || is_named(function, "release"))
    list_push(&function->module->arena, companions, function_named(function->module, "empty_cache"));
  return companions;
}

Instr *build_runtime_call(Builder *builder, Routine routine, unsigned count, Value *const *arguments)
{
  static const Writes nothing = {.always_returns = true};
  Instr *call = build_call(builder, runtime_function(builder->module, routine), count, arguments);
  call->writes = &nothing;
  return call;
}

Value *build_reservation(Builder *builder, Value *context, Value *bytes)
{
  bytes = build_binary(builder, OP_ADD, bytes, build_i64(builder, TAPE_ALIGNMENT - 1));
  bytes = build_binary(builder, OP_AND, bytes, build_i64(builder, -TAPE_ALIGNMENT));
  return result_of(call_runtime(builder, RT_RESERVE, context, bytes));
}

Value *build_aligned_reservation(Builder *builder, Value *context, Value *bytes, int64_t alignment)
{
  if (alignment <= TAPE_ALIGNMENT)
    return build_reservation(builder, context, bytes);
  Value *start =
      build_reservation(builder, context, build_binary(builder, OP_ADD, bytes, build_i64(builder, alignment)));
  Value *negated = build_unary(builder, OP_NEG, build_convert(builder, TY_I64, start));
  return build_offset(builder, start, build_binary(builder, OP_AND, negated, build_i64(builder, alignment - 1)));
}

void expand_stops(Function *function)
{
  for_each_nested (instr, function->body)
    if (instr->op == OP_STOP_IF) {
      Builder builder = builder_before(function->module, instr);
      Instr *branch = build_if(&builder, operand_of(instr, 0));
      branch->is_unlikely = true;
      builder = builder_in(&builder, branch->blocks[0]);
      call_runtime(&builder, RT_STOP, operand_of(instr, 1));
      branch->blocks[0]->last->op = OP_UNREACHABLE;
      remove_instr(instr);
    }
}
