/* Runs each program of a file in a process of its own, and prints its seed, its trace and its wait status. */
#include "prelude.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ENTRIES = 12, INPUTS = 4, SECONDS = 60 };

Word zero;
int live_objects;
jmp_buf *handler;

static uint64_t trace;
static Word most_entries;

void note(Word value)
{
  trace = (trace ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  trace ^= trace >> 29;
}

int enter(Word name, Word value, Word entries)
{
  note(name);
  note(value);
  note(entries);
  return entries < most_entries;
}

void *outside_address(void *address)
{
  return address;
}

Word outside_call(Bare closure, Word argument)
{
  return closure ? closure(argument) : argument;
}

static void print_trace(const Program *program)
{
  alarm(SECONDS);
  for (Word input = 0; input < INPUTS; input++) {
    most_entries += MOST_ENTRIES;
    note(program->run(input));
    note(live_objects);
  }
  printf("%llx", (unsigned long long)trace);
  fflush(stdout);
}

int main(void)
{
  for (const Program *program = programs; program->run; program++) {
    printf("%lu ", program->seed);
    fflush(stdout);
    pid_t child = fork();
    if (!child) {
      print_trace(program);
      _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      perror("harness");
      return 1;
    }
    printf(" %d\n", status);
  }
  return 0;
}
