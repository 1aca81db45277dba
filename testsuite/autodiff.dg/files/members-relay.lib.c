#include "members.h"

static struct link *last;

void push(struct list *list, struct link *link)
{
  link->next = list->first;
  list->first = link;
}

double list_product(const struct list *list)
{
  return product_from(list->first);
}

void remember(struct link *link)
{
  last = link;
}

struct link *remembered(void)
{
  return last;
}

void figure_grow(struct figure *figure)
{
  figure->grow(figure);
}

double closure_call(const struct closure *closure)
{
  return closure->call(closure);
}

double closure_call_first(struct closure *closure)
{
  return closure->call_first(&closure);
}
