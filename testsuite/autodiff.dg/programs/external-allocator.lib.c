/* The allocator for external-allocator.c. */

#include <stdio.h>
#include <stdlib.h>

static int allocations;

static void *checked(void *block, const char *label)
{
  if (!block) {
    perror(label);
    exit(1);
  }
  allocations++;
  return block;
}

void *checked_malloc(size_t size)
{
  return checked(malloc(size), "malloc");
}

void *checked_calloc(size_t count, size_t size)
{
  return checked(calloc(count, size), "calloc");
}

void *checked_aligned_alloc(size_t alignment, size_t size)
{
  return checked(aligned_alloc(alignment, size), "aligned_alloc");
}

int count_allocations(void)
{
  return allocations;
}
