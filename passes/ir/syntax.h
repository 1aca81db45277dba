/* What the printer and the parser share: the words for flags, and a table keyed by text. docs/ir.md has the syntax. */
#ifndef AUTODIFF_SYNTAX_H
#define AUTODIFF_SYNTAX_H

#include "ir/ir.h"

/* A `bool` field of some struct. Tables of these end with a null word. */
typedef struct Flag {
  const char *word;
  size_t offset;
} Flag;

extern const Flag instr_flags[], function_flags[], symbol_flags[], shape_flags[];

/* By PassingKind; null for PASS_VALUE. */
extern const char *const passing_words[PASS_RESULT + 1];

/* These may be in a name without quotes. A symbol's name may also have '.' and '#'. */
bool is_name_character(char character);
bool is_symbol_character(char character);

/* The type of a number that is written without one: f64 if it looks like a float, else i64. */
Type implied_type(const char *number);

/* `(Names){.by_hash.arena = arena}` is an empty table. */
typedef struct Names {
  Map by_hash;
} Names;

/* The place for what `text` names, which starts as null. The text is not copied. */
void **name_entry(Names *names, const char *text);

#endif
