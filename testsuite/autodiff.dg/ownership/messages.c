/* What a warning says: the user's names, and a path from where the reference began to where it went wrong. */
#include "library.h"
#include "macros.h"

int leak(Bag *bag)
{
  Item *item = bag_take(bag); /* { dg-message {\(1\) 'bag_take' gives a new reference} } */
  if (value_of(item) > 2) /* { dg-message {\(2\) this test leads to line 9} } */
    return -1; /* { dg-warning {a reference to 'item' is leaked \[ownership-leak\]} } */
  /* { dg-message {\(3\) the reference is still owned here} "" { target *-*-* } .-1 } */
  drop(item);
  return 0;
}

int use_after_release(void)
{
  Bag *bag = bag_new();
  Item *first = bag_at(bag, 0); /* { dg-message {\(1\) 'bag_at' gives a borrowed reference} } */
  bag_drop(bag); /* { dg-message {\(2\) the last reference to 'bag', which holds it, ends} } */
  touch(first); /* { dg-warning "'first' is used after its last known reference ended" } */
  return value_of(first);
}

void field(Box *box)
{
  drop(box->other); /* { dg-message {\(2\) 'drop' gives up a reference} } */
  drop(box->other); /* { dg-warning "'box->other' is released, but no reference to it is owned" } */
}

int one_cause_and_three_exits(void)
{
  Item *item = make(1);
  if (work())
    return 1; /* { dg-warning "'item' is leaked" } */
  if (work())
    return 2;
  return value_of(item);
}

int status_of(Item *item);
void read_status(int *status);

int one_leak_at_each_exit(int early)
{
  int code = 0;
  Item *first = make(1);
  if (early)
    return status_of(first); /* { dg-warning "'first' is leaked" } */
  Item *second = make(2);
  read_status(&code);
  drop(first);
  return code; /* { dg-warning "'second' is leaked" } */
}

int through_macros(Item *given)
{
  DISPOSE(given); /* { dg-warning "'given' is released" } */
  Item *item = make(1);
  TRY(work()); /* { dg-warning "'item' is leaked" } */
  DISPOSE(item);
  return 0;
}
/* { dg-final { scan-compiler-output-not "macros.h" } } */
/* { dg-final { scan-compiler-output-times "warning" 8 } } */
