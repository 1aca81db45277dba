/* Declarations of a small refcounted library. Constructors may give null, and the release functions accept it. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWNED __attribute__((returns_owned))
#define BORROWED __attribute__((returns_borrowed))
#define CONSUMES(n) __attribute__((consumes(n)))

typedef struct __attribute__((refcounted)) Item {
  int refs, value;
  struct Item *next;
  char label[8];
} Item;
typedef struct Bag Bag __attribute__((refcounted));

typedef struct Box {
  Item *item, *other;
  int flags, count;
  bool owns;
} Box;

OWNED Item *make(int value);
OWNED Item *combine(Item *left, Item *right);
OWNED Item *parse(const char *text, int *error);
BORROWED Item *shared(void);
__attribute__((out_owned(2))) void fetch(int key, Item **out);
__attribute__((retains(1))) Item *hold(Item *item);
__attribute__((releases(1))) void drop(Item *item);
CONSUMES(1) void post(Item *item);
int value_of(const Item *item);
void touch(Item *item);
Item *unannotated(void);

OWNED Bag *bag_new(void);
__attribute__((retains(1))) Bag *bag_hold(Bag *bag);
__attribute__((releases(1))) void bag_drop(Bag *bag);
__attribute__((returns_borrowed(1))) Item *bag_at(Bag *bag, int index);
__attribute__((returns_borrowed(1))) Bag *bag_inner(Bag *bag);
__attribute__((returns_borrowed(1))) Item *next_of(Item *item);
OWNED Item *bag_take(Bag *bag);
CONSUMES(2) void bag_put(Bag *bag, Item *item);
CONSUMES(2) void bag_nest(Bag *bag, Bag *inner);
__attribute__((consumes_on_success(2))) int bag_offer(Bag *bag, Item *item);
void bag_share(Bag *bag, Item *item);
int bag_size(const Bag *bag);

int work(void);
void look(const Box *box);
void change(Box *box);
void stash(void *anything);
__attribute__((noreturn)) void stop(void);
