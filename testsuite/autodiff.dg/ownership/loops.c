/* References that are made, carried and counted in loops. */
#include "library.h"

void bad_continue(Bag *bag)
{
  Item *a;
  while ((a = bag_take(bag))) {
    if (work()) /* { dg-warning "ownership-leak" } */
      continue;
    drop(a);
  }
}

int bad_break(Bag *bag)
{
  Item *a;
  while ((a = bag_take(bag))) {
    if (work())
      break;
    drop(a);
  }
  return 0; /* { dg-warning "ownership-leak" } */
}

void bad_in_an_endless_loop(Bag *bag)
{
  for (;;)
    touch(bag_take(bag)); /* { dg-warning "ownership-leak" } */
}

OWNED Item *bad_accumulator(Item *start, int n)
{
  Item *total = hold(start);
  for (int i = 0; i < n; i++)
    total = combine(total, start); /* { dg-warning "ownership-leak" } */
  return total;
}

void bad_retained_on_every_turn(Item *a, int n)
{
  for (int i = 0; i < n; i++)
    hold(a);
} /* { dg-warning "ownership-leak" } */

void bad_released_on_every_turn(void)
{
  Item *a = make(1);
  for (int i = 0; i < 10; i++)
    drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_released_only_inside(int n)
{
  Item *a = make(1);
  for (int i = 0; i < n; i++)
    if (work()) {
      drop(a);
      break;
    }
} /* { dg-warning "ownership-leak" } */

int bad_after_a_long_loop(void)
{
  Item *a = make(1);
  int total = 0;
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      total += value_of(a);
  return total; /* { dg-warning "ownership-leak" } */
}

void bad_late_turn(int n)
{
  for (int i = 0; i < n; i++) {
    Item *a = make(i);
    if (i == 50)
      return; /* { dg-warning "ownership-leak" } */
    drop(a);
  }
}

void bad_next_read_too_late(void)
{
  Item *a = make(1);
  while (a) {
    drop(a);
    a = hold(next_of(a)); /* { dg-warning "ownership-use-after-release" } */
  }
}

void bad_retry(void)
{
  Item *a;
again:
  a = make(1);
  if (work())
    goto again; /* { dg-warning "ownership-leak" } */
  drop(a);
}

void good_previous_by_index(int n)
{
  Item *previous;
  for (int i = 0; i < n; i++) {
    Item *a = make(i);
    if (i > 0)
      drop(previous);
    previous = a;
  }
  if (n > 0)
    drop(previous);
}

void good_first_is_borrowed(Item *start, int n)
{
  Item *a = start;
  for (int i = 0; i < n; i++) {
    Item *next = combine(a, a);
    if (i)
      drop(a);
    a = next;
  }
  if (a != start)
    drop(a);
}

void good_flag_carried(Item *start)
{
  Item *a = start;
  bool mine = false;
  while (work()) {
    Item *next = combine(a, a);
    if (mine)
      drop(a);
    a = next;
    mine = true;
  }
  if (mine)
    drop(a);
}

void good_two_loops(Item *a, int n)
{
  for (int i = 0; i < n; i++)
    hold(a);
  work();
  for (int i = 0; i < n; i++)
    drop(a);
}

void good_two_fixed_loops(Item *a)
{
  for (int i = 0; i < 5; i++)
    hold(a);
  for (int i = 5; i > 0; i--)
    drop(a);
}

void good_up_then_down(Item *a, unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    hold(a);
  while (n--)
    drop(a);
}

void good_counted(Item *a)
{
  int held = 0;
  while (work())
    if (work())
      hold(a), held++;
  while (held-- > 0)
    drop(a);
}

void good_handed_over_then_paid_for(Bag *bag, Item *a, long n)
{
  for (long i = 1; i <= n; i++)
    bag_put(bag, a);
  for (long i = 0; i < n; i++)
    hold(a);
}

void good_runs_at_least_once(void)
{
  Item *a = make(1);
  for (int i = 0; i < 3; i++) {
    drop(a);
    a = i < 2 ? make(i) : NULL;
  }
}

OWNED Item *good_best(Bag *bag)
{
  Item *best = NULL, *a;
  while ((a = bag_take(bag))) {
    if (!best || value_of(a) > value_of(best)) {
      Item *t = best;
      best = a;
      a = t;
    }
    drop(a);
  }
  return best;
}

void good_chain(Item *first)
{
  Item *a = hold(first);
  while (a) {
    Item *next = hold(next_of(a));
    drop(a);
    a = next;
  }
}

void good_list_freed(Box *box)
{
  for (Item *a = box->item, *next; a; a = next) {
    next = a->next;
    drop(a);
  }
  box->item = NULL;
}

OWNED Item *good_list_built(int n)
{
  Item *head = NULL;
  while (n--) {
    Item *a = make(n);
    if (!a)
      break;
    a->next = head;
    head = a;
  }
  return head;
}

OWNED Item *good_list_appended(int n)
{
  Item *head = NULL, **tail = &head;
  while (n--) {
    Item *a = make(n);
    if (!a)
      break;
    *tail = a;
    tail = &a->next;
  }
  return head;
}

OWNED Item *good_list_with_last(int n)
{
  Item *head = NULL, *last = NULL;
  while (n--) {
    Item *a = make(n);
    if (!a)
      break;
    if (last)
      last->next = a;
    else
      head = a;
    last = a;
  }
  return head;
}

void good_list_reversed(Box *box)
{
  Item *done = NULL, *a = box->item;
  while (a) {
    Item *next = a->next;
    a->next = done;
    done = a;
    a = next;
  }
  box->item = done;
}

void good_unlinked(Box *box)
{
  for (Item **link = &box->item; *link;) {
    Item *a = *link;
    if (work()) {
      *link = a->next;
      a->next = NULL;
      drop(a);
    } else
      link = &a->next;
  }
}

void good_array_by_index(int n)
{
  Item *all[2] = {make(0), make(1)};
  for (int i = 0; i < n; i++)
    drop(all[i]);
}

void good_array_by_pointer(void)
{
  Item *all[] = {make(0), make(1), make(2)};
  for (Item **at = all; at < all + 3; at++)
    drop(*at);
}

void good_heap_array(Item **all, Item *a, int n)
{
  for (int i = 0; i < n; i++)
    all[i] = work() ? make(i) : a;
  while (n--)
    *all++ = make(n);
}

void good_variable_length(int n)
{
  Item *all[n];
  all[0] = make(0);
  for (int i = 1; i < n; i++)
    all[i] = hold(all[0]);
  for (int i = 0; i < n; i++)
    drop(all[i]);
}

void good_state_machine(void)
{
  Item *a = NULL;
  for (int state = 0; state != 3;)
    switch (state) {
    case 0:
      a = make(0);
      state = 1;
      break;
    case 1:
      state = work() ? 1 : 2;
      break;
    case 2:
      drop(a);
      state = work() ? 0 : 3;
    }
}

void good_offered_until_taken(Bag *bag)
{
  Item *a = make(1);
  while (bag_offer(bag, a) != 0)
    if (work()) {
      drop(a);
      return;
    }
}

#define SEARCH(name, start, goes_on, step, has_ended)                                                                  \
  void name(int n)                                                                                                     \
  {                                                                                                                    \
    Item *a = NULL;                                                                                                    \
    int i;                                                                                                             \
    for (i = start; goes_on; step) {                                                                                   \
      a = make(i);                                                                                                     \
      if (value_of(a))                                                                                                 \
        break;                                                                                                         \
      drop(a);                                                                                                         \
    }                                                                                                                  \
    if (!(has_ended))                                                                                                  \
      drop(a);                                                                                                         \
  }

SEARCH(good_search_to_a_number, 0, i < 5, i++, i == 5)
SEARCH(good_search_to_a_variable, 0, i < n, i++, i == n)
SEARCH(good_search_downward, n, i >= 0, i--, i == -1)
SEARCH(bad_search_that_steps_past, 0, i < 5, i += 2, i == 5) /* { dg-warning "ownership-over-release" } */

void bad_one_reference_handed_over_thrice(Bag *bag, Item *a)
{
  hold(a);
  for (int i = 0; i < 3; i++)
    bag_put(bag, a); /* { dg-warning "ownership-over-release" } */
}

void good_handed_over_thrice_and_then_retained(Bag *bag, Item *a)
{
  for (int i = 0; i < 3; i++)
    bag_put(bag, a);
  hold(hold(hold(a)));
}
