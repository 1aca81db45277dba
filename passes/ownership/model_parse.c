/* Reads the text of a model: a version line, then entries of the form `subject FACT...: NAME...`.

   An entry goes on over indented lines. model_facts.c knows what each fact means. */
#include "ownership/model.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$" DIGITS
#define HEADER "autodiff-model"

typedef struct Reader {
  Models *models;
  const char *file;
  const char *at;
  unsigned line;      /* of `at` */
  unsigned last_line; /* of the last thing read, or of the next if that is in the same entry */
  bool is_in_entry;   /* `at` is not at the end, nor in the first column */
  ModelError *error;
} Reader;

/* What the entry says of each of its names. */
typedef struct Facts {
  Contract contract;
  TypeFacts type;
  VariableFacts variable;
  Code code;
} Facts;

static const char *const subject_words[SUBJECT_COUNT] = {"function", "type", "variable", "format"};

/* Keeps the first error. Always returns false. */
__attribute__((format(printf, 2, 3))) static bool fail(Reader *reader, const char *format, ...)
{
  if (reader->error)
    return false;
  va_list arguments;
  va_start(arguments, format);
  reader->error = arena_new(reader->models->arena, ModelError);
  *reader->error =
      (ModelError){reader->file, reader->last_line, arena_vprintf(reader->models->arena, format, arguments)};
  va_end(arguments);
  return false;
}

static bool fail_expecting(Reader *reader, const char *what)
{
  if (!reader->is_in_entry)
    return fail(reader, "expected %s, but the entry ends here; indent a line that continues it", what);
  if ((unsigned char)*reader->at > '~' || *reader->at < ' ')
    return fail(reader, "expected %s, but found the byte 0x%02x; outside comments, use printable ASCII", what,
                (unsigned char)*reader->at);
  size_t length = strcspn(reader->at, BLANKS "\n");
  return fail(reader, "expected %s, but found '%.*s'", what, length < 60 ? (int)length : 60, reader->at);
}

/* Moves past `length` bytes, and the blanks, comments and line ends after them. */
static void advance(Reader *reader, size_t length)
{
  reader->last_line = reader->line;
  for (reader->at += length;; reader->at++, reader->line++) {
    reader->at += strspn(reader->at, BLANKS);
    if (*reader->at == '#')
      reader->at += strcspn(reader->at, "\n");
    if (*reader->at != '\n')
      break;
  }
  reader->is_in_entry = *reader->at && (reader->line == reader->last_line || reader->at[-1] != '\n');
  if (reader->is_in_entry)
    reader->last_line = reader->line;
}

static bool accept(Reader *reader, char mark)
{
  if (!reader->is_in_entry || *reader->at != mark)
    return false;
  advance(reader, 1);
  return true;
}

static const char *take(Reader *reader, size_t length)
{
  char *text = memcpy(arena_alloc(reader->models->arena, length + 1), reader->at, length);
  advance(reader, length);
  return text;
}

/* A word, with `suffix` if that follows it. Null after an error. */
static const char *read_word(Reader *reader, const char *suffix, const char *what)
{
  size_t length = reader->is_in_entry ? strspn(reader->at, WORD_LETTERS) : 0;
  if (!length) {
    fail_expecting(reader, what);
    return NULL;
  }
  return take(reader, length + (strncmp(reader->at + length, suffix, strlen(suffix)) == 0 ? strlen(suffix) : 0));
}

static bool read_fact(Reader *reader, Fact *fact)
{
  fact->word = read_word(reader, "", "a fact, or ':' and then names");
  if (!fact->word || !accept(reader, '('))
    return fact->word != NULL;
  do {
    const char *operand = read_word(reader, "...", "an argument's number");
    if (!operand)
      return false;
    list_push(reader->models->arena, fact->operands, operand);
  } while (accept(reader, ','));
  return accept(reader, ')') || fail_expecting(reader, "',' or ')'");
}

static const char *add_fact(Models *models, Subject subject, Facts *facts, const Fact *fact)
{
  switch (subject) {
  case SUBJECT_FUNCTION:
    return add_function_fact(models, &facts->contract, fact);
  case SUBJECT_TYPE:
    return add_type_fact(models, &facts->type, fact);
  case SUBJECT_VARIABLE:
    return add_variable_fact(models, &facts->variable, fact);
  default:
    return add_code_fact(models, &facts->code, fact);
  }
}

static bool fail_on_line(Reader *reader, unsigned line, const char *message)
{
  reader->last_line = line;
  return fail(reader, "%s", message);
}

/* Reads up to and past the colon. */
static bool read_facts(Reader *reader, Subject subject, Facts *facts)
{
  unsigned line = reader->last_line;
  const char *fault = NULL;
  while (!fault && !accept(reader, ':')) {
    Fact fact = {0};
    line = reader->last_line;
    if (!read_fact(reader, &fact))
      return false;
    fault = add_fact(reader->models, subject, facts, &fact);
  }
  if (!fault && subject == SUBJECT_FUNCTION)
    fault = finish_contract(&facts->contract);
  return !fault || fail_on_line(reader, line, fault);
}

static bool read_name(Reader *reader, Subject subject, void *facts)
{
  unsigned line = reader->last_line;
  size_t length = strspn(reader->at, WORD_LETTERS);
  length += length && reader->at[length] == '*';
  /* strchr also finds the null at the end. */
  if (!reader->is_in_entry || !length || strchr(DIGITS, *reader->at) || !strchr(BLANKS "\n#,", reader->at[length]))
    return fail_expecting(reader, "a name, or a prefix and '*'");
  const char *name = take(reader, length);
  Entry *entry = enter_name(reader->models, subject, name);
  if (entry->reading == reader->models->readings)
    return fail_on_line(reader, line,
                        arena_printf(reader->models->arena, "'%s' is also on line %u; give all its facts in one entry",
                                     name, entry->line));
  entry->facts = facts;
  entry->reading = reader->models->readings;
  entry->line = line;
  accept(reader, ',');
  return true;
}

static bool read_code(Reader *reader, Format *format, Code code)
{
  size_t length = reader->is_in_entry && *reader->at == '"' ? strcspn(reader->at + 1, "\"\n") : 0;
  if (!length || reader->at[length + 1] != '"')
    return fail_expecting(reader, "a code in double quotes, such as \"s#\"");
  reader->at++;
  code.text = arena_printf(reader->models->arena, "%.*s", (int)length, reader->at);
  advance(reader, length + 1);
  list_push(reader->models->arena, format->codes, code);
  accept(reader, ',');
  return true;
}

/* Unlike the others, the entries for one format add up. */
static bool read_format(Reader *reader, Facts *facts)
{
  const char *name = read_word(reader, "", "the format's name");
  if (!name || !read_facts(reader, SUBJECT_FORMAT, facts))
    return false;
  Entry *entry = enter_name(reader->models, SUBJECT_FORMAT, name);
  if (!entry->facts)
    entry->facts = arena_new(reader->models->arena, Format);
  while (read_code(reader, entry->facts, facts->code) && reader->is_in_entry) {
  }
  return !reader->error;
}

static bool read_entry(Reader *reader)
{
  reader->last_line = reader->line;
  reader->is_in_entry = true;
  size_t length = strspn(reader->at, WORD_LETTERS);
  Subject subject = 0;
  while (subject < SUBJECT_COUNT &&
         (strlen(subject_words[subject]) != length || strncmp(reader->at, subject_words[subject], length) != 0))
    subject++;
  if (subject == SUBJECT_COUNT)
    return fail_expecting(reader, "'function', 'type', 'variable', 'format' or an indented line");
  advance(reader, length);

  Facts *facts = arena_new(reader->models->arena, Facts);
  if (subject == SUBJECT_FORMAT)
    return read_format(reader, facts);
  void *const parts[] = {&facts->contract, &facts->type, &facts->variable};
  if (read_facts(reader, subject, facts))
    while (read_name(reader, subject, parts[subject]) && reader->is_in_entry) {
    }
  return !reader->error;
}

static bool read_version(Reader *reader)
{
  advance(reader, 0);
  if (*reader->at)
    reader->last_line = reader->line;
  if (strncmp(reader->at, HEADER, strlen(HEADER)) != 0)
    return fail(reader, "a model must start with the line '" HEADER " %d'", MODEL_VERSION);
  advance(reader, strlen(HEADER));
  size_t length = reader->is_in_entry ? strspn(reader->at, DIGITS) : 0;
  if (!length || *reader->at == '0')
    return fail_expecting(reader, "a version such as 1");
  if (strtoul(reader->at, NULL, 10) > MODEL_VERSION)
    return fail(reader, "this model has version %.*s, and the plugin reads up to version %d; use a later libautodiff",
                (int)length, reader->at, MODEL_VERSION);
  advance(reader, length);
  return !reader->is_in_entry || fail_expecting(reader, "an entry at the start of a line");
}

const ModelError *parse_model(Models *models, const char *file, const char *text, size_t size)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  Reader reader = {.models = models, .file = file, .at = text, .line = 1, .last_line = 1};
  models->readings++;
  if (strlen(text) != size) {
    for (; *text; text++)
      reader.last_line += *text == '\n';
    fail(&reader, "this file has a null byte, as UTF-16 and binary files do; save it as UTF-8 text");
    return reader.error;
  }
  if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
    reader.at += strlen(byte_order_mark);
  if (read_version(&reader))
    while (*reader.at && read_entry(&reader)) {
    }
  return reader.error;
}
