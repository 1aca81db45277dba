/* Paths: null tests, flags, repeated conditions, switches, ladders, and code that never returns. */
#include "library.h"

int bad_early_return(int limit)
{
  Item *a = make(1);
  if (!a)
    return -1;
  if (value_of(a) > limit)
    return 1; /* { dg-warning "ownership-leak" } */
  drop(a);
  return 0;
}

void bad_result_ignored(void)
{
  make(1);
} /* { dg-warning "ownership-leak" } */

int bad_switch_arm(int kind)
{
  Item *a = make(1);
  switch (kind) {
  case 0:
    drop(a);
    return 0;
  case 1:
  case 2:
    post(a);
    break;
  case 7:
    break;
  default:
    drop(a);
  }
  return 1; /* { dg-warning "ownership-leak" } */
}

void bad_switch_falls_through(int kind)
{
  Item *a = make(1);
  switch (kind) {
  case 0:
    drop(a); /* fall through */
  case 1:
    drop(a); /* { dg-warning "ownership-over-release" } */
    break;
  default:
    post(a);
  }
}

void bad_flag_inverted(Item *given)
{
  Item *a = given;
  bool mine = false;
  if (work()) {
    a = make(1);
    mine = true;
  }
  if (!mine)
    drop(a); /* { dg-warning "ownership-over-release" } */
} /* { dg-warning "ownership-leak" } */

void bad_condition_changed(Item *a, int n)
{
  if (n > 0)
    hold(a);
  n = work();
  if (n > 0)
    drop(a); /* { dg-warning "ownership-over-release" } */
} /* { dg-warning "ownership-leak" } */

void bad_other_bit(Item *a, unsigned mode)
{
  if (mode & 1)
    hold(a);
  if (mode & 3)
    drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_alias_released(void)
{
  Item *a = make(1), *b = hold(a);
  drop(a);
  drop(b);
  drop(a); /* { dg-warning "ownership-over-release" } */
}

void bad_retained_when_dead(void)
{
  Item *a = make(1);
  drop(a);
  hold(a); /* { dg-warning "ownership-use-after-release" } */
  drop(a);
}

void bad_written_when_dead(void)
{
  Item *a = make(1);
  if (!a)
    return;
  drop(a);
  a->label[work()] = 0; /* { dg-warning "ownership-use-after-release" } */
}

void bad_member_passed_when_dead(void)
{
  Item *a = make(1);
  if (!a)
    return;
  drop(a);
  puts(a->label); /* { dg-warning "ownership-use-after-release" } */
}

void bad_handed_over_when_dead(Bag *bag)
{
  Item *a = make(1);
  drop(a);
  bag_put(bag, a); /* { dg-warning "ownership-over-release" } */
}

int bad_after_a_printed_address(void)
{
  Item *a = make(1);
  printf("%p\n", (void *)0);
  touch(a);
  return 0; /* { dg-warning "ownership-leak" } */
}

static int bad_unused_static(void)
{
  return value_of(make(1)); /* { dg-warning "ownership-leak" } */
}

static inline int bad_unused_inline(void)
{
  return value_of(make(1)); /* { dg-warning "ownership-leak" } */
}

inline int bad_inline_definition(void)
{
  return value_of(make(1)); /* { dg-warning "ownership-leak" } */
}

#define CHECKED(call)                                                                                                  \
  do {                                                                                                                 \
    if (call)                                                                                                          \
      return -1;                                                                                                       \
  } while (0)
int bad_return_in_a_macro(void)
{
  Item *a = make(1);
  CHECKED(work()); /* { dg-warning "ownership-leak" } */
  drop(a);
  return 0;
}

void bad_computed_goto(int which)
{
  static void *const labels[] = {&&first, &&second};
  Item *a = make(1);
  goto *labels[which];
first:
  drop(a);
second:
  drop(a); /* { dg-warning "ownership-over-release" } */
}

void good_flag_as_an_enum(Item *given)
{
  enum { LENT = 3, MINE = 9 } kind = LENT;
  Item *a = given;
  if (work())
    a = make(1), kind = MINE;
  switch (kind) {
  case MINE:
    drop(a);
    break;
  case LENT:
    break;
  }
}

void good_flag_from_a_comparison(Item *given, int n)
{
  int fresh = n > 3;
  Item *a = fresh ? make(n) : given;
  touch(a);
  if (n >= 4)
    drop(a);
}

void good_flags_in_a_mask(Item *a, Item *b)
{
  unsigned held = 0;
  if (work())
    hold(a), held |= 1;
  if (work())
    hold(b), held |= 2;
  if (held & 2)
    drop(b);
  if (held & 1)
    drop(a);
}

void good_flag_added_to_a_mask(Item *a, unsigned flags)
{
  flags &= ~4u;
  if (work())
    hold(a), flags |= 4;
  work();
  if (flags & 4)
    drop(a);
}

void good_two_conditions(Item *a, int x, int y)
{
  if (x && y)
    hold(a);
  work();
  if (x && y)
    drop(a);
}

void good_either_condition(Item *a, int x, long y)
{
  bool wanted = x < 0 || y == 7;
  if (wanted)
    hold(a);
  work();
  if (!(x >= 0 && y != 7))
    drop(a);
}

void good_two_variables(Item *a, int x, int y)
{
  if (x < y)
    hold(a);
  work();
  if (y > x)
    drop(a);
}

void good_opposite_tests(Item *a, int x, int y)
{
  if (x == y)
    hold(a);
  if (y != x)
    return;
  drop(a);
}

void good_derived_flag(Item *a, int mode)
{
  int wanted = 0;
  if (mode == 2)
    wanted = 1;
  work();
  if (wanted)
    hold(a);
  work();
  if (mode == 2)
    drop(a);
}

void good_float_condition(Item *a, double x)
{
  if (x > 0.5)
    hold(a);
  work();
  if (x > 0.5)
    drop(a);
}

void good_arithmetic_condition(Item *a, int n)
{
  if (n % 2 == 0)
    hold(a);
  work();
  if (n % 2 == 0)
    drop(a);
}

void good_unsigned_condition(Item *a, size_t n)
{
  if (n > 0)
    hold(a);
  work();
  if (n != 0)
    drop(a);
}

void good_narrow_flag(Item *a, char c)
{
  if (c == 'x' || c == 'y')
    hold(a);
  work();
  if (c == 'y' || c == 'x')
    drop(a);
}

void good_three_cases(Item *a, int k)
{
  if (k == 1 || k == 5 || k == 9)
    hold(a);
  work();
  switch (k) {
  case 1:
  case 5:
  case 9:
    drop(a);
  }
}

void good_field_condition(Item *a, Box *box)
{
  if (box->flags & 8)
    hold(a);
  change(box);
  if (box->flags & 8)
    drop(a);
}

void good_element_condition(Item *a, const int *wanted, int i)
{
  if (wanted[i])
    hold(a);
  work();
  if (wanted[i])
    drop(a);
}

int verbose;
void good_global_condition(Item *a)
{
  if (verbose)
    hold(a);
  work();
  if (verbose)
    drop(a);
}

void good_query_condition(Item *a, Bag *bag)
{
  if (bag_size(bag) > 1)
    hold(a);
  work();
  if (bag_size(bag) > 1)
    drop(a);
}

struct options {
  unsigned quick : 1, keep : 1;
};

void good_bit_field_condition(Item *a, const struct options *options)
{
  if (options->keep)
    hold(a);
  work();
  if (options->keep)
    drop(a);
}

void good_local_bit_field(Item *a)
{
  struct options local = {0};
  if (work())
    hold(a), local.keep = 1;
  work();
  if (local.keep)
    drop(a);
}

void good_compared_with_the_borrow(Item *given)
{
  Item *a = work() ? make(1) : given;
  touch(a);
  if (a != given)
    drop(a);
}

void good_second_variable_owns(Item *given)
{
  Item *mine = NULL;
  if (!given)
    given = mine = make(1);
  touch(given);
  drop(mine);
}

int good_status_tells(void)
{
  Item *a = make(1);
  int status = a ? work() : -1;
  if (status == 0)
    post(a);
  work();
  if (status != 0)
    drop(a);
  return status;
}

int good_error_argument(const char *text)
{
  int error = 0;
  Item *a = parse(text, &error);
  if (error)
    return -1;
  drop(a);
  return 0;
}

void good_fatal_later(int fatal)
{
  Item *a = make(1);
  if (!fatal)
    drop(a);
  work();
  if (fatal)
    exit(1);
}

void good_unreachable(int kind)
{
  Item *a = make(1);
  switch (kind) {
  case 0:
    drop(a);
    return;
  default:
    __builtin_unreachable();
  }
}

void good_swapped(void)
{
  Item *a = make(1), *b = shared();
  if (work()) {
    Item *t = a;
    a = b;
    b = t;
    drop(b);
  } else
    drop(a);
}

void good_address_printed(void)
{
  Item *a = make(1);
  drop(a);
  printf("%p\n", a);
}

int good_staged_ladder(void)
{
  Item *a, *b;
  int stage = 0;
  if (!(a = make(1)))
    goto out;
  stage++;
  if (!(b = make(2)))
    goto out;
  stage++;
  work();
out:
  if (stage > 1)
    drop(b);
  if (stage > 0)
    drop(a);
  return stage;
}

int good_long_staged_ladder(void)
{
  Item *a, *b, *c, *d;
  int stage = 0;
  do {
    if (!(a = make(1)))
      break;
    stage++;
    if (!(b = make(2)))
      break;
    stage++;
    if (!(c = make(2)))
      break;
    stage++;
    if (!(d = make(2)))
      break;
    stage++;
  } while (0);
  switch (stage) {
  case 4:
    drop(d); /* fall through */
  case 3:
    drop(c); /* fall through */
  case 2:
    drop(b); /* fall through */
  case 1:
    drop(a);
  }
  return stage;
}

void good_unannotated(void)
{
  Item *a = unannotated();
  drop(a);
  drop(a);
  touch(a);
  hold(unannotated());
}

void good_indirect(Item *(*source)(void))
{
  source();
  drop(source());
}

void good_passed_as_void(void)
{
  stash(make(1));
  Item *a = make(2);
  stash(a);
  drop(a);
  touch(a);
}

void good_received_as_void(void *context)
{
  Item *a = context;
  drop(a);
}

long good_as_an_integer(void)
{
  return (long)make(1);
}

void good_in_assembly(void)
{
  Item *a = make(1);
  __asm__ volatile("# %0" : : "r"(a));
}

void good_two_fields(Item *a, Box *box)
{
  if (box->flags == 0 && box->count == 0)
    hold(a);
  work();
  if (box->flags == 0 && box->count == 0)
    drop(a);
}

void good_two_holes(Item *a, int n)
{
  if (n != 2 && n)
    hold(a);
  work();
  if (n != 2 && n)
    drop(a);
}

void good_one_order(Item *a, int x, int y)
{
  if (x < y)
    hold(a);
  if (x != y && x <= y)
    drop(a);
}

void good_status_only_printed(Bag *bag)
{
  printf("%d\n", bag_offer(bag, make(1)));
}
