/* The checks in the C library's wrappers fold away in every generated function, lightly optimized ones included. */
/* { dg-do compile } */
/* { dg-additional-options "-O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" } */

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((differentiable)) double descriptors(double x, int flags, size_t size)
{
  char bytes[24], path[PATH_MAX];
  struct pollfd waits[2] = {{open("a", O_RDONLY), POLLIN, 0}, {openat(AT_FDCWD, "b", O_CREAT, 0600), POLLIN, 0}};
  if (poll(waits, 2, 0) < 0 || read(open("c", flags), bytes, sizeof bytes) < 0 || read(0, bytes, size) < 0 ||
      pread(0, bytes, 8, 0) < 0 || readlink("d", bytes, sizeof bytes) < 0 || !getcwd(path, sizeof path) ||
      !realpath("e", path))
    return 0;
  return x * bytes[0] * path[0];
}

/* It has no derivative, so generated code calls it, and GCC inlines it there. */
static int read_line(char *line, int size, FILE *in)
{
  return fgets(line, size, in) != NULL;
}

__attribute__((differentiable)) double streams(double x, FILE *in, int size)
{
  double table[3];
  char line[80], text[200];
  if (fread(table, sizeof table, 1, in) != 1 || !fgets(line, sizeof line, in) || !read_line(line, size, in))
    return 0;
  strcpy(text, line);
  strcat(text, line);
  strncpy(text + 170, "end", 8);
  snprintf(text + 100, 100, "%s %d", line, size);
  sprintf(line, "%d", size);
  fprintf(stderr, "%s %s", line, text);
  return table[0] * x * atof(text);
}
