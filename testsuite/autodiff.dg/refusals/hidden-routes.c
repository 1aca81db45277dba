/* Active values take routes that the types do not show, and a caller chooses a function. */
/* { dg-do compile } */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct base {
  int is_extended;
  double first;
};

struct extended {
  struct base base;
  double second, third;
};

__attribute__((differentiable)) double cloned(double x, int is_extended) /* { dg-error "not differentiable" } */
{
  struct extended *original = malloc(sizeof *original);
  *original = (struct extended){{is_extended, x}, x * x, x};
  size_t size = is_extended ? sizeof *original : sizeof(struct base);
  struct base *copy = malloc(size);
  memcpy(copy, (char *)original, size); /* { dg-message "this copy of 'original'" } */
  return ((struct extended *)copy)->second;
}

struct packet {
  double weight;
  uint64_t words[40];
};

__attribute__((differentiable)) double packed(const double *x, int i) /* { dg-error "not differentiable" } */
{
  struct packet sent, received;
  double payload;
  sent.weight = x[0];
  memcpy(sent.words + i, x + 1, sizeof payload);
  received = sent; /* { dg-message "this copy of 'sent'" } */
  memcpy(&payload, received.words + i, sizeof payload);
  return received.weight * payload;
}

__attribute__((differentiable)) double second_word(double x) /* { dg-error "not differentiable" } */
{
  char text[64], *rest;
  sprintf(text, "1 %.17g", x);
  strtol(text, &rest, 10);
  return strtod(rest, NULL); /* { dg-message "through 'strtod'" } */
}

__attribute__((differentiable)) double applied(double (*curve)(double), double x) /* { dg-error "not differentiable" } */
{
  return curve(x); /* { dg-message "this indirect call" } */
}
