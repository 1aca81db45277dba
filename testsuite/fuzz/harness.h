/* What generated programs and the harness know of each other. */
#ifndef HARNESS_H
#define HARNESS_H

enum { MOST_SIZE = 40 };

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

typedef struct Program {
  long seed;
  int size, may_overlap;
  Primal *primal, *recorder;
  WidePrimal *replayer;
  Tangent *tangent;
  Adjoint *adjoint;
} Program;

/* Subscripts in no order, some of them repeated. */
extern int order[MOST_SIZE];

void add_program(Program program);
int record_decision(int outcome);
int replay_decision(int ignored);

#endif
