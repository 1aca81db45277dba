/* An empty asm that clobbers memory changes no value, but the load of a plain flag must stay in the loop with it. The
   flag is raised only once the loop has gone round, so a derivative that loads it just once never ends. */
/* { dg-do run } */
/* { dg-additional-options "-pthread" } */

#include <pthread.h>
#include <sched.h>
#include "check.h"

static int is_spinning, exponent;

static void *publish_exponent(void *unused)
{
  while (!__atomic_load_n(&is_spinning, __ATOMIC_ACQUIRE))
    sched_yield();
  __atomic_store_n(&exponent, 3, __ATOMIC_RELEASE);
  return unused;
}

__attribute__((differentiable)) double awaited_power(double x)
{
  double square = x * x;
  while (!exponent) {
    is_spinning = 1;
    __asm__ volatile("" ::: "memory");
  }
  return pow(square, exponent);
}

static pthread_t start_publisher(void)
{
  pthread_t thread;
  is_spinning = exponent = 0;
  CHECK(pthread_create(&thread, NULL, publish_exponent, NULL) == 0);
  return thread;
}

int main(void)
{
  double tangent, adjoint = 0;
  pthread_t publisher = start_publisher();
  CHECK_CLOSE(awaited_power_tangent(2, 1, &tangent), 64);
  CHECK_CLOSE(tangent, 192);
  pthread_join(publisher, NULL);

  publisher = start_publisher();
  CHECK_CLOSE(awaited_power_adjoint(2, &adjoint, 1), 64);
  CHECK_CLOSE(adjoint, 192);
  pthread_join(publisher, NULL);
  return 0;
}
