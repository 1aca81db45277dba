/* Works out what a variadic call does with each argument, from its contract and its format string. */
#include "ownership/model.h"

#include <string.h>

/* The longest code that `text` starts with; of two that are the same, the later. */
static const Code *code_at(const Format *format, const char *text)
{
  const Code *best = NULL;
  for (unsigned i = 0; i < format->codes.count; i++) {
    const Code *code = &format->codes.items[i];
    if (strncmp(text, code->text, strlen(code->text)) == 0 && (!best || strlen(code->text) >= strlen(best->text)))
      best = code;
  }
  return best;
}

/* In a GVariant type, `a` and `m` are prefixes, brackets group, and any other character is a whole type. */
static const char *after_type(const char *text)
{
  for (int depth = 0; *text;) {
    char letter = *text++;
    depth += (letter == '(' || letter == '{') - (letter == ')' || letter == '}');
    if (depth <= 0 && letter != 'a' && letter != 'm')
      break;
  }
  return text;
}

/* Stops at a code that it does not know, since that may take any number of arguments. */
static void add_format_effects(Arena *arena, EffectList *effects, const Contract *contract, unsigned argument_count,
                               const char *text)
{
  Effect next = contract->rest;
  for (const Code *code = code_at(contract->format, text); code && !code->ends;
       code = code_at(contract->format, text)) {
    for_each (use, code->uses) {
      next.kind = use.kind;
      if (use.has_effect && next.argument <= argument_count)
        list_push(arena, *effects, next);
      next.argument++;
    }
    if (code->makes_optional)
      next.when = WHEN_MAYBE;
    text += strlen(code->text);
    if (code->precedes_type)
      text = after_type(text);
  }
}

EffectList effects_of_call(Arena *arena, const Contract *contract, unsigned argument_count, const char *format)
{
  EffectList effects = {0};
  for_each (effect, contract->effects)
    if (effect.argument <= argument_count)
      list_push(arena, effects, effect);
  if (!contract->format)
    for (Effect next = contract->rest; next.argument && next.argument <= argument_count; next.argument++)
      list_push(arena, effects, next);
  else if (format)
    add_format_effects(arena, &effects, contract, argument_count, format);
  return effects;
}
