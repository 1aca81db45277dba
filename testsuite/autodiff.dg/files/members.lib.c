#include "members.h"

#include <stddef.h>
#include <stdlib.h>

#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

double product_from(const struct link *link)
{
  double product = 1;
  for (; link; link = link->next)
    product *= CONTAINER(link, struct item, link)->value;
  return product;
}

void square_next(struct link *link)
{
  double next = CONTAINER(link->next, struct item, link)->value;
  CONTAINER(link, struct item, link)->value = next * next;
}

double around(const double *middle)
{
  return middle[-1] * middle[0];
}

double scaled_sum(const double *values)
{
  return CONTAINER(values, struct scaled, values)->scale * (values[0] + values[1]);
}

struct circle {
  struct figure figure;
  double radius;
};

static double circle_area(const struct figure *figure)
{
  return 3 * ((const struct circle *)figure)->radius * ((const struct circle *)figure)->radius;
}

static void circle_grow(struct figure *figure)
{
  ((struct circle *)figure)->radius *= 2;
}

struct figure *circle_new(double radius)
{
  struct circle *circle = malloc(sizeof *circle);
  *circle = (struct circle){{circle_area, circle_grow}, radius};
  return &circle->figure;
}

double figure_area(const struct figure *figure)
{
  return figure->area(figure);
}

static double cube_call(const struct closure *closure)
{
  const double *side = closure->data;
  return *side * *side * *side;
}

static double cube_call_first(struct closure *const *closures)
{
  return cube_call(closures[0]);
}

struct closure *cube_new(double side)
{
  struct closure *closure = malloc(sizeof *closure);
  double *data = malloc(sizeof *data);
  *data = side;
  *closure = (struct closure){cube_call, cube_call_first, data};
  return closure;
}
