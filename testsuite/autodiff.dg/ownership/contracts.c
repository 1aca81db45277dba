/* Definitions against their own attributes, and statuses that tell whether a call consumed. */
#include "library.h"

#define ON_SUCCESS(n) __attribute__((consumes_on_success(n)))
#define OUT(n) __attribute__((out_owned(n)))

OWNED Item *bad_returns_its_parameter(Item *a)
{
  return a; /* { dg-warning "ownership-contract" } */
}

OWNED Item *bad_getter(const Box *box)
{
  return box->item; /* { dg-warning "ownership-contract" } */
}

OWNED Item *bad_one_too_many(void)
{
  return hold(make(1)); /* { dg-warning "ownership-contract" } */
}

OWNED Item *bad_stored_and_returned(Box *box)
{
  box->item = make(1);
  return box->item; /* { dg-warning "ownership-contract" } */
}

OWNED Item *bad_handed_over_and_returned(Bag *bag)
{
  Item *a = make(1);
  bag_put(bag, a);
  return a; /* { dg-warning "ownership-contract" } */
}

OWNED Item *bad_returns_the_dead(void)
{
  Item *a = make(1);
  drop(a);
  return a; /* { dg-warning "ownership-use-after-release" } */
}

OWNED Item *bad_other_one_leaks(void)
{
  Item *a = make(1);
  return combine(a, a); /* { dg-warning "ownership-leak" } */
}

BORROWED Item *bad_borrow_is_retained(Box *box)
{
  return hold(box->item); /* { dg-warning "ownership-contract" } */
}

BORROWED Item *bad_borrow_of_a_temporary(void)
{
  Bag *bag = bag_new();
  Item *a = bag_at(bag, 0);
  bag_drop(bag);
  return a; /* { dg-warning "ownership-use-after-release" } */
}

CONSUMES(1) void bad_only_reads(Item *a)
{
  touch(a);
} /* { dg-warning "ownership-contract" } */

CONSUMES(1) void bad_consumes_twice(Item *a)
{
  post(a);
  drop(a); /* { dg-warning "ownership-over-release" } */
}

CONSUMES(1) int bad_reads_after_consuming(Item *a)
{
  drop(a);
  return a->value; /* { dg-warning "ownership-use-after-release" } */
}

CONSUMES(2) void bad_stores_and_retains(Box *box, Item *a)
{
  box->item = hold(a);
} /* { dg-warning "ownership-contract" } */

CONSUMES(1) CONSUMES(2) void bad_consumes_one_of_two(Item *a, Item *b)
{
  drop(a);
  touch(b);
} /* { dg-warning "ownership-contract" } */

ON_SUCCESS(2) int bad_consumes_on_failure(Bag *bag, Item *a)
{
  bag_put(bag, a);
  return work(); /* { dg-warning "ownership-contract" } */
}

ON_SUCCESS(2) int bad_keeps_on_success(Bag *bag, Item *a)
{
  bag_offer(bag, hold(a));
  return 0; /* { dg-warning "ownership-contract" } */
}

OUT(2) void bad_out_is_borrowed(Bag *bag, Item **out)
{
  *out = bag_at(bag, 0);
} /* { dg-warning "ownership-contract" } */

OUT(1) void bad_out_has_two(Item **out)
{
  *out = hold(make(1));
} /* { dg-warning "ownership-contract" } */

OUT(1) void bad_out_overwritten(Item **out)
{
  *out = make(1);
  *out = make(2); /* { dg-warning "ownership-leak" } */
}

OWNED Item *bad_declared_earlier(void);
Item *bad_declared_earlier(void)
{
  return shared(); /* { dg-warning "ownership-contract" } */
}

static OWNED Item *bad_static_with_attributes(void)
{
  return shared(); /* { dg-warning "ownership-contract" } */
}

void bad_released_after_success(Bag *bag)
{
  Item *a = make(1);
  if (bag_offer(bag, a) != 0)
    work();
  drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_released_after_an_ignored_status(Bag *bag)
{
  Item *a = make(1);
  bag_offer(bag, a);
  drop(a); /* { dg-warning "ownership-over-release" } */
}

int bad_status_passed_on(Bag *bag)
{
  return bag_offer(bag, make(1)); /* { dg-warning "ownership-leak" } */
}

void bad_borrow_offered(Bag *bag, Item *a)
{
  bag_offer(bag, a); /* { dg-warning "ownership-over-release" } */
}

OWNED Item *good_getter(const Box *box)
{
  return box->item ? hold(box->item) : NULL;
}

OWNED Item *good_getter_by_statement(const Box *box)
{
  hold(box->item);
  return box->item;
}

OWNED Item *good_unwrapped(Box *box)
{
  Item *a = box->item;
  free(box);
  return a;
}

OWNED Item *good_popped(Box *box)
{
  Item *a = box->item;
  if (a)
    box->item = a->next;
  return a;
}

OWNED Item *good_allocated(void)
{
  Item *a = calloc(1, sizeof *a);
  if (!a)
    return NULL;
  a->refs = 1;
  if (work()) {
    drop(a);
    return NULL;
  }
  return a;
}

OWNED Item *good_counted_directly(Item *a)
{
  a->refs++;
  return a;
}

OWNED Item *good_unknown(void)
{
  return unannotated();
}

OWNED Item *good_cached(Box *box)
{
  if (!box->item)
    box->item = make(1);
  return hold(box->item);
}

OWNED CONSUMES(1) Item *good_passed_through(Item *a)
{
  if (work())
    return a;
  Item *b = combine(a, a);
  drop(a);
  return b;
}

BORROWED Item *good_borrow_of_the_stored(Bag *bag)
{
  Item *a = make(1);
  bag_put(bag, a);
  return a;
}

__attribute__((returns_borrowed(1))) Item *good_borrow_of_a_field(Item *a)
{
  return a->next ? a->next : a;
}

CONSUMES(2) void good_setter(Box *box, Item *a)
{
  drop(box->item);
  box->item = a;
}

CONSUMES(1) void good_null_needs_nothing(Item *a)
{
  if (a)
    post(a);
}

CONSUMES(1) void good_freed(Item *a)
{
  free(a);
}

ON_SUCCESS(2) int good_stores_on_success(Box *box, Item *a)
{
  if (box->item)
    return 1;
  box->item = a;
  return 0;
}

ON_SUCCESS(2) int good_status_changed(Bag *bag, Item *a)
{
  return bag_offer(bag, a) ? -7 : 0;
}

ON_SUCCESS(2) int good_status_negated(Bag *bag, Item *a)
{
  return -bag_offer(bag, a);
}

ON_SUCCESS(2) int good_undone(Box *box, Item *a)
{
  box->item = a;
  int status = work();
  if (status)
    box->item = NULL;
  return status;
}

OUT(2) void good_out_retained(Item *a, Item **out)
{
  *out = a;
  hold(*out);
}

OUT(1) void good_out_passed_on(Item **out)
{
  fetch(1, out);
}

OUT(1) void good_out_optional(Item **out)
{
  Item *a = make(1);
  if (out)
    *out = a;
  else
    drop(a);
}

Item *good_no_promise(Item *a)
{
  return work() ? make(1) : a;
}

__attribute__((retains(1))) void good_retain_body(Item *a)
{
  hold(a);
  hold(a);
}

__attribute__((releases(1))) void good_release_body(Item *a)
{
  drop(a);
  drop(a);
}

__attribute__((no_ownership_check)) static void good_unchecked(Item *a)
{
  drop(a);
  make(1);
}

void good_unchecked_is_not_inferred(Item *a)
{
  good_unchecked(a);
}

void good_minus_one(Bag *bag)
{
  Item *a = make(1);
  if (bag_offer(bag, a) == -1)
    drop(a);
}

void good_positive_status(Bag *bag)
{
  Item *a = make(1);
  if (bag_offer(bag, a) > 0)
    drop(a);
}

void good_status_as_a_flag(Bag *bag)
{
  Item *a = make(1);
  bool taken = !bag_offer(bag, a);
  work();
  if (!taken)
    drop(a);
}

void good_status_widened(Bag *bag)
{
  Item *a = make(1);
  long status = bag_offer(bag, a);
  if (__builtin_expect(status < 0, 0))
    drop(a);
}

void good_status_switched(Bag *bag)
{
  Item *a = make(1);
  switch (bag_offer(bag, a)) {
  case 0:
    break;
  case -2:
    work(); /* fall through */
  default:
    drop(a);
  }
}

void good_second_try(Bag *first, Bag *second)
{
  Item *a = make(1);
  if (bag_offer(first, a) && bag_offer(second, a))
    drop(a);
}

void good_status_cast_away(Bag *bag)
{
  (void)bag_offer(bag, make(1));
}

struct derived {
  Item base;
  int more;
};

OWNED struct derived *good_subtype(struct derived *d)
{
  hold(&d->base);
  return d;
}

OWNED Item *bad_field_retained_too_early(Box *box)
{
  hold(box->item);
  if (work())
    return NULL; /* { dg-warning "ownership-leak" } */
  return box->item;
}

OUT(2) void bad_field_passed_out(Box *box, Item **out)
{
  *out = box->item;
} /* { dg-warning "ownership-contract" } */

OUT(2) void good_field_moved_out(Box *box, Item **out)
{
  *out = box->item;
  box->item = NULL;
}

OUT(2) void good_field_shared(Box *box, Item **out)
{
  *out = box->item;
  hold(*out);
}

int main(void)
{
  touch(make(1));
} /* { dg-warning "ownership-leak" } */
