/* The parser's steps over tokens, and its scopes. The first fault ends the parse. */
#include "ir/parser.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void parse_error(Parser *parser, const Token *token, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vprintf(&parser->scratch, format, arguments);
  va_end(arguments);
  parser->error = arena_printf(&parser->module->arena, "%u: %s", token->line, message);
  longjmp(parser->on_error, 1);
}

void fail_expecting(Parser *parser, const char *what)
{
  const Token *token = parser->token;
  const char *quote = token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE ? "" : "'";
  parse_error(parser, token, "expected %s, found %s%s%s", what, quote, token->spelling, quote);
}

bool at_word(const Parser *parser, const char *word)
{
  return parser->token->kind == TOKEN_WORD && strcmp(parser->token->text, word) == 0;
}

bool accept_word(Parser *parser, const char *word)
{
  bool is_next = at_word(parser, word);
  parser->token += is_next;
  return is_next;
}

void expect_word(Parser *parser, const char *word)
{
  if (!accept_word(parser, word))
    fail_expecting(parser, arena_printf(&parser->scratch, "'%s'", word));
}

const Token *expect_token(Parser *parser, TokenKind kind, const char *what)
{
  if (parser->token->kind != kind)
    fail_expecting(parser, what);
  return parser->token++;
}

int64_t parse_integer(Parser *parser)
{
  const Token *token = expect_token(parser, TOKEN_NUMBER, "an integer");
  char *end;
  errno = 0;
  int64_t number = strtoll(token->text, &end, 10);
  if (*end || errno)
    parse_error(parser, token, "'%s' is not a 64-bit integer", token->text);
  return number;
}

Type parse_type(Parser *parser)
{
  for (Type type = 0; type < TY_COUNT; type++)
    if (accept_word(parser, type_table[type].name))
      return type;
  fail_expecting(parser, "a type");
}

bool accept_key(Parser *parser, const char *word)
{
  if (!accept_word(parser, word))
    return false;
  expect_word(parser, "=");
  return true;
}

bool accept_flag(Parser *parser, const Flag *flags, void *object)
{
  for (; flags->word; flags++)
    if (accept_word(parser, flags->word)) {
      *(bool *)((char *)object + flags->offset) = true;
      return true;
    }
  return false;
}

void parse_attributes(Parser *parser, bool (*accept_attribute)(Parser *, void *object), void *object)
{
  if (accept_word(parser, "["))
    while (!accept_word(parser, "]"))
      if (!accept_attribute(parser, object))
        fail_expecting(parser, "an attribute");
}

Mention *mention(Parser *parser, Scope *scope, const Token *name)
{
  scope->names.by_hash.arena = &parser->scratch;
  void **entry = name_entry(&scope->names, name->spelling);
  if (!*entry) {
    Mention *fresh = arena_new(&parser->scratch, Mention);
    fresh->first = name;
    list_push(&parser->scratch, scope->mentions, fresh);
    *entry = fresh;
  }
  return *entry;
}

void mark_defined(Parser *parser, Scope *scope, const Token *name)
{
  Mention *found = mention(parser, scope, name);
  if (found->is_defined)
    parse_error(parser, name, "'%s' is defined twice", name->spelling);
  found->is_defined = true;
}

void close_scope(Parser *parser, Scope *scope)
{
  for_each (found, scope->mentions)
    if (!found->is_defined)
      parse_error(parser, found->first, "'%s' is not defined", found->first->spelling);
  *scope = (Scope){0};
}
