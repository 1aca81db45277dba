/* Whatever form the result of unknown code takes, the note blames the result, and not a write. */
/* { dg-do compile } */

struct point {
  double east, north;
};

struct trajectory {
  double *heights;
};

struct point polar(double angle);
double _Complex impedance(double frequency);
double *simulate(double speed);
double *solve(const double *right_side);

__attribute__((differentiable)) double from_struct(double x) /* { dg-error "not differentiable" } */
{
  struct point point = polar(x); /* { dg-message "'polar': its result may depend on a listed parameter" } */
  return point.east * point.north;
}

__attribute__((differentiable)) double from_complex(double x) /* { dg-error "not differentiable" } */
{
  return __real__ impedance(x); /* { dg-message "'impedance': its result may depend on a listed parameter" } */
}

__attribute__((differentiable)) double from_array(const double *x) /* { dg-error "not differentiable" } */
{
  double *solution = solve(x); /* { dg-message "'solve': its result may depend on a listed parameter" } */
  return solution[0];
}

/* These two never read the array, but their callers would take its null shadow for a constant. */
__attribute__((differentiable)) double *array_returned(double x) /* { dg-error "not differentiable" } */
{
  return simulate(x); /* { dg-message "'simulate': its result may depend on a listed parameter" } */
}

/* { dg-error "not differentiable" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) void array_stored(double x, struct trajectory *trajectory)
{
  trajectory->heights = simulate(x); /* { dg-message "'simulate': its result may depend on a listed parameter" } */
}
