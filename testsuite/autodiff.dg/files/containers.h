#include <stddef.h>

struct vector {
  size_t count, size;
  char *data;
};

struct queue {
  size_t used;
  char bytes[64];
};

struct named {
  char *name;
  double value;
};

void vector_push(struct vector *vector, const void *element);
void vector_get(const struct vector *vector, size_t index, void *element);
void vector_set(struct vector *vector, size_t index, const void *element);
void vector_shift(struct vector *vector);
void vector_clear(struct vector *vector);
void vector_swap(struct vector *vector);
void queue_put(struct queue *queue, const void *element, size_t size);
void queue_drop(struct queue *queue, size_t size);
void copy_name(struct named *to, const struct named *from, size_t size);
