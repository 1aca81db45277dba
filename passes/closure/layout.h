/* Where an object has the pointers that are followed, and which of them an access touches. */
#ifndef AUTODIFF_LAYOUT_H
#define AUTODIFF_LAYOUT_H

#include "ir/ir.h"

enum { MOST_CELLS = 64, CELL_SIZE = 8 };

typedef enum Extent {
  EXTENT_EXACT,   /* no larger than its type */
  EXTENT_OPEN,    /* anything may follow */
  EXTENT_REPEATS, /* an array of unknown length, whose elements share their cells */
  EXTENT_COUNT
} Extent;

/* A cell is a pointer that may lead to a function. Nothing is known of the other bytes. */
typedef struct Layout {
  int64_t size;
  Extent extent;
  bool has_union; /* in which a cell lies */
  unsigned count;
  int64_t offsets[MOST_CELLS];
} Layout;

/* Some positions in an object: `offset` plus any multiple of `stride`. If that is not zero, they lie in [low, high). */
typedef struct Positions {
  int64_t offset, stride, low, high;
} Positions;

static const Positions start_of_object = {0, 0, 0, INT64_MAX};

/* A bit for each cell. */
typedef struct Touch {
  uint64_t whole, partly;
  bool is_elsewhere; /* the access may be other than to one whole cell */
} Touch;

typedef struct Layouts {
  Map by_shape, leads;
} Layouts;

/* Null if the type leads to no function. */
const Layout *layout_of(Layouts *layouts, const Shape *shape, Extent extent);

/* `size` may be UNKNOWN_SIZE. */
Touch find_touched(const Layout *layout, Positions at, int64_t size);
/* The step between positions, which an array of unknown length adds to; zero if there is one position. */
int64_t period_of(const Layout *layout, Positions at);
/* How far a cell is past the nearest position at or before it. Negative if there is none. */
int64_t distance_to_cell(const Layout *layout, Positions at, unsigned cell);

Positions move_by(Positions at, int64_t bytes);
/* By any multiple of `stride`. */
Positions spread_by(Positions at, int64_t stride);
/* The same, perhaps to before the array that it is in. */
Positions spread_back_by(Positions at, int64_t stride);
/* An array of `size` bytes, which may be UNKNOWN_SIZE, starts here. An index that moves forward stays in it. */
Positions confine_to(Positions at, int64_t size);
Positions unconfined(Positions at);
Positions cover_both(Positions left, Positions right);

/* Whether a count of bytes is seen to have a negative term. */
bool has_negative_term(const Value *bytes);

#endif
