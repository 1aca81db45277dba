/* Structs that mix integers, doubles and a pointer are saved, restored and sorted by copying bytes. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

struct body {
  char tag;
  double position;
  short bounces;
  const double *mass;
  double speed;
};

static void insert_in_order(struct body *bodies, int count, const struct body *body)
{
  int at = 0;
  while (at < count && bodies[at].position < body->position)
    at++;
  memmove(bodies + at + 1, bodies + at, (count - at) * sizeof *bodies);
  memcpy(bodies + at, body, sizeof *body);
}

__attribute__((differentiable)) double momentum(const double *x)
{
  struct body bodies[3], saved[3];
  for (int i = 0; i < 3; i++)
    insert_in_order(bodies, i, &(struct body){'a' + i, x[i], i, x + 3 + i, sin(x[i])});
  memcpy(saved, bodies, sizeof saved);
  for (int i = 0; i < 3; i++)
    bodies[i].speed *= bodies[i].position;
  bodies[1] = saved[2];

  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += (i + 1 + bodies[i].bounces) * *bodies[i].mass * bodies[i].speed + saved[i].speed;
  return sum;
}

int main(void)
{
  double x[] = {1.7, -0.4, 0.9, 2, 3, 0.5};
  CHECK_GRADIENT(momentum, x);
  return 0;
}
