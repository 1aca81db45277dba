/* What the parts of the parser share: parse.c reads functions and variables, and parse_shape.c reads shapes. */
#ifndef AUTODIFF_PARSER_H
#define AUTODIFF_PARSER_H

#include "ir/scan.h"
#include "ir/syntax.h"

#include <setjmp.h>

/* A value, a block or a shape, which may be mentioned before it is defined. */
typedef struct Mention {
  void *thing;
  const Token *first;
  bool is_defined;
} Mention;

typedef struct Scope {
  Names names;
  LIST_OF(Mention *) mentions;
} Scope;

/* A shape whose size and contents are worked out at the end, when all records are known. */
typedef struct ParsedShape {
  Shape *shape;
  int64_t length; /* of an array, or UNKNOWN_SIZE */
} ParsedShape;

typedef struct Parser {
  Module *module;
  Arena scratch;
  const Token *token; /* the next */
  jmp_buf on_error;
  const char *error;
  Names symbols, derived_shapes;
  Scope locals, records;
  LIST_OF(ParsedShape) shapes;
} Parser;

/* Reading tokens; parser.c. */

_Noreturn void parse_error(Parser *parser, const Token *token, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_expecting(Parser *parser, const char *what);
bool at_word(const Parser *parser, const char *word);
bool accept_word(Parser *parser, const char *word);
void expect_word(Parser *parser, const char *word);
const Token *expect_token(Parser *parser, TokenKind kind, const char *what);
int64_t parse_integer(Parser *parser);
Type parse_type(Parser *parser);
/* Takes `word =`, if that is next. */
bool accept_key(Parser *parser, const char *word);
/* Sets the flag of `object` that the next word names, if any. */
bool accept_flag(Parser *parser, const Flag *flags, void *object);
/* Reads `[...]`, if that is next. `accept_attribute` takes one and returns true, or takes nothing. */
void parse_attributes(Parser *parser, bool (*accept_attribute)(Parser *, void *object), void *object);

/* A new mention has no `thing` yet. */
Mention *mention(Parser *parser, Scope *scope, const Token *name);
void mark_defined(Parser *parser, Scope *scope, const Token *name);
/* Fails if something was mentioned and not defined, and leaves the scope empty. */
void close_scope(Parser *parser, Scope *scope);

/* Shapes; parse_shape.c. */

const Shape *parse_shape(Parser *parser);
/* Reads `<shape>` if that is next, else returns null. */
const Shape *parse_angled_shape(Parser *parser);
/* Reads the definition of a struct, a union or an opaque shape, if one is next. */
bool accept_shape_definition(Parser *parser);
void finish_shapes(Parser *parser);

#endif
