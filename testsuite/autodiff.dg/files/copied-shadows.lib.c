#include "copied-shadows.h"

#include <ctype.h>
#include <string.h>

void header_assign(struct header *to, const struct header *from)
{
  *to = *from;
}

void header_raise(struct header *header)
{
  for (char *letter = header->name; *letter; letter++)
    *letter = (char)toupper(*letter);
}

size_t header_length(const struct header *header)
{
  char name[sizeof header->name];
  memcpy(name, header->name, sizeof name);
  return strlen(name);
}

/* Backward, so that it is no plain copy. */
void header_put(struct header *header, const void *bytes, size_t size)
{
  while (size--) {
    header->name[size] = ((const char *)bytes)[size];
    header->count += header->name[size] != 0;
  }
}

void swap_bytes(void *one, void *other, size_t size)
{
  for (char *left = one, *right = other; size--;) {
    char kept = *left;
    *left++ = *right;
    *right++ = kept;
  }
}

double model_run(struct model *model)
{
  char *status = model->status;
  status[0] = 'o';
  status[1] = 'k';
  return model->rate * model->rate;
}

double solver_run(struct solver *solver)
{
  solver->log(solver);
  return solver->step * solver->step;
}
