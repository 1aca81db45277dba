/* What generated programs and the harness know of each other. */
#ifndef HARNESS_H
#define HARNESS_H

/* The arrays of a program of a larger size are not square. */
enum { MOST_SIZE = 40 };

/* A call's memory is one vector: these scalars, and then these arrays, each from its `start`. */
enum { A, B, SCALE, RESULT, SCALARS };
enum { X, Y, Z, DATA, K, ARRAYS };

struct view {
  double *data;
  double scale;
};

struct wide_view {
  _Float128 *data;
  _Float128 scale;
};

typedef double Primal(double a, double b, const double *x, double *y, double *z, struct view *s, const double *k, int n,
                      int m);
typedef _Float128 WidePrimal(_Float128 a, _Float128 b, const _Float128 *x, _Float128 *y, _Float128 *z,
                             struct wide_view *s, const _Float128 *k, int n, int m);
typedef double Tangent(double a, double da, double b, double db, const double *x, const double *dx, double *y,
                       double *dy, double *z, double *dz, struct view *s, struct view *ds, const double *k, int n,
                       int m, double *dresult);
typedef double Adjoint(double a, double *da, double b, double *db, const double *x, double *dx, double *y, double *dy,
                       double *z, double *dz, struct view *s, struct view *ds, const double *k, int n, int m,
                       double seed);

/* Either derivative of a function that calls either derivative, with the memory `v` and the shadows `d`. */
typedef void Second(double *v, double *dv, double *d, double *dd, const int *start, int n, int m);

enum { TANGENT_OF_TANGENT, ADJOINT_OF_TANGENT, TANGENT_OF_ADJOINT, ADJOINT_OF_ADJOINT, SECOND_MODES };

#define CALL_TANGENT(tangent, dx)                                                                                      \
  struct view s = {v + start[DATA], v[SCALE]}, ds = {d + start[DATA], d[SCALE]};                                       \
  v[RESULT] = tangent(v[A], d[A], v[B], d[B], v + start[X], dx, v + start[Y], d + start[Y], v + start[Z],              \
                      d + start[Z], &s, &ds, v + start[K], n, m, &d[RESULT]);                                          \
  v[SCALE] = s.scale, d[SCALE] = ds.scale

#define CALL_ADJOINT(adjoint, da, dx)                                                                                  \
  struct view s = {v + start[DATA], v[SCALE]}, ds = {d + start[DATA], d[SCALE]};                                       \
  v[RESULT] = adjoint(v[A], da, v[B], &d[B], v + start[X], dx, v + start[Y], d + start[Y], v + start[Z], d + start[Z], \
                      &s, &ds, v + start[K], n, m, d[RESULT]);                                                         \
  v[SCALE] = s.scale, d[SCALE] = ds.scale

typedef struct Program {
  long seed;
  int size, may_overlap;
  Primal *primal, *recorder;
  WidePrimal *replayer;
  Tangent *tangent;
  Adjoint *adjoint;
  Second *const *seconds; /* by mode; the first is null if there are none */
} Program;

/* Subscripts in no order, some of them repeated. */
extern int order[MOST_SIZE];

void add_program(Program program);
int record_decision(int outcome);
int replay_decision(int ignored);

#endif
