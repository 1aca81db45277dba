/* Part of no-executable-stack.c: a caller that the other unit cannot see. */
int count_matches(const char *text, int (*matches)(char));

static int is_space(char c)
{
  return c == ' ';
}

int count_from_outside(void)
{
  return count_matches("a bad guess", is_space);
}
