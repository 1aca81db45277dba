/* The reverse code that undoes stores, and in the end does them again.

   Before it undoes them, the reverse sweep puts the elements' later values in a record. Each store has a list of its
   own, so that a derivative of this code sees where each address points. A record also has the number of the store
   whose record came before it, so the lists are read in the order of the forward sweep, and final values come last. */
#include "analysis/address.h"
#include "sweep/undo.h"

/* The offsets in a record. Only that of a run of elements has a count. The elements follow. */
enum { LINK = 0, ADDRESS = 8, NEXT_NUMBER = 16, COUNT = 24 };

static Value *load_field(Builder *builder, const Undo *undo, Type type, Value *record, int64_t offset)
{
  Value *field = build_load(builder, type, build_offset_by(builder, record, offset));
  field->definition->access = (Access){.region = undo->journal->records};
  return field;
}

static void store_field(Builder *builder, const Undo *undo, Value *record, int64_t offset, Value *field)
{
  build_store(builder, build_offset_by(builder, record, offset), field)->access =
      (Access){.region = undo->journal->records};
}

static int64_t header_size(const Undo *undo)
{
  return COUNT + (undo->count || access_size(undo->write) > 8 ? 8 : 0);
}

static Value *build_bytes(Builder *builder, const Undo *undo, Value *count)
{
  return build_binary(builder, OP_MUL, count, build_i64(builder, access_size(undo->write)));
}

static void move_elements(Builder *builder, const Undo *undo, Value *record, Value *address, Value *count,
                          bool is_saving)
{
  Instr *loop = build_for(builder, count);
  Builder body = builder_in(builder, loop->blocks[0]);
  Value *bytes = build_bytes(&body, undo, loop->blocks[0]->parameters.items[0]);
  Value *in_record = build_offset(&body, build_offset_by(&body, record, header_size(undo)), bytes);
  Value *places[] = {in_record, build_offset(&body, address, bytes)};
  const Access accesses[] = {{.region = undo->journal->records}, undo->write->access};
  Value *element = build_load(&body, access_type(undo->write), places[is_saving]);
  element->definition->access = accesses[is_saving];
  build_store(&body, places[!is_saving], element)->access = accesses[!is_saving];
}

static Value *make_variable(const Sweep *sweep, Type type)
{
  Builder start = builder_before(sweep->forward->module, sweep->reverse->body->first);
  Value *slot = build_scalar_slot(&start, type);
  build_store(&start, slot, const_int(start.module, type, 0));
  return slot;
}

/* Stores are numbered from one. */
static void add_record(const Sweep *sweep, const Builder *outer, Undo *undo)
{
  Journal *journal = undo->journal;
  Builder builder = *outer;
  journal->number = journal->number ? journal->number : make_variable(sweep, TY_I64);
  undo->head = make_variable(sweep, TY_PTR);
  list_push(sweep->arena, journal->lists, undo);

  builder = builder_in(outer, build_if(&builder, undo->guard)->blocks[0]);
  Value *count = undo->count ? undo->count : build_i64(&builder, 1);
  Value *bytes = build_bytes(&builder, undo, count);
  Value *record =
      reserve_tape(sweep, &builder, build_binary(&builder, OP_ADD, bytes, build_i64(&builder, header_size(undo))));
  store_field(&builder, undo, record, LINK, build_load(&builder, TY_PTR, undo->head));
  store_field(&builder, undo, record, ADDRESS, undo->address);
  store_field(&builder, undo, record, NEXT_NUMBER, build_load(&builder, TY_I64, journal->number));
  if (undo->count)
    store_field(&builder, undo, record, COUNT, count);
  move_elements(&builder, undo, record, undo->address, count, true);
  build_store(&builder, undo->head, record);
  build_store(&builder, journal->number, build_i64(&builder, journal->lists.count));
}

/* The list has the latest first, and so a store's record before its undoing. */
void build_undoing(const Sweep *sweep, Builder *builder, const Instr *instr)
{
  for (Undo *undo = map_get(&sweep->undos, instr); undo; undo = undo->next) {
    const Instr *write = undo->write;
    if (!undo->old) {
      add_record(sweep, builder, undo);
      continue;
    }
    Instr *back =
        build_op(builder, write->op == OP_STORE ? OP_STORE : OP_COPY, undo->address, undo->old, operand_of(write, 2));
    back->access = write->access;
    back->shape = write->shape;
  }
}

static void redo_record(Builder *builder, const Undo *undo)
{
  Value *record = build_load(builder, TY_PTR, undo->head);
  Value *count = undo->count ? load_field(builder, undo, TY_I64, record, COUNT) : build_i64(builder, 1);
  move_elements(builder, undo, record, load_field(builder, undo, TY_PTR, record, ADDRESS), count, false);
  build_store(builder, undo->head, load_field(builder, undo, TY_PTR, record, LINK));
  build_store(builder, undo->journal->number, load_field(builder, undo, TY_I64, record, NEXT_NUMBER));
}

void build_redoing(const Sweep *sweep, Builder *builder)
{
  for_each (journal, sweep->journals) {
    if (!journal->number)
      continue;
    Instr *loop = build_loop(builder);
    Builder body = builder_in(builder, loop->blocks[0]);
    Value *number = build_load(&body, TY_I64, journal->number);
    for_each (undo, journal->lists) {
      Instr *branch = build_if(&body, build_binary(&body, OP_EQ, number, build_i64(&body, undo_at + 1)));
      Builder arm = builder_in(&body, branch->blocks[0]);
      redo_record(&arm, undo);
    }
    loop->blocks[0]->last->operands.items[0] = build_convert(&body, TY_BOOL, number);
  }
}
