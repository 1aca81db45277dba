/* GCC keeps no locations for an attribute in C, so the declaration is read again from its file. What is found there
   counts only if it spells out exactly what GCC parsed. */
#include "attribute_text.h"

namespace {

using Token = AttributeText::Token;
using Tokens = std::vector<Token>;

/* Reading the file */

std::string read_file(const char *path)
{
  std::string text;
  struct stat status;
  /* A pipe cannot be read twice. */
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : nullptr;
  if (file) {
    text.resize(status.st_size);
    text.resize(fread(&text[0], 1, text.size(), file));
    fclose(file);
  }
  return text;
}

bool is_word_character(char character)
{
  return ISIDNUM(character) || character == '$' || (character & 0x80);
}

/* Just past the first `closer` or newline that no backslash escapes. */
const char *skip_until(const char *next, char closer)
{
  for (; *next && *next != closer && *next != '\n'; next++)
    next += next[0] == '\\' && next[1];
  return next + (*next == closer && closer != '\n');
}

/* Comments and escaped newlines are tokens here, and all punctuation is single characters. */
const char *end_of_token(const char *start)
{
  if (start[0] == '/' && start[1] == '*') {
    const char *end = strstr(start + 2, "*/");
    return end ? end + 2 : start + strlen(start);
  }
  if (start[0] == '/' && start[1] == '/')
    return skip_until(start, '\n');
  if (*start == '"' || *start == '\'')
    return skip_until(start + 1, *start);
  if (*start == '\\')
    return start + 1 + strspn(start + 1, "\r") + (start[1 + strspn(start + 1, "\r")] == '\n');
  const char *end = start + 1;
  while (is_word_character(*start) && is_word_character(*end))
    end++;
  return end;
}

/* Leaves out directives, since an attribute is often under `#ifdef`. */
Tokens split_into_tokens(const std::string &text)
{
  Tokens tokens;
  bool is_directive = false;
  int line = 1, column = 1;
  for (const char *next = text.c_str(); *next;) {
    const char *end = end_of_token(next);
    is_directive = *next == '#' || (is_directive && *next != '\n');
    if (!is_directive && !ISSPACE(*next) && *next != '\\' && !(*next == '/' && end > next + 1))
      tokens.push_back({std::string(next, end), line, column});
    for (; next != end; next++) {
      line += *next == '\n';
      column = *next == '\n' ? 1 : column + 1;
    }
  }
  return tokens;
}

const Tokens &tokens_of_file(const char *path)
{
  static std::map<std::string, Tokens> files;
  auto [file, is_new] = files.try_emplace(path);
  if (is_new)
    file->second = split_into_tokens(read_file(path));
  return file->second;
}

/* Finding the attribute */

bool is_one_of(const Token &token, const char *characters)
{
  return token.text.size() == 1 && strchr(characters, token.text[0]);
}

/* Empty if it has several declarators. */
Tokens declaration_around(const Tokens &file, tree name, expanded_location point)
{
  auto first = std::partition_point(file.begin(), file.end(), [&](const Token &token) {
    return std::make_pair(token.line, token.column) < std::make_pair(point.line, point.column);
  });
  if (first == file.end() || first->line != point.line || first->column != point.column ||
      first->text != IDENTIFIER_POINTER(name))
    return {};
  while (first != file.begin() && !is_one_of(first[-1], ";{}"))
    --first;
  auto end = first;
  for (int depth = 0; end != file.end() && !is_one_of(*end, ";{}"); ++end) {
    depth += is_one_of(*end, "([") - is_one_of(*end, ")]");
    if (depth == 0 && end->text == ",")
      return {};
  }
  return {first, end};
}

/* Whether the token is directly inside `__attribute__((` or `[[`, and so is no argument of a macro. */
bool is_in_attribute_list(const Tokens &tokens, size_t at)
{
  int depth = 0;
  while (depth >= 0 && at > 0) {
    at--;
    depth += is_one_of(tokens[at], ")]") - is_one_of(tokens[at], "([");
  }
  if (depth >= 0 || at < 1 || tokens[at - 1].text != tokens[at].text)
    return false;
  return tokens[at].text == "[" ||
         (at >= 2 && (tokens[at - 2].text == "__attribute__" || tokens[at - 2].text == "__attribute"));
}

std::string spell_argument(tree argument)
{
  STRIP_NOPS(argument);
  if (TREE_CODE(argument) == STRING_CST)
    return '"' + std::string(TREE_STRING_POINTER(argument)) + '"';
  return tree_fits_uhwi_p(argument) ? std::to_string(tree_to_uhwi(argument)) : "";
}

/* The attribute that starts at this token, or none if it does not have these arguments. */
Tokens match_attribute(const Tokens &tokens, size_t start, tree list)
{
  size_t end = start + 1;
  auto take = [&](const std::string &text) { return end < tokens.size() && tokens[end].text == text && ++end; };
  for (tree link = list; link; link = TREE_CHAIN(link))
    if (!take(link == list ? "(" : ",") || !take(spell_argument(TREE_VALUE(link))))
      return {};
  if (list ? !take(")") : take("("))
    return {};
  return {tokens.begin() + start, tokens.begin() + end};
}

} // namespace

AttributeText::AttributeText(tree function_name, location_t location, tree list) : anchor(LOCATION_LOCUS(location))
{
  expanded_location point = expand_location(anchor);
  if (!point.file || linemap_location_from_macro_expansion_p(line_table, anchor))
    return;
  Tokens declaration = declaration_around(tokens_of_file(point.file), function_name, point);
  std::vector<size_t> starts;
  for (size_t at = 0; at < declaration.size(); at++)
    if (declaration[at].text == "differentiable" || declaration[at].text == "__differentiable__")
      starts.push_back(at);
  if (starts.size() == 1 && is_in_attribute_list(declaration, starts[0]))
    tokens = match_attribute(declaration, starts[0], list);
}

/* A file's lines are spread over several maps. Unknown if GCC has no column there, which drops the message's fix-its.
 */
location_t AttributeText::locate(int line, int column) const
{
  const line_map_ordinary *map = linemap_check_ordinary(linemap_lookup(line_table, anchor));
  while (int(map->to_line) > line && map->reason == LC_RENAME)
    map--;
  while (map != LINEMAPS_LAST_ORDINARY_MAP(line_table) && map[1].reason == LC_RENAME && int(map[1].to_line) <= line)
    map++;
  if (int(map->to_line) > line)
    return UNKNOWN_LOCATION;
  location_t location = linemap_position_for_line_and_column(line_table, map, line, column);
  expanded_location found = expand_location(location);
  bool is_right = found.line == line && found.column == column && strcmp(found.file, LOCATION_FILE(anchor)) == 0;
  return is_right ? location : UNKNOWN_LOCATION;
}

source_range AttributeText::range_of(const Token &token, int length) const
{
  return source_range::from_locations(locate(token.line, token.column), locate(token.line, token.column + length - 1));
}

void AttributeText::replace_argument(rich_location *message, unsigned index, const std::string &text) const
{
  if (!is_found())
    return;
  const Token &argument = tokens[2 + 2 * index];
  message->add_fixit_replace(range_of(argument, argument.text.size()), text.c_str());
}

/* The last argument goes with the comma before it, and any other with the one after it. */
void AttributeText::remove_argument(rich_location *message, unsigned index) const
{
  if (!is_found())
    return;
  size_t first = 2 + 2 * index;
  first -= tokens[first + 1].text == ")";
  for (size_t at : {first, first + 1}) {
    const Token &token = tokens[at], &next = tokens[at + 1];
    bool takes_space = token.text == "," && next.line == token.line && next.column == token.column + 2;
    message->add_fixit_remove(range_of(token, token.text.size() + takes_space));
  }
}

void AttributeText::append_arguments(rich_location *message, const std::string &text) const
{
  if (!is_found())
    return;
  bool is_bare = tokens.size() == 1;
  const Token &last = tokens[is_bare ? 0 : tokens.size() - 2];
  message->add_fixit_insert_after(locate(last.line, last.column + last.text.size() - 1),
                                  (is_bare ? "(" + text + ")" : ", " + text).c_str());
}
