/* Times one job three ways: with a nested function, with a function and its void * context, and specialized by hand.
   Each general routine is used with two callbacks, as a library routine would be. Build a program alone, with -lm.
   A ratio of 1 means that the callback costs nothing. */
#ifndef BENCH_H
#define BENCH_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SEPARATE __attribute__((noinline))

static inline unsigned next_random(void)
{
  static unsigned long long state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

/* Best processor time of several interleaved rounds. Fails if the three answers differ. */
static int compare(const char *name, double (*nested)(void), double (*context)(void), double (*by_hand)(void))
{
  double (*volatile jobs[])(void) = {nested, context, by_hand};
  double best[] = {INFINITY, INFINITY, INFINITY}, answers[3];
  for (int round = 0; round < 15; round++)
    for (int i = 0; i < 3; i++) {
      clock_t start = clock();
      answers[i] = jobs[i]();
      best[i] = fmin(best[i], (double)(clock() - start) / CLOCKS_PER_SEC);
    }
  printf("%s: by hand %.1f ms, nested %.2fx, context %.2fx\n", name, 1e3 * best[2], best[0] / best[2],
         best[1] / best[2]);
  for (int i = 0; i < 2; i++)
    if (!(fabs(answers[i] - answers[2]) <= 1e-9 * fabs(answers[2]))) {
      printf("error: answer %.17g, expected %.17g\n", answers[i], answers[2]);
      return 1;
    }
  return 0;
}

#endif
