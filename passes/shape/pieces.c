/* Cut a very long function into pieces, since GCC's time grows much faster than the length of a function.

   A run of instructions becomes a call. Each value that is used outside its own piece goes through a frame, which is
   a slot of the whole function. Every use is still dominated by the store, so it loads the latest value.

   Needs:  nested form, which no other pass will read.
   Leaves: calls of generated functions, each of which takes the frame's address. */
#include "ir/clone.h"
#include "shape/shape.h"

enum { LONGEST_UNCUT = 6000, PIECE_LENGTH = 1000, FRAME_ALIGNMENT = 16 };

typedef struct Crossing {
  int64_t offset;
  Value *loaded; /* the latest load of it */
} Crossing;

typedef struct Cutter {
  Function *whole;
  Arena *arena;
  Value *frame;
  const Region *region;
  FunctionList pieces; /* the whole first */
  Map homes;           /* the piece of each block */
  Map crossings;       /* by value */
} Cutter;

static void move_to_piece(Cutter *cutter, Instr *first, const Instr *end)
{
  Module *module = cutter->whole->module;
  Function *piece = new_variant(cutter->whole, "piece");
  piece->is_piece = true;
  piece->body = new_block(module, NULL);
  add_parameter(module, piece->body, TY_PTR);
  set_signature(piece, (TypeList){0});
  list_push(cutter->arena, cutter->pieces, piece);
  Builder builder = builder_before(module, first);
  const Instr *call = build_call(&builder, piece, 1, &cutter->frame);
  while (call->next != end)
    move_instr(piece->body, NULL, call->next);
  builder = builder_in(&builder, piece->body);
  build_instr(&builder, OP_RETURN, 0, NULL);
}

typedef struct Remainder {
  unsigned length;
  bool needs_stack; /* its memory would end with a piece's own frame */
} Remainder;

/* Inner blocks are cut first, so a deep nest becomes a chain of calls. */
static Remainder cut_block(Cutter *cutter, Block *block)
{
  Remainder left = {0};
  Instr *start = block->first;
  unsigned run = 0;
  for (Instr *instr = start, *next; instr != block->last; instr = next) {
    next = instr->next;
    bool stays = instr->op >= OP_SLOT && instr->op <= OP_STACK_RESTORE;
    run++;
    for_each_owned_block (inner, instr) {
      Remainder inside = cut_block(cutter, inner);
      run += inside.length;
      stays |= inside.needs_stack;
    }
    if (!stays && run < PIECE_LENGTH)
      continue;
    if (!stays)
      move_to_piece(cutter, start, next);
    left = (Remainder){left.length + (stays ? run : 1), left.needs_stack || stays};
    start = next;
    run = 0;
  }
  left.length += run;
  return left;
}

static Value *frame_in(const Cutter *cutter, const Function *piece)
{
  return piece == cutter->whole ? cutter->frame : piece->body->parameters.items[0];
}

static Crossing *store_in_frame(Cutter *cutter, Value *value)
{
  Module *module = cutter->whole->module;
  Instr *slot = cutter->frame->definition;
  int64_t size = type_size(value->type);
  Crossing *crossing = map_entry(&cutter->crossings, value, sizeof *crossing);
  crossing->offset = (slot->size + size - 1) / size * size;
  slot->size = crossing->offset + size;
  Instr *next = value->definition ? value->definition->next : value->parameter_of->first;
  Builder builder = builder_before(module, next == slot ? slot->next : next);
  Value *frame = frame_in(cutter, map_get(&cutter->homes, defining_block(value)));
  build_store(&builder, build_offset_by(&builder, frame, crossing->offset), value)->access.region = cutter->region;
  return crossing;
}

static Value *load_from_frame(Cutter *cutter, const Function *piece, Instr *user, Value *value)
{
  Crossing *crossing = map_get(&cutter->crossings, value);
  crossing = crossing ? crossing : store_in_frame(cutter, value);
  /* In a loop with lanes, a load would be of consecutive elements. */
  if (user->parent->owner && user->parent->owner->lanes)
    user = user->parent->owner;
  if (!crossing->loaded || defining_block(crossing->loaded) != user->parent) {
    Builder builder = builder_before(piece->module, user);
    Value *address = build_offset_by(&builder, frame_in(cutter, piece), crossing->offset);
    crossing->loaded = build_load(&builder, value->type, address);
    crossing->loaded->definition->access.region = cutter->region;
  }
  return crossing->loaded;
}

static void connect_pieces(Cutter *cutter)
{
  for_each (piece, cutter->pieces)
    for_each_nested (instr, piece->body)
      map_put(&cutter->homes, instr->parent, piece);
  for_each (piece, cutter->pieces)
    for_each_nested (instr, piece->body)
      for_each (operand, instr->operands)
        if (operand == cutter->frame)
          instr->operands.items[operand_at] = frame_in(cutter, piece);
        else if (defining_block(operand) && map_get(&cutter->homes, defining_block(operand)) != piece)
          instr->operands.items[operand_at] = load_from_frame(cutter, piece, instr, operand);
}

void cut_into_pieces(Function *function)
{
  /* The highest number that lowering passes on, and so no other region's. */
  static const Region frames = {.id = UINT16_MAX};
  if (count_instrs(function->body) <= LONGEST_UNCUT)
    return;
  Arena scratch = {0};
  gather_slots(function);
  Builder start = builder_before(function->module, function->body->first);
  Cutter cutter = {function,
                   &scratch,
                   build_slot(&start, 0, FRAME_ALIGNMENT, NULL),
                   &frames,
                   .homes.arena = &scratch,
                   .crossings.arena = &scratch};
  list_push(&scratch, cutter.pieces, function);
  cut_block(&cutter, function->body);
  connect_pieces(&cutter);
  arena_free(&scratch);
}
