/* A thread or a signal handler that was set up before the call computes a part of the result. */
/* { dg-do compile } */

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static pthread_barrier_t barrier;
static double side, area;

static void *square_between_barriers(void *unused)
{
  pthread_barrier_wait(&barrier);
  area = side * side;
  pthread_barrier_wait(&barrier);
  return unused;
}

static atomic_int turn;
static double edge, volume;

static void *cube_in_turn(void *unused) /* { dg-message "it may let 'cube_in_turn' run" } */
{
  while (turn != 1)
    sched_yield();
  volume = edge * edge * edge;
  turn = 2;
  return unused;
}

static volatile double level;

static void square_level(int number)
{
  level *= level;
}

void set_up(pthread_t threads[2])
{
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_create(&threads[0], NULL, square_between_barriers, NULL);
  pthread_create(&threads[1], NULL, cube_in_turn, NULL);
  signal(SIGUSR1, square_level);
}

__attribute__((differentiable)) double behind_barrier(const double *x) /* { dg-error "not differentiable" } */
{
  side = x[0];
  pthread_barrier_wait(&barrier); /* { dg-message "'pthread_barrier_wait': it may write 'area'" } */
  pthread_barrier_wait(&barrier);
  return area * x[1];
}

__attribute__((differentiable)) double behind_flag(const double *x) /* { dg-error "not differentiable" } */
{
  edge = x[0];
  turn = 1; /* { dg-message "this atomic operation: it may write 'volume'" } */
  while (turn != 2)
    sched_yield();
  return volume * x[1];
}

__attribute__((differentiable)) double behind_signal(const double *x) /* { dg-error "not differentiable" } */
{
  level = x[0];
  raise(SIGUSR1); /* { dg-message "'raise': it may write 'level'" } */
  return level * x[1];
}
