/* Pointers whose shadows cannot be followed. */
/* { dg-do compile } */
/* { dg-prune-output "when differentiating|loses its shadow" } */

#include <stdint.h>
#include <stdlib.h>

__attribute__((differentiable)) double at_distance(const double *x, uintptr_t distance) /* { dg-error "not differentiable" } */
{
  return *(const double *)(((uintptr_t)x + distance) & ~(uintptr_t)7); /* { dg-message "kept in an integer" } */
}

struct body {
  struct body *next;
  double mass;
};

static struct body all = {&all, 0};

__attribute__((differentiable)) double after_old_nodes(double x) /* { dg-error "not differentiable" } */
{
  struct body *body = malloc(sizeof *body);
  body->mass = x;
  all.next->next = body;
  return all.next->next->mass; /* { dg-message "set 'all' on entry" } */
}
