/* Prints values and counts the lines. */

#include <stdio.h>

static int lines;

void print_progress(int step, double value)
{
  printf("step %d: %g\n", step, value);
  lines++;
}

int lines_printed(void)
{
  return lines;
}
