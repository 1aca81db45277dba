/* Static functions with no attributes, whose behaviour is inferred, and cleanup functions. */
#include "library.h"

static Item *twice(Item *a)
{
  return combine(a, a);
}

static Item *same(Item *a)
{
  touch(a);
  return a;
}

static Item *held(Item *a)
{
  if (a)
    hold(a);
  return a;
}

static Item *first(Bag *bag)
{
  return bag_at(bag, 0);
}

static Item *field(Box *box)
{
  return box->item;
}

static Item *step_on(Item *a)
{
  Item *next = twice(a);
  drop(a);
  return next;
}

static Item *or_new(Item *a)
{
  return a ? a : make(0);
}

static Item *copy_if(Item *a, bool copies)
{
  return copies ? twice(a) : a;
}

static void finish(Item *a)
{
  if (a)
    drop(a);
}

static void finish_if(Item *a, int owns)
{
  if (owns)
    drop(a);
}

static int offer(Bag *bag, Item *a)
{
  if (work())
    return -1;
  bag_put(bag, a);
  return 0;
}

static bool accept(Bag *bag, Item *a)
{
  return bag_offer(bag, a) == 0;
}

static int put_or_drop(Bag *bag, Item *a)
{
  int status = bag_offer(bag, a);
  if (status)
    drop(a);
  return status;
}

static int drop_on_failure(Item *a)
{
  if (work()) {
    drop(a);
    return -1;
  }
  return 0;
}

static int produce(Item **out)
{
  Item *a = make(1);
  if (!a)
    return -1;
  *out = a;
  return 0;
}

static bool try_produce(Item **out)
{
  *out = NULL;
  if (work())
    return false;
  fetch(1, out);
  return true;
}

static void peek(Bag *bag, Item **out)
{
  *out = bag_at(bag, 0);
}

static Item *find(Bag *bag, bool *is_new)
{
  Item *a = bag_at(bag, 0);
  *is_new = !a;
  return a ? a : make(0);
}

static void replace(Item **slot, Item *a)
{
  drop(*slot);
  *slot = a;
}

static void set(Box *box, Item *a)
{
  box->item = a;
}

static void box_open(Box *box)
{
  box->item = make(1);
  box->other = NULL;
}

static void box_close(Box *box)
{
  drop(box->item);
  drop(box->other);
}

static void clear(Item **slot)
{
  drop(*slot);
}

static void clear_any(void *slot)
{
  Item **typed = slot;
  if (*typed)
    drop(*typed);
}

static void *take(void *slot)
{
  void **typed = slot, *old = *typed;
  *typed = NULL;
  return old;
}

static bool failed(int status)
{
  return status < 0;
}

static bool is_missing(const Item *a)
{
  if (a)
    return false;
  puts("none");
  return true;
}

static void give_up(void)
{
  puts("giving up");
  exit(1);
}

static Item *build(int depth)
{
  if (depth == 0)
    return make(0);
  Item *part = build(depth - 1), *whole = twice(part);
  drop(part);
  return whole;
}

static void pong(Item *a, int n);
static void ping(Item *a, int n)
{
  if (n)
    pong(a, n - 1);
  else
    drop(a);
}

static void pong(Item *a, int n)
{
  ping(a, n);
}

static Item *once(void)
{
  static Item *kept;
  if (!kept)
    kept = make(1);
  return kept;
}

static void keep_somewhere(void *anything)
{
  stash(anything);
}

static Box boxed(void)
{
  return (Box){make(1)};
}

#define SCOPED __attribute__((cleanup(clear)))

static int bad_helper_leaks(Item *a)
{
  hold(a);
  if (work())
    return -1; /* { dg-warning "ownership-leak" } */
  drop(a);
  return 0;
}

static int bad_helper_uses_what_it_consumed(Item *a)
{
  drop(a);
  return value_of(a); /* { dg-warning "ownership-use-after-release" } */
}

static void bad_helper_releases_twice(Item *a)
{
  drop(a);
  drop(a); /* { dg-warning "ownership-over-release" } */
}

static Item *bad_helper_mixes_results(Bag *bag)
{
  if (work())
    return make(1);
  return bag_at(bag, 0); /* { dg-warning "ownership-contract" } */
}

static void bad_helper_may_consume(Item *a)
{
  if (work())
    drop(a);
} /* { dg-warning "ownership-contract" } */

static Item *bad_recursion_leaks(int depth)
{
  if (depth == 0)
    return make(0);
  return twice(bad_recursion_leaks(depth - 1)); /* { dg-warning "ownership-leak" } */
}

void good_callers_of_faulty_helpers(Bag *bag, Item *a)
{
  bad_helper_leaks(a);
  bad_helper_uses_what_it_consumed(make(1));
  bad_helper_releases_twice(make(1));
  drop(bad_helper_mixes_results(bag));
  bad_helper_may_consume(make(1));
  drop(bad_recursion_leaks(3));
}

void bad_returned_argument(void)
{
  Item *a = make(1);
  drop(same(a));
  drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_retaining_helper(Item *a)
{
  held(a);
} /* { dg-warning "ownership-leak" } */

int bad_borrow_from_a_helper(void)
{
  Bag *bag = bag_new();
  Item *a = first(bag);
  bag_drop(bag);
  return value_of(a); /* { dg-warning "ownership-use-after-release" } */
}

OWNED Item *bad_field_from_a_helper(Box *box)
{
  return field(box); /* { dg-warning "ownership-contract" } */
}

int bad_used_after_a_helper(void)
{
  Item *a = make(1);
  finish(a);
  return value_of(a); /* { dg-warning "ownership-use-after-release" } */
}

void bad_borrow_stepped_on(Item *a)
{
  drop(step_on(a)); /* { dg-warning "ownership-over-release" } */
}

void bad_flag_says_borrowed(void)
{
  finish_if(make(1), 0);
} /* { dg-warning "ownership-leak" } */

int bad_failure_forgotten(Bag *bag)
{
  Item *a = make(1);
  if (offer(bag, a) < 0)
    return -1; /* { dg-warning "ownership-leak" } */
  return 0;
}

void bad_success_forgotten(Bag *bag)
{
  Item *a = make(1);
  if (accept(bag, a))
    drop(a); /* { dg-warning "ownership-over-release" } */
} /* { dg-warning "ownership-leak" } */

void bad_dropped_by_the_helper(Bag *bag)
{
  Item *a = make(1);
  if (put_or_drop(bag, a))
    drop(a); /* { dg-warning "ownership-over-release" } */
}

int bad_out_parameter(void)
{
  Item *a;
  if (produce(&a))
    return -1;
  return value_of(a); /* { dg-warning "ownership-leak" } */
}

void bad_borrowed_out_parameter(Bag *bag)
{
  Item *a;
  peek(bag, &a);
  drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_borrow_given_to_a_setter(Box *box, Item *a)
{
  set(box, a); /* { dg-warning "ownership-over-release" } */
}

void bad_box_left_open(void)
{
  Box box;
  box_open(&box);
} /* { dg-warning "ownership-leak" } */

void bad_recursive_result(void)
{
  touch(build(3));
} /* { dg-warning "ownership-leak" } */

void bad_mutual_recursion(Item *a)
{
  pong(a, 3); /* { dg-warning "ownership-over-release" } */
}

void bad_cached_result_released(void)
{
  drop(once()); /* { dg-warning "ownership-over-release" } */
}

void bad_scoped_borrow(Bag *bag)
{
  SCOPED Item *a = bag_at(bag, 0);
  touch(a);
} /* { dg-warning "ownership-over-release" } */

OWNED Item *bad_scoped_returned(void)
{
  SCOPED Item *a = make(1);
  return a; /* { dg-warning "ownership-use-after-release" } */
}

void bad_scoped_handed_over(Bag *bag)
{
  SCOPED Item *a = make(1);
  bag_put(bag, a);
} /* { dg-warning "ownership-over-release" } */

void bad_taken_and_lost(void)
{
  SCOPED Item *a = make(1);
  touch(take(&a));
} /* { dg-warning "ownership-leak" } */

void good_chain(Item *a)
{
  finish(step_on(step_on(same(held(a)))));
}

void good_new_only_if_null(Item *a)
{
  Item *b = or_new(a);
  touch(b);
  if (!a)
    drop(b);
}

void good_compared_with_the_argument(Item *a)
{
  Item *b = copy_if(a, work());
  if (b != a)
    drop(b);
}

void good_flag_passed_on(Item *a, int copies)
{
  finish_if(copy_if(a, copies), copies);
}

void good_failure_handled(Bag *bag)
{
  Item *a = make(1);
  if (failed(offer(bag, a)))
    drop(a);
}

void good_status_tested_by_a_helper(Bag *bag)
{
  Item *a = make(1);
  if (failed(bag_offer(bag, a)))
    drop(a);
}

void good_statuses_ignored(Bag *bag)
{
  offer(bag, make(1));
  accept(bag, make(2));
  put_or_drop(bag, make(3));
}

void good_consumed_on_failure(void)
{
  Item *a = make(1);
  if (drop_on_failure(a) == 0)
    drop(a);
}

void good_out_parameters(void)
{
  Item *a, *b;
  if (produce(&a) != 0)
    return;
  if (try_produce(&b))
    drop(b);
  drop(a);
}

void good_out_flag(Bag *bag)
{
  bool is_new;
  Item *a = find(bag, &is_new);
  touch(a);
  if (is_new)
    drop(a);
}

void good_replaced(Box *box)
{
  Item *a = NULL;
  while (work())
    replace(&a, make(1));
  replace(&box->item, a);
}

void good_set_then_retained(Box *box, Item *a)
{
  set(box, a);
  hold(a);
}

void good_set_in_a_local(Item *a)
{
  Box box;
  set(&box, a);
  look(&box);
}

void good_box(void)
{
  Box box;
  box_open(&box);
  box.other = twice(box.item);
  box_close(&box);
}

void good_null_test_in_a_helper(void)
{
  Item *a = make(1);
  if (is_missing(a))
    return;
  drop(a);
}

void good_helper_never_returns(void)
{
  Item *a = make(1);
  if (work())
    give_up();
  else
    drop(a);
}

void good_recursion(void)
{
  ping(build(2), 5);
}

int good_cached(void)
{
  return value_of(once()) + value_of(once());
}

void good_void_helper(void)
{
  keep_somewhere(make(1));
}

void good_struct_result(void)
{
  drop(boxed().item);
}

int good_scopes(int n)
{
  SCOPED Item *a = make(1);
  for (int i = 0; i < n; i++) {
    __attribute__((cleanup(clear_any))) Item *b = twice(a);
    if (!b)
      return -1;
    if (work())
      break;
    if (work())
      goto out;
    if (work())
      post(take(&b));
  }
  work();
out:
  return 0;
}

void good_scoped_struct(void)
{
  __attribute__((cleanup(box_close))) Box box = {make(1)};
  if (work())
    return;
  box.other = make(2);
}

OWNED Item *good_scoped_then_retained(void)
{
  SCOPED Item *a = make(1);
  return work() ? NULL : hold(a);
}

void good_nested_function(void)
{
  Item *a = make(1);
  void done(void)
  {
    drop(a);
  }
  done();
}

static void give(Item *a, va_list list)
{
  *va_arg(list, Item **) = a;
}

void good_lent_through_a_list(Item *a, va_list list)
{
  give(a, list);
}

static Item *remembered(void)
{
  static Item *last;
  return last = make(1);
}

void good_global_only_shows(void)
{
  drop(remembered());
}

void good_dangling_variable_refilled(void)
{
  Item *a = make(1);
  drop(a);
  if (produce(&a) == 0)
    drop(a);
}

extern Item nothing;

int bad_owned_result_compared(Item *a)
{
  Item *b = twice(a);
  if (b == &nothing)
    return 1; /* { dg-warning "ownership-leak" } */
  drop(b);
  return 0;
}

static void drop_each(Item **items, int count)
{
  for (int i = 0; i < count; i++)
    drop(items[i]);
}

void good_array_dropped_by_a_helper(void)
{
  Item *items[] = {make(1), make(2)};
  drop_each(items, 2);
  drop_each((Item *[]){make(3), make(4)}, 2);
}

static int put_and_locate(Bag *bag, Item *a)
{
  int index = bag_size(bag);
  if (index > 8)
    return -1;
  bag_put(bag, a);
  return index;
}

void good_index_or_failure(Bag *bag)
{
  Item *a = make(1);
  if (put_and_locate(bag, a) < 0)
    drop(a);
}

int bad_index_or_failure(Bag *bag)
{
  if (put_and_locate(bag, make(1)) < 0)
    return -1; /* { dg-warning "ownership-leak" } */
  return 0;
}

static void apply_to(void (*action)(Item *), Item *a)
{
  action(a);
}

void good_dropped_by_a_callback(void)
{
  apply_to(drop, make(1));
}

static Item *take_item(Box *box)
{
  Item *a = box->item;
  box->item = NULL;
  return a;
}

int bad_field_taken_by_a_helper(Box *box)
{
  return value_of(take_item(box)); /* { dg-warning "ownership-leak" } */
}

void good_field_taken_by_a_helper(Box *box)
{
  drop(take_item(box));
  box->item = make(1);
  box->other = take_item(box);
}
