/* Puts a finding into words: a headline, and the events of the path that led to it. */
#include "ownership/walk.h"

enum { TURN_LIMIT = 6, EVENT_LIMIT = 12 };

/* In each text, `%s` is the object. */
static const struct {
  Warning warning;
  const char *headline, *ending;
} faults[] = {
    [FAULT_LEAK] = {WARN_OWNERSHIP_LEAK, "a reference to %s is leaked",
                    "the reference is still owned here, and is lost"},
    [FAULT_RELEASED] = {WARN_OWNERSHIP_OVER_RELEASE, "%s is released, but no reference to it is owned",
                        "released with no reference to give up"},
    [FAULT_CONSUMED] = {WARN_OWNERSHIP_OVER_RELEASE, "%s is handed over, but no reference to it is owned",
                        "handed over with no reference to give up"},
    [FAULT_STORED] = {WARN_OWNERSHIP_OVER_RELEASE, "%s is stored, but no reference to it is owned",
                      "stored, and never retained"},
    [FAULT_USED] = {WARN_OWNERSHIP_USE_AFTER_RELEASE, "%s is used after its last known reference ended", "used here"},
    [FAULT_RESULT_NOT_OWNED] = {WARN_OWNERSHIP_CONTRACT, "%s is returned as a new reference, but none is owned",
                                "returned here"},
    [FAULT_RESULT_EXTRA] = {WARN_OWNERSHIP_CONTRACT, "%s is returned with more than one reference", "returned here"},
    [FAULT_RESULT_NOT_BORROWED] = {WARN_OWNERSHIP_CONTRACT,
                                   "%s is returned as a borrow, but a reference to it is owned", "returned here"},
    [FAULT_RESULT_MIXED] = {WARN_OWNERSHIP_CONTRACT,
                            "%s is returned as a borrow, but another path returns a new reference", "returned here"},
    [FAULT_OUT_NOT_OWNED] = {WARN_OWNERSHIP_CONTRACT, "%s is passed out as a new reference, but none is owned",
                             "the function returns here"},
    [FAULT_OUT_EXTRA] = {WARN_OWNERSHIP_CONTRACT, "%s is passed out with more than one reference",
                         "the function returns here"},
    [FAULT_NOT_CONSUMED] = {WARN_OWNERSHIP_CONTRACT, "%s must be consumed, but is still owned",
                            "the function returns here"},
    [FAULT_CONSUMED_ON_FAILURE] = {WARN_OWNERSHIP_CONTRACT, "%s is consumed although the function fails",
                                   "the function fails here"},
    [FAULT_SOMETIMES_CONSUMED] = {WARN_OWNERSHIP_CONTRACT,
                                  "%s is not consumed here, but is on a path that callers cannot tell from this one",
                                  "the function returns here"},
};

/* Here `%s` is the callee. */
static const char *const event_texts[] = {
    [EVENT_PARAMETER] = "the parameter is borrowed from the caller",
    [EVENT_CONSUMED_PARAMETER] = "the caller hands over its reference",
    [EVENT_CREATED] = "'%s' gives a new reference",
    [EVENT_LENT] = "'%s' gives a borrowed reference",
    [EVENT_ITEM_LOADED] = "the item is borrowed from its container",
    [EVENT_LOADED] = "loaded from memory, which may hold one reference",
    [EVENT_RETAINED] = "'%s' adds a reference",
    [EVENT_RELEASED] = "'%s' gives up a reference",
    [EVENT_CONSUMED] = "'%s' takes over a reference",
    [EVENT_STORED] = "this store takes over a reference",
    [EVENT_GIVEN_BACK] = "this overwrites it, which gives the reference back",
    [EVENT_HOLDER_DIED] = "the last reference to the object that holds it ends",
};

Warning warning_for(Fault fault)
{
  return faults[fault].warning;
}

static const char *callee_of(const Event *event)
{
  const Function *callee = event && event->instr && event->instr->op == OP_CALL ? direct_callee(event->instr) : NULL;
  return callee ? callee->symbol->name : NULL;
}

static const char *describe_object(const Walk *walk, const Object *object)
{
  Arena *arena = &walk->unit->module->arena;
  const Event *birth = birth_of(object);
  const char *name = object->name;
  if (!name && object->access)
    name = walk->unit->host->spell_access(arena, object->access);
  if (name)
    return arena_printf(arena, "'%s'", name);
  return callee_of(birth) ? arena_printf(arena, "the object from '%s'", callee_of(birth)) : "an object";
}

/* Of the first thing that the block does, or that those it jumps to do. */
static Location start_of(const Block *block)
{
  const Instr *first = block->first;
  for (unsigned i = 0; i < TURN_LIMIT && first->op == OP_JUMP && !first->origin; i++)
    first = first->blocks[0]->first;
  return first->origin ? first->location : 0;
}

typedef struct Story {
  const Walk *walk;
  Arena *arena;
  LIST_OF(Remark) backward;
  const Turn *turn;
  unsigned turns_told;
} Story;

static void tell_turns_after(Story *story, unsigned time)
{
  SourcePoint (*locate)(Location) = story->walk->unit->module->host->locate;
  for (; story->turn && story->turn->time > time; story->turn = story->turn->previous) {
    Location from = story->turn->branch->location, to = start_of(story->turn->target);
    int line = to ? locate(to).line : 0;
    /* The tests of one condition, and those inside a macro, are told once at most. */
    if (story->turns_told == TURN_LIMIT || !line || line == locate(from).line)
      continue;
    story->turns_told++;
    list_push(story->arena, story->backward,
              (Remark){from, arena_printf(story->arena, "this test leads to line %d", line)});
  }
}

static void tell_event(Story *story, const Event *event)
{
  Location location = event->instr ? event->instr->location : story->walk->subject->function->location;
  const char *text = arena_printf(story->arena, event_texts[event->kind], callee_of(event));
  if (event->subject)
    text = arena_printf(story->arena, "the last reference to '%s', which holds it, ends", event->subject);
  tell_turns_after(story, event->time);
  list_push(story->arena, story->backward, (Remark){location, text});
}

Diagnostic explain_finding(const Walk *walk, const Finding *finding)
{
  Arena *arena = &walk->unit->module->arena;
  Story story = {walk, arena, .turn = finding->turns};
  const Event *event = finding->object.history;
  list_push(arena, story.backward, (Remark){finding->location, faults[finding->fault].ending});
  /* A debt is found late, and its own event is the ending. */
  if (finding->is_precise && finding->fault != FAULT_LEAK) {
    while (event->instr->location != finding->location)
      event = event->previous;
    while (story.turn && story.turn->time > event->time)
      story.turn = story.turn->previous;
    event = event->previous;
  }
  for (unsigned count = 0; event; event = event->previous)
    if (event->kind != EVENT_OVERWRITTEN && (count++ < EVENT_LIMIT || !event->previous))
      tell_event(&story, event);
  /* A global has no first event. */
  if (!birth_of(&finding->object) || birth_of(&finding->object)->kind > EVENT_LOADED)
    list_push(arena, story.backward,
              (Remark){walk->subject->function->location, "the function starts with no reference to it"});

  Diagnostic diagnostic = {.is_warning = true, .warning = warning_for(finding->fault)};
  const char *headline = arena_printf(arena, faults[finding->fault].headline, describe_object(walk, &finding->object));
  list_push(arena, diagnostic.remarks, (Remark){finding->location, headline});
  while (story.backward.count)
    list_push(arena, diagnostic.remarks, list_pop(story.backward));
  return diagnostic;
}
