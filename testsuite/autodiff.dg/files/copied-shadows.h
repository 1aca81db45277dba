#include <stddef.h>

struct header {
  int count;
  char name[12];
};

struct model {
  double rate;
  struct header header, spare;
  int order[4];
  void *status;
};

struct solver {
  double step, *history;
  int (*log)(const struct solver *);
};

void header_assign(struct header *to, const struct header *from);
void header_raise(struct header *header);
size_t header_length(const struct header *header);
void header_put(struct header *header, const void *bytes, size_t size);
void swap_bytes(void *one, void *other, size_t size);
double model_run(struct model *model);
double solver_run(struct solver *solver);
