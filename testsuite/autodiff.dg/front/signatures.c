/* Each kind of parameter and result gives the documented signature. Prototypes alone define nothing. */
/* { dg-additional-options "-Wall -Wextra" } */
/* { dg-additional-runs "lto collect" } */

#include <stdio.h>

#define DIFFERENTIABLE(...) __attribute__((differentiable(__VA_ARGS__)))
#define HAS_TYPE(function, ...) _Static_assert(__builtin_types_compatible_p(__typeof__(function), __VA_ARGS__), "")

typedef double Lanes __attribute__((vector_size(16)));
typedef const double *Row;
typedef struct {
  double x, y;
} Point;
typedef struct {
  int count;
  double *items;
} List;
struct node {
  struct node *next;
  float weight;
};
struct counter {
  struct counter *next;
  int count;
};
struct opaque;
enum { SECOND = 2 };

DIFFERENTIABLE() double basic(const double x, const double *restrict w, int n);
HAS_TYPE(basic_tangent, double(double, double, const double *, const double *, int, double *));
HAS_TYPE(basic_adjoint, double(double, double *, const double *, double *, int, double));

DIFFERENTIABLE() Point values(Point p, _Complex float z, Lanes v);
HAS_TYPE(values_tangent, Point(Point, Point, _Complex float, _Complex float, Lanes, Lanes, Point *));
HAS_TYPE(values_adjoint, Point(Point, Point *, _Complex float, _Complex float *, Lanes, Lanes *, Point));

DIFFERENTIABLE() void deep(const Row *rows, const double m[2][3]);
HAS_TYPE(deep_adjoint, void(const Row *, double **, const double (*)[3], double (*)[3]));

DIFFERENTIABLE() int linked(const struct node *a, struct counter *b, void *c, FILE *d, double (*e)(double));
HAS_TYPE(linked_adjoint, int(const struct node *, struct node *, struct counter *, void *, FILE *, double (*)(double)));

DIFFERENTIABLE(SECOND, "c") void listed(double a, struct opaque *b, const void *c);
HAS_TYPE(listed_adjoint, void(double, struct opaque *, struct opaque *, const void *, void *));

DIFFERENTIABLE("x") double (*shadowed(double x, double y))(double y, double x);
HAS_TYPE(shadowed_adjoint, double (*(double, double *, double))(double, double));

DIFFERENTIABLE() double *pointer(double *p);
HAS_TYPE(pointer_tangent, double *(double *, double *, double **));
int pointer_adjoint;

DIFFERENTIABLE() List list(double x);
HAS_TYPE(list_tangent, List(double, double, List *));
int list_adjoint;

typedef float Curve(float);
DIFFERENTIABLE() Curve curve;
HAS_TYPE(curve_tangent, float(float, float, float *));

/* { dg-final { scan-assembler-not "_tangent" } } */
