/* The text of a `differentiable` in the source, and fix-its that edit it. */
#ifndef AUTODIFF_ATTRIBUTE_TEXT_H
#define AUTODIFF_ATTRIBUTE_TEXT_H

#include "gcc.h"

class AttributeText {
public:
  struct Token {
    std::string text;
    int line, column;
  };

  /* `location` is that of the function's name in the declaration, and `list` is what GCC parsed as the arguments. */
  AttributeText(tree function_name, location_t location, tree list);

  /* False if a macro wrote any of it, or if it is shared by several functions. The edits then do nothing. */
  bool is_found() const
  {
    return !tokens.empty();
  }

  void replace_argument(rich_location *message, unsigned index, const std::string &text) const;
  void remove_argument(rich_location *message, unsigned index) const;
  /* Gives the bare form its parentheses. */
  void append_arguments(rich_location *message, const std::string &text) const;

private:
  location_t anchor;
  std::vector<Token> tokens; /* from its name to its closing parenthesis */

  location_t locate(int line, int column) const;
  source_range range_of(const Token &token, int length) const;
};

#endif
