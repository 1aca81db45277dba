/* The words of the model format, and what each one sets. docs/models.md explains them. */
#include "ownership/model.h"

#include <stdlib.h>
#include <string.h>

typedef enum WordKind { WORD_EFFECT, WORD_FORMAT, WORD_RESULT, WORD_SUCCESS, WORD_ARGUMENT, WORD_FLAG } WordKind;

typedef struct Word {
  const char *text;
  WordKind kind;
  unsigned value;       /* an EffectKind, a ResultKind, or the offset of a field */
  unsigned least, most; /* operands */
  const char *usage;
} Word;

#define EFFECT(text, kind)                                                                                             \
  {                                                                                                                    \
    text, WORD_EFFECT, kind, 1, 1, "(N)"                                                                               \
  }
#define HELD(text, kind)                                                                                               \
  {                                                                                                                    \
    text, WORD_EFFECT, kind, 1, 2, "(N) or (N, HOLDER)"                                                                \
  }
#define RESULT(text, kind)                                                                                             \
  {                                                                                                                    \
    text, WORD_RESULT, kind, 0, 0, ""                                                                                  \
  }
#define FLAG(text, type, field)                                                                                        \
  {                                                                                                                    \
    text, WORD_FLAG, offsetof(type, field), 0, 0, ""                                                                   \
  }

static const Word function_words[] = {
    EFFECT("borrows", EFFECT_BORROWS),
    EFFECT("retains", EFFECT_RETAINS),
    EFFECT("releases", EFFECT_RELEASES),
    HELD("consumes", EFFECT_CONSUMES),
    HELD("keeps", EFFECT_KEEPS),
    HELD("sinks", EFFECT_SINKS),
    EFFECT("adopts", EFFECT_ADOPTS),
    EFFECT("settles", EFFECT_SETTLES),
    EFFECT("escapes", EFFECT_ESCAPES),
    EFFECT("clears", EFFECT_CLEARS),
    EFFECT("out_null", EFFECT_OUT_NULL),
    EFFECT("out_owned", EFFECT_OUT_OWNED),
    HELD("out_borrowed", EFFECT_OUT_BORROWED),
    {"format", WORD_FORMAT, 0, 3, 4, "(NAME, STRING, FIRST) or (NAME, STRING, FIRST, HOLDER)"},
    RESULT("returns_owned", RESULT_OWNED),
    RESULT("returns_floating", RESULT_FLOATING),
    {"returns_borrowed", WORD_RESULT, RESULT_BORROWED, 0, 1, "(N) or nothing"},
    RESULT("returns_immortal", RESULT_IMMORTAL),
    {"returns_argument", WORD_RESULT, RESULT_ARGUMENT, 1, 1, "(N)"},
    {"returns_stolen", WORD_RESULT, RESULT_STOLEN, 1, 1, "(N)"},
    RESULT("returns_null", RESULT_NULL),
    {"success", WORD_SUCCESS, 0, 1, 1, "(zero), (nonzero), (positive) or (nonnegative)"},
    {"out_error", WORD_ARGUMENT, offsetof(Contract, error_argument), 1, 1, "(N)"},
    {"zero_if_null", WORD_ARGUMENT, offsetof(Contract, needed_argument), 1, 1, "(N)"},
    FLAG("never_null", Contract, is_never_null),
    FLAG("tells_failure", Contract, tells_failure),
    FLAG("no_ownership_check", Contract, is_unchecked),
    {0},
};

static const Word type_words[] = {
    FLAG("refcounted", TypeFacts, is_refcounted), FLAG("base", TypeFacts, is_base),
    FLAG("floating", TypeFacts, is_floating),     FLAG("methods", TypeFacts, has_methods),
    FLAG("lends", TypeFacts, lends_items),        {0},
};

static const Word code_words[] = {
    FLAG("ends", Code, ends),
    FLAG("optional", Code, makes_optional),
    FLAG("typed", Code, precedes_type),
    {0},
};

static const char *const success_words[] = {[SUCCESS_ZERO] = "zero",
                                            [SUCCESS_NONZERO] = "nonzero",
                                            [SUCCESS_POSITIVE] = "positive",
                                            [SUCCESS_NONNEGATIVE] = "nonnegative"};

static const char *const when_suffixes[] = {
    [WHEN_ALWAYS] = "", [WHEN_SUCCESS] = "_on_success", [WHEN_MAYBE] = "_maybe"};

/* Only an effect or a format may have a suffix, and only if `when` is not null. */
static const Word *find_word(const Word *words, const char *text, When *when)
{
  for (const Word *word = words; word->text; word++) {
    size_t length = strlen(word->text);
    if (strncmp(text, word->text, length) != 0)
      continue;
    if (!text[length])
      return word;
    for (When suffix = 0; when && word->kind <= WORD_FORMAT && suffix < countof(when_suffixes); suffix++)
      if (strcmp(text + length, when_suffixes[suffix]) == 0) {
        *when = suffix;
        return word;
      }
  }
  return NULL;
}

static const char *unknown_word(Models *models, const Fact *fact, const char *subject, const Word *words,
                                const char *others)
{
  const char *known = "";
  for (const Word *word = words; word->text; word++)
    known = arena_printf(models->arena, "%s%s%s", known, *known ? ", " : "", word->text);
  return arena_printf(models->arena, "'%s' is not a fact of a %s; names go after the ':', and the facts are %s%s",
                      fact->word, subject, known, others);
}

static const char *misused(Models *models, const Fact *fact, const char *usage)
{
  if (!*usage)
    return arena_printf(models->arena, "write '%s' with no parentheses", fact->word);
  return arena_printf(models->arena, "write '%s' and then %s%s", fact->word, usage,
                      strstr(usage, "(N") ? ", where arguments count from 1" : "");
}

static const char *set_flag(Models *models, void *facts, const Word *word, const Fact *fact)
{
  *(bool *)((char *)facts + word->value) = true;
  return fact->operands.count ? misused(models, fact, "") : NULL;
}

/* NO_ARGUMENT unless the text is an argument's number and then `suffix`. */
static unsigned argument_number(const char *text, const char *suffix)
{
  char *end = NULL;
  unsigned long number = strtoul(text, &end, 10);
  return number < THE_RESULT && strcmp(end, suffix) == 0 ? (unsigned)number : NO_ARGUMENT;
}

/* The holder is the operand at `index`, if there is one. Returns whether that is well formed. */
static bool read_holder(const Fact *fact, unsigned index, Effect *effect)
{
  if (index >= fact->operands.count)
    return true;
  const char *text = fact->operands.items[index];
  effect->holder = strcmp(text, "result") == 0 ? THE_RESULT : argument_number(text, "");
  return effect->holder != NO_ARGUMENT;
}

static const char *set_rest(Contract *contract, Effect rest)
{
  if (contract->rest.argument)
    return "this entry already describes the variadic arguments; keep one 'format' or one effect with '...'";
  contract->rest = rest;
  return NULL;
}

static const char *add_effect(Models *models, Contract *contract, const Word *word, const Fact *fact, When when)
{
  bool is_rest = strchr(fact->operands.items[0], '.') != NULL;
  Effect effect = {word->value, when, argument_number(fact->operands.items[0], is_rest ? "..." : ""), NO_ARGUMENT};
  if (!effect.argument || !read_holder(fact, 1, &effect))
    return misused(models, fact, word->usage);
  if (effect.holder == effect.argument)
    return "an argument cannot be its own holder; name another argument, or 'result'";
  if (is_rest)
    return set_rest(contract, effect);
  list_push(models->arena, contract->effects, effect);
  return NULL;
}

static const char *add_format(Models *models, Contract *contract, const Word *word, const Fact *fact, When when)
{
  Effect rest = {.when = when, .argument = argument_number(fact->operands.items[2], "")};
  contract->format_argument = argument_number(fact->operands.items[1], "");
  if (!rest.argument || !contract->format_argument || !read_holder(fact, 3, &rest))
    return misused(models, fact, word->usage);
  if (rest.argument <= contract->format_argument)
    return "a format string must come before the first argument that it describes; swap the two numbers";
  contract->format = find_facts(models, SUBJECT_FORMAT, fact->operands.items[0]);
  if (!contract->format)
    return arena_printf(models->arena, "there is no format '%s'; give its codes in 'format' entries above this one",
                        fact->operands.items[0]);
  return set_rest(contract, rest);
}

static const char *set_result(Models *models, Contract *contract, const Word *word, const Fact *fact)
{
  if (contract->result != RESULT_UNKNOWN)
    return "this entry already describes the result; keep one of the 'returns_' facts";
  contract->result = word->value;
  if (!fact->operands.count)
    return NULL;
  contract->result_argument = argument_number(fact->operands.items[0], "");
  return contract->result_argument ? NULL : misused(models, fact, word->usage);
}

static const char *set_success(Models *models, Contract *contract, const Word *word, const Fact *fact)
{
  for (contract->success = 0; contract->success < countof(success_words); contract->success++)
    if (strcmp(fact->operands.items[0], success_words[contract->success]) == 0)
      return NULL;
  return misused(models, fact, word->usage);
}

const char *add_function_fact(Models *models, Contract *contract, const Fact *fact)
{
  When when = WHEN_ALWAYS;
  const Word *word = find_word(function_words, fact->word, &when);
  if (!word)
    return unknown_word(models, fact, "function", function_words, "");
  if (fact->operands.count < word->least || fact->operands.count > word->most)
    return misused(models, fact, word->usage);
  switch (word->kind) {
  case WORD_EFFECT:
    return add_effect(models, contract, word, fact, when);
  case WORD_FORMAT:
    return add_format(models, contract, word, fact, when);
  case WORD_RESULT:
    return set_result(models, contract, word, fact);
  case WORD_SUCCESS:
    return set_success(models, contract, word, fact);
  case WORD_ARGUMENT: {
    unsigned *position = (unsigned *)((char *)contract + word->value);
    *position = argument_number(fact->operands.items[0], "");
    return *position ? NULL : misused(models, fact, word->usage);
  }
  default:
    return set_flag(models, contract, word, fact);
  }
}

const char *finish_contract(Contract *contract)
{
  bool is_conditional = contract->error_argument || contract->rest.when == WHEN_SUCCESS;
  for_each (effect, contract->effects) {
    is_conditional |= effect.when == WHEN_SUCCESS;
    /* As with the attribute. */
    if (effect.kind == EFFECT_RETAINS && effect.when == WHEN_ALWAYS && contract->result == RESULT_UNKNOWN) {
      contract->result = RESULT_ARGUMENT;
      contract->result_argument = effect.argument;
    }
  }
  if (is_conditional && contract->success == SUCCESS_ZERO && contract->result != RESULT_UNKNOWN &&
      contract->result != RESULT_ARGUMENT)
    return "here success would mean a null result; add 'success(nonzero)'";
  return NULL;
}

const char *add_type_fact(Models *models, TypeFacts *type, const Fact *fact)
{
  const Word *word = find_word(type_words, fact->word, NULL);
  return word ? set_flag(models, type, word, fact) : unknown_word(models, fact, "type", type_words, "");
}

const char *add_variable_fact(Models *models, VariableFacts *variable, const Fact *fact)
{
  static const Word words[] = {FLAG("immortal", VariableFacts, is_immortal), {0}};
  if (strcmp(fact->word, "if_declared") == 0) {
    if (fact->operands.count != 1)
      return misused(models, fact, "(FUNCTION)");
    variable->if_declared = fact->operands.items[0];
    return NULL;
  }
  const Word *word = find_word(words, fact->word, NULL);
  return word ? set_flag(models, variable, word, fact) : unknown_word(models, fact, "variable", words, ", if_declared");
}

const char *add_code_fact(Models *models, Code *code, const Fact *fact)
{
  const Word *word = find_word(code_words, fact->word, NULL);
  if (word)
    return set_flag(models, code, word, fact);
  word = find_word(function_words, fact->word, NULL);
  if (word ? word->kind != WORD_EFFECT : strcmp(fact->word, "skips") != 0)
    return unknown_word(models, fact, "code", code_words, ", skips, and a function's effects, such as consumes");
  list_push(models->arena, code->uses, (Use){.has_effect = word != NULL, .kind = word ? word->value : EFFECT_BORROWS});
  return fact->operands.count ? misused(models, fact, "") : NULL;
}
