/* A derivative takes over and gives the references that its function does. */

#include "vector.h"

__attribute__((differentiable, consumes(2))) double eat(double scale, struct vector *food)
{
  double value = scale * food->values[0];
  release(food);
  return value;
}

__attribute__((differentiable)) static double eat_quietly(struct vector *food)
{
  return eat(2, food);
}

double fed(struct vector *shadow)
{
  double slope = 0;
  return eat_adjoint(2, &slope, new_vector(1), shadow, 1) + eat_quietly_tangent(new_vector(1), shadow, &slope);
}

double fed_twice(struct vector *shadow)
{
  double slope;
  struct vector *food = new_vector(1);
  eat_tangent(2, 1, food, shadow, &slope);
  release(food); /* { dg-warning "ownership-over-release" } */
  return slope;
}
