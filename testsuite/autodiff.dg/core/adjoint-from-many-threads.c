/* Threads run the same adjoint at once, each with its own trip count. */
/* { dg-do run } */
/* { dg-additional-options "-pthread" } */

#include <pthread.h>
#include "check.h"

enum { THREADS = 4 };

static pthread_barrier_t start;

__attribute__((differentiable)) double power(double x, int n)
{
  double product = 1;
  for (int i = 0; i < n; i++)
    product *= x;
  return product;
}

static void *work(void *argument)
{
  int n = *(int *)argument;
  pthread_barrier_wait(&start);
  for (int round = 0; round < 200; round++) {
    double x = 1 + 1e-7 * round, dx = 0;
    power_adjoint(x, &dx, n, 1);
    CHECK_NEAR(dx, n * pow(x, n - 1), 1e-10);
  }
  return NULL;
}

int main(void)
{
  pthread_t thread[THREADS];
  int exponent[THREADS] = {5000, 7000, 9000, 11000};
  pthread_barrier_init(&start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_create(&thread[i], NULL, work, &exponent[i]) == 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(thread[i], NULL);
  return 0;
}
