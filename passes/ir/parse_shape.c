/* Reads shapes. Those that are written alike are one Shape, since shapes compare by address. */
#include "ir/parser.h"

#include <inttypes.h>

static Shape *new_shape(Parser *parser, Shape shape, int64_t length)
{
  Shape *made = arena_new(&parser->module->arena, Shape);
  *made = shape;
  list_push(&parser->scratch, parser->shapes, (ParsedShape){made, length});
  return made;
}

/* A pointer or an array. */
static const Shape *derived_shape(Parser *parser, Shape shape, int64_t length)
{
  const char *key = arena_printf(&parser->scratch, "%d %" PRId64 " %p", shape.kind, length, (void *)shape.element);
  void **entry = name_entry(&parser->derived_shapes, key);
  if (!*entry)
    *entry = new_shape(parser, shape, length);
  return *entry;
}

static Shape *named_shape(Parser *parser, const Token *name)
{
  Mention *found = mention(parser, &parser->records, name);
  if (!found->thing)
    found->thing = new_shape(parser, (Shape){.size = UNKNOWN_SIZE}, UNKNOWN_SIZE);
  return found->thing;
}

static const Shape *parse_array(Parser *parser)
{
  int64_t length = accept_word(parser, "?") ? UNKNOWN_SIZE : parse_integer(parser);
  expect_word(parser, "x");
  const Shape *element = parse_shape(parser);
  expect_word(parser, "]");
  return derived_shape(parser, (Shape){.kind = SHAPE_ARRAY, .element = element}, length);
}

const Shape *parse_shape(Parser *parser)
{
  if (parser->token->kind == TOKEN_SHAPE)
    return named_shape(parser, parser->token++);
  if (accept_word(parser, "["))
    return parse_array(parser);
  Type type = parse_type(parser);
  const Shape *target = type == TY_PTR ? parse_angled_shape(parser) : NULL;
  if (!target)
    return scalar_shape(type);
  Shape pointer = {
      .kind = SHAPE_SCALAR, .size = type_size(type), .scalar = type, .element = target, .holds_pointer = true};
  return derived_shape(parser, pointer, UNKNOWN_SIZE);
}

const Shape *parse_angled_shape(Parser *parser)
{
  if (!accept_word(parser, "<"))
    return NULL;
  const Shape *shape = parse_shape(parser);
  expect_word(parser, ">");
  return shape;
}

static bool accept_shape_attribute(Parser *parser, void *object)
{
  Shape *shape = object;
  if (!accept_key(parser, "size"))
    return accept_flag(parser, shape_flags, shape);
  shape->size = parse_integer(parser);
  return true;
}

static void parse_fields(Parser *parser, Shape *record)
{
  do {
    int64_t offset = parse_integer(parser);
    expect_word(parser, ":");
    list_push(&parser->module->arena, record->fields, (Field){offset, parse_shape(parser)});
  } while (accept_word(parser, ","));
  expect_word(parser, "}");
}

bool accept_shape_definition(Parser *parser)
{
  bool is_union = at_word(parser, "union"), is_opaque = at_word(parser, "opaque");
  if (!is_union && !is_opaque && !at_word(parser, "struct"))
    return false;
  parser->token++;
  const Token *name = expect_token(parser, TOKEN_SHAPE, "a shape's name");
  Shape *shape = named_shape(parser, name);
  mark_defined(parser, &parser->records, name);
  shape->kind = is_opaque ? SHAPE_OPAQUE : SHAPE_RECORD;
  shape->is_union = is_union;
  parse_attributes(parser, accept_shape_attribute, shape);
  if (!is_opaque && accept_word(parser, "{"))
    parse_fields(parser, shape);
  return true;
}

static bool raise_flag(bool *flag, bool truth)
{
  bool rises = truth && !*flag;
  *flag |= truth;
  return rises;
}

/* Returns whether `whole` learned something. */
static bool inherit_contents(Shape *whole, const Shape *part)
{
  bool changed = raise_flag(&whole->may_reach_float, part->may_reach_float);
  if (whole->kind != SHAPE_SCALAR) {
    changed |= raise_flag(&whole->holds_float, part->holds_float);
    changed |= raise_flag(&whole->holds_pointer, part->holds_pointer);
  }
  return changed;
}

static int64_t array_size(int64_t length, const Shape *element)
{
  int64_t size;
  return length < 0 || element->size < 0 || __builtin_mul_overflow(length, element->size, &size) ? UNKNOWN_SIZE : size;
}

void finish_shapes(Parser *parser)
{
  close_scope(parser, &parser->records);
  for_each (parsed, parser->shapes)
    if (parsed.shape->kind == SHAPE_ARRAY)
      parsed.shape->size = array_size(parsed.length, parsed.shape->element);
  /* Records may point to each other. */
  for (bool changed = true; changed;) {
    changed = false;
    for_each (parsed, parser->shapes) {
      if (parsed.shape->element)
        changed |= inherit_contents(parsed.shape, parsed.shape->element);
      for_each (field, parsed.shape->fields)
        changed |= inherit_contents(parsed.shape, field.shape);
    }
  }
}
