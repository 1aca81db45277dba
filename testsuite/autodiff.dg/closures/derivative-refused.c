/* A closure with active captures that escapes is refused, as unknown code may then run it. */

double integrate_elsewhere(double (*integrand)(double));
void run_hook(void);
double (*hook)(double);

__attribute__((differentiable)) double passed_on(double a) /* { dg-error "'passed_on' is not differentiable" } */
{
  double line(double t) { return a * t; }
  return integrate_elsewhere(line); /* { dg-message "cannot differentiate through 'integrate_elsewhere'" } */
}

__attribute__((differentiable)) double stored(double a) /* { dg-error "'stored' is not differentiable" } */
{
  double total = a;
  double add(double t) { return total += a * t; }
  hook = add; /* { dg-message "the address of a nested function.*pass it only to functions in this file" } */
  run_hook();
  return total;
}
