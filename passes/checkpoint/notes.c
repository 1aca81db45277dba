/* Have the first run of a checkpointed loop say what memory it touches.

   A note is exact, since the bytes beside an access may be adjoints, or another thread's. An innermost loop's regular
   accesses are noted for all its iterations at once, so that the loop itself is as fast as ever.

   Needs:  a copy with no tangents, and with regions.
   Leaves: calls of support/footprint.c. */
#include "checkpoint/plan.h"
#include "checkpoint/reruns.h"

#include "analysis/address.h"
#include "analysis/affine.h"
#include "analysis/library.h"
#include "carried/carried.h"
#include "linear/blocks.h"
#include "loops/loops.h"
#include "messages/messages.h"

#include "../../support/touch.h"

enum { MOST_JOINED = 64 };

/* Neighbouring accesses in each iteration of a loop. */
typedef struct Band {
  Pattern pattern;
  int64_t low, high; /* from the pattern's start */
  bool is_write;
} Band;

typedef LIST_OF(Band) BandList;

typedef struct Noter {
  Arena *arena;
  Module *module;
  const WriteSet *later;
  Value *tracker;
  Map made; /* the memory that the block makes */
} Noter;

Instr *call_tracker(Builder *builder, const char *name, unsigned count, Value *const *arguments)
{
  static const Writes nothing = {.always_returns = true};
  Instr *call = build_support_call(builder, name, count, arguments);
  call->writes = &nothing;
  return call;
}

static void note_pieces(const Noter *noter, Builder *builder, Value *start, Value *size, Value *stride, Value *count,
                        unsigned touch)
{
  call_tracker(builder, "track_touch", 6,
               (Value *[]){noter->tracker, start, size, stride, count, build_i64(builder, touch)});
}

static void note_bytes(const Noter *noter, Builder builder, Value *start, Value *size, Value *guard, unsigned touch)
{
  Value *count = guard ? build_convert(&builder, TY_I64, guard) : build_i64(&builder, 1);
  note_pieces(noter, &builder, start, size, size, count, touch);
}

static bool is_own(const Noter *noter, const Value *pointer)
{
  return map_get(&noter->made, root_of(pointer)) != NULL;
}

/* What nothing changes from now on is still there when the loop runs again. */
static bool needs_note(const Noter *noter, const Instr *access)
{
  const Region *region = access->access.region;
  return !is_own(noter, operand_of(access, 0)) &&
         (access->op != OP_LOAD || may_overwrite(noter->later, access) || region->is_transient);
}

static void note_access(const Noter *noter, Instr *access)
{
  Builder builder = builder_before(noter->module, access);
  bool is_scalar = access->op == OP_LOAD || access->op == OP_STORE;
  Value *size = is_scalar ? build_i64(&builder, access_size(access)) : operand_of(access, 2);
  if (access->op == OP_COPY && !is_own(noter, operand_of(access, 1)))
    note_bytes(noter, builder, operand_of(access, 1), size, NULL, TOUCH_READ);
  if (needs_note(noter, access))
    note_bytes(noter, builder, operand_of(access, 0), size, is_scalar ? *guard_of(access) : NULL,
               access->op == OP_LOAD ? TOUCH_READ : TOUCH_WRITE | (access->access.is_sum ? TOUCH_READ : TOUCH_REFRESH));
}

static bool join_band(Band *band, const Band *other)
{
  int64_t shift;
  if (band->is_write != other->is_write || !move_together(&band->pattern, &other->pattern) ||
      !constant_difference(&other->pattern.start, &band->pattern.start, &shift) || other->low + shift > band->high ||
      other->high + shift < band->low)
    return false;
  band->low = other->low + shift < band->low ? other->low + shift : band->low;
  band->high = other->high + shift > band->high ? other->high + shift : band->high;
  return true;
}

static bool add_to_bands(const Noter *noter, BandList *bands, const Instr *access, const Instr *loop)
{
  if ((access->op != OP_LOAD && access->op != OP_STORE) || access->access.is_volatile ||
      !const_equals(*guard_of(access), 1) || !needs_note(noter, access))
    return false;
  Band added = {.high = access_size(access), .is_write = access->op == OP_STORE};
  if (!find_pattern(&added.pattern, access, loop) || !is_invariant_in(added.pattern.base, loop))
    return false;
  for (unsigned i = bands->count; i-- > 0 && bands->count - i <= MOST_JOINED;)
    if (join_band(&added, &bands->items[i]))
      bands->items[i] = bands->items[--bands->count];
  list_push(noter->arena, *bands, added);
  return true;
}

static void note_band(const Noter *noter, Builder builder, const Band *band, const Instr *loop, unsigned touch)
{
  const Pattern *pattern = &band->pattern;
  Value *start = build_offset(&builder, pattern->base, build_polynomial(&builder, &pattern->start));
  Value *stride = pattern->step_count ? build_polynomial(&builder, &pattern->steps[0].stride) : build_i64(&builder, 0);
  note_pieces(noter, &builder, build_offset_by(&builder, start, band->low), build_i64(&builder, band->high - band->low),
              stride, operand_of(loop, 0), touch);
}

static void note_block(const Noter *noter, Block *block, const Map *banded);

/* A read in the loop may come before a write to the same place, so those count as done only afterwards. */
static void note_innermost(const Noter *noter, Instr *loop)
{
  BandList bands = {0};
  Map banded = {.arena = noter->arena};
  for_each_instr (instr, loop->blocks[0])
    if (add_to_bands(noter, &bands, instr, loop))
      map_add(&banded, instr);
  for_each (band, bands) {
    note_band(noter, builder_before(noter->module, loop), &band, loop, band.is_write ? TOUCH_WRITE : TOUCH_READ);
    if (band.is_write)
      note_band(noter, builder_after(noter->module, loop), &band, loop, TOUCH_REFRESH);
  }
  note_block(noter, loop->blocks[0], &banded);
}

static void note_call(const Noter *noter, Instr *call)
{
  Builder builder = builder_before(noter->module, call);
  Value *out = known_callee(call) ? argument_used_as(known_callee(call), call, 'o') : NULL;
  track_exchange(noter->module, call, noter->tracker);
  track_pool(noter->module, call, noter->tracker);
  if (call->launcher)
    call_tracker(&builder, "share_tracker", 1, &noter->tracker);
  int64_t size = out ? type_size(TY_PTR) : fixed_extent(call);
  if (size && !is_own(noter, operand_of(call, 1)))
    note_bytes(noter, builder, operand_of(call, 1), build_i64(&builder, size), NULL, TOUCH_READ | TOUCH_WRITE);
}

static void note_block(const Noter *noter, Block *block, const Map *banded)
{
  if (block->last->op == OP_UNREACHABLE)
    return;
  for_each_instr (instr, block) {
    if (instr->op == OP_FOR && !has_inner_loops(instr) && !may_not_continue(instr))
      note_innermost(noter, instr);
    else if (has_property(instr, OWNS_BLOCKS))
      for_each_owned_block (inner, instr)
        note_block(noter, inner, banded);
    else if (has_property(instr, IS_ACCESS) && !map_get(banded, instr))
      note_access(noter, instr);
    else if (instr->op == OP_CALL)
      note_call(noter, instr);
  }
}

static bool makes_memory(const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  return instr->op == OP_SLOT || instr->op == OP_ALLOCA || (known && (known->flags & ALLOCATES));
}

/* Whether an access may then reach the memory by an address that does not show whose it is. */
static bool hands_on(const Instr *instr, unsigned operand)
{
  const KnownFunction *known = known_callee(instr);
  if (has_property(instr, IS_ACCESS))
    return instr->op == OP_STORE && operand == 1;
  return instr->op != OP_OFFSET && instr->op != OP_MEMBER && !has_property(instr, IS_COMPARISON) &&
         !(known && argument_use(known, operand) == 'f');
}

void add_notes(Module *module, Arena *arena, Block *block, const WriteSet *later, Value *tracker)
{
  Noter noter = {arena, module, later, tracker, {.arena = arena}};
  InstrList makers = {0};
  Map handed_on = {.arena = arena};
  for_each_nested (instr, block) {
    if (makes_memory(instr))
      list_push(arena, makers, instr);
    if (makes_memory(instr) && instr->results.count)
      map_add(&noter.made, result_of(instr));
    for_each (operand, instr->operands)
      if (operand->type == TY_PTR && hands_on(instr, operand_at))
        map_add(&handed_on, root_of(operand));
  }
  note_block(&noter, block, &(Map){.arena = arena});
  for_each (maker, makers) {
    Builder builder = builder_after(module, maker);
    bool is_direct = maker->results.count && result_of(maker)->type == TY_PTR;
    if (is_direct ? !map_get(&handed_on, result_of(maker)) : !argument_used_as(known_callee(maker), maker, 'o'))
      continue;
    Value *start = build_made_address(&builder, maker);
    note_bytes(&noter, builder, start, build_made_bytes(&builder, maker), NULL, TOUCH_CREATE);
  }
}
