/* The tokens of the IR's text. */
#ifndef AUTODIFF_SCAN_H
#define AUTODIFF_SCAN_H

#include "ir/arena.h"

typedef enum TokenKind {
  TOKEN_END,
  TOKEN_NEWLINE,
  TOKEN_ERROR, /* its text is the message */
  TOKEN_WORD,  /* also punctuation */
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_LOCAL,  /* % */
  TOKEN_SYMBOL, /* @ */
  TOKEN_LABEL,  /* ^ */
  TOKEN_SHAPE   /* $ */
} TokenKind;

typedef struct Token {
  TokenKind kind;
  unsigned line;
  const char *spelling; /* as written */
  const char *text;     /* without its sigil, its quotes, or a local's count; null for a local that is only a number */
} Token;

/* The last token is an end or an error. Each line that is not blank ends in one newline. */
const Token *scan_tokens(Arena *arena, const char *text);

#endif
