/* Fields, globals, out-parameters and local structs; borrows and the objects that hold them. */
#include "library.h"

Item *cache;
static Item *private_cache;

void bad_borrow_stored(Box *box, Item *a)
{
  box->item = a; /* { dg-warning "ownership-over-release" } */
}

void bad_borrow_in_a_global(Bag *bag)
{
  cache = bag_at(bag, 0); /* { dg-warning "ownership-over-release" } */
}

void bad_stored_twice(Box *box)
{
  Item *a = make(1);
  box->item = a;
  box->other = a; /* { dg-warning "ownership-over-release" } */
}

void bad_stored_and_retained(Box *box)
{
  box->item = hold(make(1));
} /* { dg-warning "ownership-leak" } */

void bad_cleared_after_the_store(Box *box)
{
  box->item = make(1);
  if (work())
    box->item = NULL; /* { dg-warning "ownership-leak" } */
}

void bad_global_overwritten(void)
{
  cache = make(1);
  work();
  cache = make(2); /* { dg-warning "ownership-leak" } */
}

void bad_static_overwritten(void)
{
  private_cache = make(1);
  work();
  private_cache = NULL; /* { dg-warning "ownership-leak" } */
}

void bad_field_released_twice(Box *box)
{
  drop(box->item);
  work();
  drop(box->item); /* { dg-warning "ownership-over-release" } */
}

int bad_field_used_after_release(Box *box)
{
  drop(box->item);
  return value_of(box->item); /* { dg-warning "ownership-use-after-release" } */
}

int bad_field_retained(Box *box)
{
  Item *a = hold(box->item);
  change(box);
  if (work())
    return -1; /* { dg-warning "ownership-leak" } */
  drop(a);
  return 0;
}

void bad_dead_object_stored(Box *box)
{
  Item *a = make(1);
  drop(a);
  box->item = a; /* { dg-warning "ownership-use-after-release" } */
}

void bad_stored_and_handed_over(Box *box, Bag *bag)
{
  box->item = make(1);
  bag_put(bag, box->item); /* { dg-warning "ownership-over-release" } */
}

void bad_local_struct_released_twice(void)
{
  Box box = {.item = make(1)}, copy = box;
  drop(box.item);
  drop(copy.item); /* { dg-warning "ownership-over-release" } */
}

void bad_local_struct_only_shown(void)
{
  Box box = {0};
  box.item = make(1);
  look(&box);
} /* { dg-warning "ownership-leak" } */

void bad_local_array(void)
{
  Item *pair[2] = {make(0), make(1)};
  drop(pair[0]);
} /* { dg-warning "ownership-leak" } */

void bad_nested_struct(void)
{
  struct {
    int n;
    Box box;
  } outer;
  outer.box.other = make(1);
  memset(&outer, 0, sizeof outer); /* { dg-warning "ownership-leak" } */
}

void bad_through_a_local_pointer(void)
{
  Item *a, **where = &a;
  fetch(1, where);
  drop(a);
  drop(*where); /* { dg-warning "ownership-over-release" } */
}

int bad_out_parameter_ignored(void)
{
  Item *a;
  fetch(1, &a);
  return value_of(a); /* { dg-warning "ownership-leak" } */
}

void bad_out_parameter_dangles(Item **out)
{
  *out = make(1);
  drop(*out); /* { dg-warning "ownership-over-release" } */
}

int bad_borrow_of_a_borrow(void)
{
  Bag *bag = bag_new();
  Item *a = bag_at(bag_inner(bag), 0);
  bag_drop(bag);
  return a->value; /* { dg-warning "ownership-use-after-release" } */
}

int bad_holder_handed_over(void)
{
  Item *a = make(1), *next = next_of(a);
  post(a);
  return value_of(next); /* { dg-warning "ownership-use-after-release" } */
}

int bad_new_owner_died(void)
{
  Bag *bag = bag_new();
  Item *a = make(1);
  bag_put(bag, a);
  bag_drop(bag);
  return value_of(a); /* { dg-warning "ownership-use-after-release" } */
}

int bad_retained_borrow_outlives_both(void)
{
  Bag *bag = bag_new();
  Item *a = hold(bag_at(bag, 0));
  bag_drop(bag);
  drop(a);
  return value_of(a); /* { dg-warning "ownership-use-after-release" } */
}

void bad_borrow_released(Bag *bag)
{
  drop(bag_at(bag, 0)); /* { dg-warning "ownership-over-release" } */
}

void bad_released_then_retained(Item *a)
{
  drop(a); /* { dg-warning "ownership-over-release" } */
  hold(a);
}

void bad_shared_but_not_released(Bag *bag)
{
  bag_share(bag, make(1));
} /* { dg-warning "ownership-leak" } */

void good_replaced(Box *box, Item *a)
{
  hold(a);
  drop(box->item);
  box->item = a;
}

void good_retained_through_the_field(Box *box, Item *a)
{
  box->item = a;
  hold(box->item);
}

void good_retained_much_later(Box *box, Item *a)
{
  box->item = a;
  change(box);
  if (a)
    hold(a);
}

void good_consumed_first(Bag *bag, Item *a)
{
  bag_put(bag, a);
  post(a);
  hold(a);
  hold(a);
}

void good_lent_for_a_while(Box *box, Item *a)
{
  Item *old = box->item;
  box->item = a;
  change(box);
  box->item = old;
}

void good_rolled_back(Box *box)
{
  Item *old = box->item, *a = make(1);
  box->item = a;
  if (work()) {
    box->item = old;
    drop(a);
  } else
    drop(old);
}

void good_released_then_cleared(Box *box)
{
  box->item = make(1);
  if (work()) {
    drop(box->item);
    box->item = NULL;
  }
}

void good_fields_swapped(Box *a, Box *b)
{
  Item *t = a->item;
  a->item = b->item;
  b->item = t;
}

void good_field_copied(Box *a, const Box *b)
{
  a->item = b->item;
  if (a->item)
    hold(a->item);
}

void good_struct_copied(Box *a, const Box *b)
{
  *a = *b;
  hold(a->item);
  hold(a->other);
}

Box good_struct_copied_out(const Box *b)
{
  Box copy = *b;
  hold(copy.item);
  return copy;
}

void good_struct_copied_by_bytes(Box *a, const Box *b)
{
  memcpy(a, b, sizeof *a);
  hold(b->item);
}

void good_field_pinned(Box *box)
{
  hold(box->item);
  change(box);
  drop(box->item);
}

void good_callee_may_refill(Box *box)
{
  drop(box->item);
  change(box);
  drop(box->item);
}

void good_callee_may_take(Box *box)
{
  box->item = make(1);
  change(box);
  box->item = make(2);
}

int good_used_while_stored(Box *box)
{
  Item *a = make(1);
  box->item = hold(a);
  drop(a);
  return value_of(a);
}

Box *good_new_box(Item *a)
{
  Box *box = malloc(sizeof *box);
  if (!box)
    return NULL;
  box->item = hold(a);
  if (!(box->other = make(1))) {
    drop(box->item);
    free(box);
    return NULL;
  }
  return box;
}

void good_box_freed(Box *box)
{
  drop(box->item);
  drop(box->other);
  free(box);
}

Box good_returned_in_a_struct(void)
{
  Box box = {make(1)};
  return box;
}

void good_local_struct_stored(Box *out)
{
  Box box = {.other = make(1)};
  *out = box;
}

void good_literal_stored(Box *out, Item *a)
{
  *out = (Box){.item = hold(a)};
}

void good_local_struct_given_away(void)
{
  Box box = {make(1)};
  change(&box);
}

void good_local_struct_filled(void)
{
  Box box = {0};
  change(&box);
  drop(box.item);
}

void good_local_struct_with_a_flag(Item *given)
{
  Box box = {given};
  if (work())
    box.item = make(1), box.owns = true;
  look(&box);
  if (box.owns)
    drop(box.item);
}

void good_chosen_variable(int which)
{
  Item *a = NULL, *b = NULL;
  *(which ? &a : &b) = make(1);
  drop(a);
  drop(b);
}

void good_union(void)
{
  union {
    Item *item;
    void *any;
  } either = {make(1)};
  drop(either.any);
}

void good_address_escapes(void)
{
  Item *a = NULL;
  stash(&a);
  a = make(1);
  work();
}

void good_void_field(void **where, Item *a)
{
  where[0] = a;
  where[1] = make(1);
}

void good_out_parameter_borrows(Bag *bag, Item **out)
{
  *out = bag_at(bag, 0);
}

int good_out_parameter_on_failure(Item **out)
{
  *out = make(1);
  if (work()) {
    drop(*out);
    return -1;
  }
  return 0;
}

void good_fetched_into_a_field(Box *box)
{
  drop(box->item);
  fetch(1, &box->item);
}

void good_fetched_again(void)
{
  Item *a;
  fetch(1, &a);
  drop(a);
  fetch(2, &a);
  post(a);
}

BORROWED Item *good_static_local(void)
{
  static Item *once;
  if (!once)
    once = make(1);
  return once;
}

int good_holder_has_another_reference(void)
{
  Bag *bag = bag_new();
  Item *a = bag_at(bag_hold(bag), 0);
  bag_drop(bag);
  int value = value_of(a);
  bag_drop(bag);
  return value;
}

int good_holder_lives_in_another(Bag *outer)
{
  Bag *bag = bag_new();
  Item *a = bag_at(bag, 0);
  bag_nest(outer, bag);
  return value_of(a);
}

int good_shared_with_a_container(Bag *bag)
{
  Item *a = make(1);
  bag_share(bag, a);
  drop(a);
  return value_of(a);
}

void good_same_borrow_twice(Bag *bag)
{
  hold(bag_at(bag, 0));
  work();
  drop(bag_at(bag, 0));
}

void bad_borrow_dies_with_its_holder(Item *a)
{
  Item *holder = make(1);
  if (!holder)
    return;
  holder->next = a; /* { dg-warning "ownership-over-release" } */
  drop(holder);
}
