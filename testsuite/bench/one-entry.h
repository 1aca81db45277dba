/* Included ahead of mlp.c or lstm.c, this gives their functions internal linkage. GCC then compiles only `setup` and
   what ENTRY reaches, so its remarks can be counted for one mode at a time. */

struct network;
static float mlp(const struct network *, const float *, const int *, int);
static double lstm(const double *, const double *, const double *, const double *, const double *, int, int, int);

static double primal(void *);
static double analytic(void *, void *);
static double tangent(void *, void *, double *);
static double adjoint(void *, void *);

__typeof__(ENTRY) *kept_entry = ENTRY;
