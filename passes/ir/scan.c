/* Splits the IR's text into tokens. */
#include "ir/scan.h"
#include "ir/syntax.h"

#include <ctype.h>
#include <string.h>

typedef struct Scanner {
  Arena *arena;
  const char *at;
} Scanner;

static char *copy_since(const Scanner *scanner, const char *start)
{
  size_t length = (size_t)(scanner->at - start);
  return memcpy(arena_alloc(scanner->arena, length + 1), start, length);
}

static bool is_digit(char character)
{
  return character >= '0' && character <= '9';
}

static bool is_number_character(char character)
{
  return is_name_character(character) || character == '.' || character == '+' || character == '-';
}

static const char *scan_run(Scanner *scanner, bool (*belongs)(char))
{
  const char *start = scanner->at;
  while (belongs(*scanner->at))
    scanner->at++;
  return copy_since(scanner, start);
}

static int hexadecimal_digit(char character)
{
  static const char digits[] = "0123456789abcdef";
  const char *found = character ? strchr(digits, tolower((unsigned char)character)) : NULL;
  return found ? (int)(found - digits) : -1;
}

/* Null if it is malformed. */
static const char *scan_string(Scanner *scanner)
{
  const char *start = ++scanner->at;
  scanner->at += strcspn(start, "\"\n");
  if (*scanner->at != '"')
    return NULL;
  char *text = copy_since(scanner, start), *to = text;
  scanner->at++;
  for (const char *from = text; *from; from++) {
    if (*from != '\\') {
      *to++ = *from;
      continue;
    }
    if (hexadecimal_digit(from[1]) < 0 || hexadecimal_digit(from[2]) < 0)
      return NULL;
    *to++ = (char)(16 * hexadecimal_digit(from[1]) + hexadecimal_digit(from[2]));
    from += 2;
  }
  *to = '\0';
  return text;
}

static Token string_token(Scanner *scanner, TokenKind kind)
{
  const char *text = scan_string(scanner);
  return text ? (Token){.kind = kind, .text = text} : (Token){.kind = TOKEN_ERROR, .text = "malformed string"};
}

static Token scan_name(Scanner *scanner, TokenKind kind)
{
  bool (*is_plain)(char) = kind == TOKEN_LOCAL ? is_name_character : is_symbol_character;
  char first = *++scanner->at;
  if (first != '"' && !is_plain(first))
    return (Token){.kind = TOKEN_ERROR, .text = arena_printf(scanner->arena, "no name after '%c'", scanner->at[-1])};
  Token token = first == '"' ? string_token(scanner, kind) : (Token){.kind = kind, .text = scan_run(scanner, is_plain)};
  if (token.kind == TOKEN_LOCAL && *scanner->at == '.') {
    scanner->at++;
    scan_run(scanner, is_digit);
  }
  if (token.kind == TOKEN_LOCAL && is_digit(first))
    token.text = NULL;
  return token;
}

static Token scan_token(Scanner *scanner)
{
  static const char sigils[] = "%@^$"; /* in the order of their kinds */
  const char *start = scanner->at;
  if (strchr(sigils, *start))
    return scan_name(scanner, (TokenKind)(TOKEN_LOCAL + (strchr(sigils, *start) - sigils)));
  if (*start == '"')
    return string_token(scanner, TOKEN_STRING);
  bool is_arrow = start[0] == '-' && start[1] == '>';
  if (is_arrow || strchr("()[]{}<>,:=?", *start)) {
    scanner->at += 1 + is_arrow;
    return (Token){.kind = TOKEN_WORD, .text = copy_since(scanner, start)};
  }
  if (!is_number_character(*start))
    return (Token){.kind = TOKEN_ERROR, .text = arena_printf(scanner->arena, "stray '%c'", *start)};
  const char *text = scan_run(scanner, is_number_character);
  bool is_word = is_name_character(*text) && !is_digit(*text) && strcmp(text, "inf") != 0 && strcmp(text, "nan") != 0;
  return (Token){.kind = is_word ? TOKEN_WORD : TOKEN_NUMBER, .text = text};
}

const Token *scan_tokens(Arena *arena, const char *text)
{
  Scanner scanner = {arena, text};
  LIST_OF(Token) tokens = {0};
  for (unsigned line = 1;;) {
    scanner.at += strspn(scanner.at, " \t\r");
    if (*scanner.at == ';')
      scanner.at += strcspn(scanner.at, "\n");
    const char *start = scanner.at;
    if (*start && *start != '\n') {
      Token token = scan_token(&scanner);
      list_push(arena, tokens, (Token){token.kind, line, copy_since(&scanner, start), token.text});
      if (token.kind == TOKEN_ERROR)
        return tokens.items;
      continue;
    }
    if (tokens.count && list_last(tokens).kind != TOKEN_NEWLINE)
      list_push(arena, tokens, (Token){TOKEN_NEWLINE, line, "end of line", ""});
    if (!*scanner.at++) {
      list_push(arena, tokens, (Token){TOKEN_END, line, "end of text", ""});
      return tokens.items;
    }
    line++;
  }
}
