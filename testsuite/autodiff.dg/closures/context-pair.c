/* Standard C: two functions, each with its own void * context, passed to one callee. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static int each_word(const char *text,
                                               int (*visit)(const char *word, int length, void *context), void *context)
{
  int words = 0;
  while (*text) {
    int length = 0;
    while (text[length] && text[length] != ' ')
      length++;
    if (length > 0 && (words++, visit(text, length, context)))
      break;
    text += length + (text[length] == ' ');
  }
  return words;
}

struct longest {
  const char *word;
  int length;
};

static int keep_longest(const char *word, int length, void *context)
{
  struct longest *best = context;
  if (length > best->length)
    *best = (struct longest){word, length};
  return 0;
}

static int starts_with(const char *word, int length, void *context)
{
  return length > 0 && *word == *(const char *)context;
}

int main(void)
{
  const char *text = "one  three seventeen four";
  struct longest best = {NULL, 0};
  char letter = 't';
  CHECK(each_word(text, keep_longest, &best) == 4);
  CHECK(best.word == text + 11 && best.length == 9);
  CHECK(each_word(text, starts_with, &letter) == 2);
}
