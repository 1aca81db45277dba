/* The reverse code that undoes stores, and in the end does them again.

   Before it undoes them, the reverse sweep puts the elements' later values in a record, which it links to the one
   before. So the list runs in the order of the forward sweep, and each element's final value comes last. */
#include "ad/undo.h"
#include "analysis/address.h"

/* The offsets in a record. Its elements follow. */
enum { LINK = 0, ADDRESS = 8, COUNT = 16, HEADER_BYTES = 24 };

static Value *load_field(Builder *builder, const Journal *journal, Type type, Value *record, int64_t offset)
{
  Value *field = build_load(builder, type, build_offset_by(builder, record, offset));
  field->definition->access = (Access){.region = journal->records};
  return field;
}

static void store_field(Builder *builder, const Journal *journal, Value *record, int64_t offset, Value *field)
{
  build_store(builder, build_offset_by(builder, record, offset), field)->access = (Access){.region = journal->records};
}

static int64_t header_size(const Journal *journal)
{
  int64_t size = access_size(journal->load);
  return (HEADER_BYTES + size - 1) / size * size;
}

static void move_elements(Builder *builder, const Journal *journal, Value *record, Value *address, Value *count,
                          bool is_saving)
{
  Instr *loop = build_for(builder, count);
  Builder body = builder_in(builder, loop->blocks[0]);
  Value *bytes =
      build_binary(&body, OP_MUL, loop->blocks[0]->parameters.items[0], build_i64(&body, access_size(journal->load)));
  Value *places[] = {build_offset(&body, build_offset_by(&body, record, header_size(journal)), bytes),
                     build_offset(&body, address, bytes)};
  const Access accesses[] = {{.region = journal->records},
                             {.region = journal->load->access.region, .is_unaligned = true}};
  Value *element = build_load(&body, access_type(journal->load), places[is_saving]);
  element->definition->access = accesses[is_saving];
  build_store(&body, places[!is_saving], element)->access = accesses[!is_saving];
}

static void add_record(const Sweep *sweep, Builder *builder, const Undo *undo)
{
  Journal *journal = undo->journal;
  if (!journal->head) {
    Builder start = builder_before(builder->module, sweep->reverse->body->first);
    journal->head = build_scalar_slot(&start, TY_PTR);
    build_store(&start, journal->head, const_int(builder->module, TY_PTR, 0));
  }
  Value *bytes = build_binary(builder, OP_MUL, undo->count, build_i64(builder, access_size(journal->load)));
  Value *record =
      reserve_tape(sweep, builder, build_binary(builder, OP_ADD, bytes, build_i64(builder, header_size(journal))));
  store_field(builder, journal, record, LINK, build_load(builder, TY_PTR, journal->head));
  store_field(builder, journal, record, ADDRESS, undo->address);
  store_field(builder, journal, record, COUNT, undo->count);
  move_elements(builder, journal, record, undo->address, undo->count, true);
  build_store(builder, journal->head, record);
}

/* The list has the latest first, and so a store's record before its undoing. */
void build_undoing(const Sweep *sweep, Builder *builder, const Instr *instr)
{
  for (const Undo *undo = map_get(&sweep->undos, instr); undo; undo = undo->next) {
    const Instr *write = undo->write;
    if (undo->count) {
      add_record(sweep, builder, undo);
      continue;
    }
    Instr *back =
        build_op(builder, write->op == OP_STORE ? OP_STORE : OP_COPY, undo->address, undo->old, operand_of(write, 2));
    back->access = write->access;
    back->shape = write->shape;
  }
}

static void redo_journal(Builder *builder, const Journal *journal)
{
  Value *head = build_load(builder, TY_PTR, journal->head);
  Builder arm = builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, head))->blocks[0]);
  Instr *loop = build_loop(&arm);
  Carried record = add_carried(arm.module, loop, head);
  Builder body = builder_in(&arm, loop->blocks[0]);
  Value *address = load_field(&body, journal, TY_PTR, record.current, ADDRESS);
  move_elements(&body, journal, record.current, address, load_field(&body, journal, TY_I64, record.current, COUNT),
                false);
  *record.next = load_field(&body, journal, TY_PTR, record.current, LINK);
  loop->blocks[0]->last->operands.items[0] = build_convert(&body, TY_BOOL, *record.next);
}

void build_redoing(const Sweep *sweep, Builder *builder)
{
  for_each (journal, sweep->journals)
    if (journal->head)
      redo_journal(builder, journal);
}
