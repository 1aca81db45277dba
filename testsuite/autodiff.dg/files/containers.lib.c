#include "containers.h"

#include <stdlib.h>
#include <string.h>

void vector_push(struct vector *vector, const void *element)
{
  vector->data = realloc(vector->data, (vector->count + 1) * vector->size);
  memcpy(vector->data + vector->count++ * vector->size, element, vector->size);
}

void vector_get(const struct vector *vector, size_t index, void *element)
{
  memcpy(element, vector->data + index * vector->size, vector->size);
}

void vector_set(struct vector *vector, size_t index, const void *element)
{
  size_t size = vector->size;
  char *to = vector->data + index * size;
  for (size_t i = 0; i < size; i++)
    to[i] = ((const char *)element)[i];
}

void vector_shift(struct vector *vector)
{
  memmove(vector->data, vector->data + vector->size, --vector->count * vector->size);
}

void vector_clear(struct vector *vector)
{
  memset(vector->data, 0, vector->count * vector->size);
}

void vector_swap(struct vector *vector)
{
  for (size_t i = 0; i < vector->size; i++) {
    char first = vector->data[i];
    vector->data[i] = vector->data[vector->size + i];
    vector->data[vector->size + i] = first;
  }
}

void queue_put(struct queue *queue, const void *element, size_t size)
{
  memcpy(queue->bytes + queue->used, element, size);
  queue->used += size;
}

void queue_drop(struct queue *queue, size_t size)
{
  queue->used -= size;
  memmove(queue->bytes, queue->bytes + size, queue->used);
}

void copy_name(struct named *to, const struct named *from, size_t size)
{
  memset(to->name, 0, size + 1);
  memcpy(to->name, from->name, size);
}
