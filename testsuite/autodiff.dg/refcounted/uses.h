/* Vectors that are made, retained and released in differentiable functions. */
#include "vector.h"

__attribute__((returns_owned)) static struct vector *pair(double first, double second)
{
  struct vector *made = new_vector(2);
  made->values[0] = first;
  made->values[1] = second;
  return made;
}

__attribute__((returns_owned, consumes(1), consumes(2))) static struct vector *product(struct vector *a,
                                                                                       struct vector *b)
{
  struct vector *result = pair(a->values[0] * b->values[1], sin(a->values[1] * b->values[0]));
  release(a);
  release(b);
  return result;
}

/* Each factor is freed long before the reverse sweep needs it. */
__attribute__((differentiable)) double released_early(const double *x)
{
  struct vector *power = pair(x[0], x[1]);
  for (int round = 0; round < 7; round++)
    power = product(retain(power), power);
  double result = power->values[0] + x[2] * power->values[1];
  release(power);
  return result;
}

__attribute__((returns_owned)) static struct vector *tree(struct vector *leaf, int depth)
{
  return depth ? product(tree(leaf, depth - 1), tree(leaf, depth / 2)) : retain(leaf);
}

__attribute__((differentiable)) double recursive(const double *x)
{
  struct vector *leaf = pair(x[0] * x[2], x[1]), *root = tree(leaf, 3);
  release(leaf);
  double result = root->values[0] + root->values[1];
  release(root);
  return result;
}

/* Borrowed, owned and constant objects meet at a merge. */
__attribute__((differentiable)) double merged(const double *x)
{
  struct vector *varied = pair(x[0], x[1] * x[2]), *fixed = pair(2, 3);
  double total = 1;
  for (int turn = 0; turn < 9; turn++) {
    struct vector *owner = turn % 4 == 2 ? pair(total, varied->values[1]) : turn % 4 == 3 ? retain(varied) : NULL;
    const struct vector *chosen = owner ? owner : turn % 4 ? fixed : varied;
    total = 0.5 * total * chosen->values[0] + cos(chosen->values[1]);
    if (owner)
      release(owner);
  }
  release(fixed);
  release(varied);
  return total;
}

__attribute__((consumes(1))) static void require_positive(struct vector *vector)
{
  CHECK(vector->values[0] > 0);
  release(vector);
}

/* One copy is varied but not useful. */
__attribute__((differentiable)) double checked(const double *x)
{
  struct vector *vector = pair(x[0] * x[0], exp(x[1]));
  require_positive(retain(vector));
  require_positive(pair(vector->values[1], x[2]));
  double result = log(vector->values[0]) * vector->values[1];
  release(vector);
  return result;
}

__attribute__((differentiable)) double energy(struct vector *given, int is_scaled)
{
  struct vector *held = is_scaled ? pair(2 * given->values[0], 2 * given->values[1]) : retain(given);
  double total = held->values[0] * held->values[0] + held->values[1] * held->values[1];
  release(held);
  return total;
}

/* The shadow's count is never read, and no count that the program can see is changed. */
static void check_callers_vector(int is_scaled)
{
  struct vector *given = pair(3, -4);
  double scale = is_scaled ? 4 : 1, slopes[] = {1, 2}, slope;
  struct vector shadow = {-5, 0, slopes};
  CHECK_CLOSE(energy_tangent(given, &shadow, is_scaled, &slope), 25 * scale);
  CHECK_CLOSE(slope, -10 * scale);
  CHECK_CLOSE(energy_adjoint(given, &shadow, is_scaled, 1), 25 * scale);
  CHECK_CLOSE(slopes[0], 1 + 6 * scale);
  CHECK_CLOSE(slopes[1], 2 - 8 * scale);
  CHECK(given->references == 1 && shadow.references == -5 && live_vectors == 1);
  release(given);
}

int main(void)
{
  double x[] = {0.9, 1.1, -0.6};
  CHECK_GRADIENT(released_early, x);
  CHECK_GRADIENT(recursive, x);
  CHECK_GRADIENT(merged, x);
  CHECK_GRADIENT(checked, x);
  check_callers_vector(0);
  check_callers_vector(1);
  CHECK(live_vectors == 0);
  return 0;
}
