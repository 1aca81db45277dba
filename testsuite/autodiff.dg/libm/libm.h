/* Differentiates one expression in float, double, long double and _Float128, and checks both modes in each.

   REAL(name, expression) is a case in the reals x, y and z, and COMPLEX(name, expression) one in the complex numbers z
   and w. F(sin) is the form of sin for the type at hand. A point lists the real operands, or the parts of z and w. */
#ifndef LIBM_H
#define LIBM_H

#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <stdio.h>

typedef _Float128 Wide;
typedef void Erased(void);

enum { OPERANDS = 4, RESULTS = 2, FORM_COUNT = 4 };
enum { TANGENT, ADJOINT, MODES };

typedef struct Case {
  const char *name;
  void (*widest)(const Wide *in, Wide *out);
  Erased *derivatives[FORM_COUNT][MODES];
} Case;

#define FORMS(single, twice, extended, quad)                                                                           \
  _Generic(*out, float : single, double : twice, long double : extended, Wide : quad)
#define F(name) FORMS(name##f, name, name##l, name##f128)
#define UNUSED __attribute__((unused))

#define REAL_FORM(name, T, ...)                                                                                        \
  __attribute__((differentiable)) void name(const T *in, T *out)                                                       \
  {                                                                                                                    \
    UNUSED T x = in[0], y = in[1], z = in[2];                                                                          \
    out[0] = (__VA_ARGS__);                                                                                            \
  }

#define COMPLEX_FORM(name, T, ...)                                                                                     \
  __attribute__((differentiable)) void name(const T *in, T *out)                                                       \
  {                                                                                                                    \
    UNUSED _Complex T z = __builtin_complex(in[0], in[1]), w = __builtin_complex(in[2], in[3]);                        \
    _Complex T result = (__VA_ARGS__);                                                                                 \
    out[0] = __real__ result;                                                                                          \
    out[1] = __imag__ result;                                                                                          \
  }

#define DERIVATIVES(name)                                                                                              \
  {                                                                                                                    \
    (Erased *)name##_tangent, (Erased *)name##_adjoint                                                                 \
  }

#define CASE(FORM, name, ...)                                                                                          \
  FORM(name##_32, float, __VA_ARGS__)                                                                                  \
  FORM(name##_64, double, __VA_ARGS__)                                                                                 \
  FORM(name##_80, long double, __VA_ARGS__)                                                                            \
  FORM(name##_128, _Float128, __VA_ARGS__)                                                                             \
  static const Case name##_case = {                                                                                    \
      #name,                                                                                                           \
      name##_128,                                                                                                      \
      {DERIVATIVES(name##_32), DERIVATIVES(name##_64), DERIVATIVES(name##_80), DERIVATIVES(name##_128)}}

#define REAL(name, ...) CASE(REAL_FORM, name, __VA_ARGS__)
#define COMPLEX(name, ...) CASE(COMPLEX_FORM, name, __VA_ARGS__)

/* One partial, by one mode. */
#define DEFINE_PARTIAL(name, T)                                                                                        \
  static Wide name(Erased *derivative, int mode, const Wide *point, int result, int operand)                           \
  {                                                                                                                    \
    T in[OPERANDS], din[OPERANDS] = {0}, out[RESULTS] = {0}, dout[RESULTS] = {0};                                      \
    for (int i = 0; i < OPERANDS; i++)                                                                                 \
      in[i] = point[i];                                                                                                \
    if (mode == ADJOINT) {                                                                                             \
      dout[result] = 1;                                                                                                \
      ((void (*)(const T *, T *, T *, T *))derivative)(in, din, out, dout);                                            \
      return din[operand];                                                                                             \
    }                                                                                                                  \
    din[operand] = 1;                                                                                                  \
    ((void (*)(const T *, const T *, T *, T *))derivative)(in, din, out, dout);                                        \
    return dout[result];                                                                                               \
  }

DEFINE_PARTIAL(partial_32, float)
DEFINE_PARTIAL(partial_64, double)
DEFINE_PARTIAL(partial_80, long double)
DEFINE_PARTIAL(partial_128, Wide)

typedef struct Form {
  const char *name;
  Wide (*partial)(Erased *derivative, int mode, const Wide *point, int result, int operand);
  Wide epsilon;
  Wide large; /* its square overflows, and its reciprocal's underflows to zero */
} Form;

static const Form forms[] = {{"float", partial_32, 0x1p-23, 0x1p100},
                             {"double", partial_64, 0x1p-52, 0x1p700},
                             {"long double", partial_80, 0x1p-63, 0x1p12000L},
                             {"_Float128", partial_128, 0x1p-112, 0x1p12000L}};

static int failures;

static inline void check_partial(int line, const Case *test, const Form *form, const Wide *point, int result,
                                 int operand, Wide want, Wide tolerance)
{
  for (int mode = 0; mode < MODES; mode++) {
    Wide got = form->partial(test->derivatives[form - forms][mode], mode, point, result, operand);
    if (got == want || (isfinite(want) && fabsf128(got - want) <= tolerance))
      continue;
    printf("error: line %d: the %s of %s in %s, result %d by operand %d, is %.21Lg, expected %.21Lg\n", line,
           mode == ADJOINT ? "adjoint" : "tangent", test->name, form->name, result, operand, (long double)got,
           (long double)want);
    failures++;
  }
}

/* A sixth-order central difference in _Float128, good to about 25 digits. */
static inline Wide difference(const Case *test, const Wide *point, int result, int operand)
{
  static const int weights[] = {-1, 9, -45, 0, 45, -9, 1};
  const Wide step = 0x1p-20;
  Wide sum = 0;
  for (int k = 0; k < 7; k++) {
    Wide in[OPERANDS], out[RESULTS] = {0};
    for (int i = 0; i < OPERANDS; i++)
      in[i] = point[i] + (i == operand ? (k - 3) * step : 0);
    test->widest(in, out);
    sum += weights[k] * out[result];
  }
  return sum / (60 * step);
}

static inline void check_smooth(int line, const Case *test, const Wide *point)
{
  for (int result = 0; result < RESULTS; result++)
    for (int operand = 0; operand < OPERANDS; operand++) {
      Wide want = difference(test, point, result, operand);
      for (const Form *form = forms; form < forms + FORM_COUNT; form++)
        check_partial(line, test, form, point, result, operand, want,
                      (64 * form->epsilon + 1e-24) * (1 + fabsf128(want)));
    }
}

/* Every partial in every type, against differences. The point must be exact in float. */
#define SMOOTH(name, ...) check_smooth(__LINE__, &name##_case, (const Wide[OPERANDS]){__VA_ARGS__})

/* One partial in one type, to a few units in its last place; so exactly, if it is zero or infinite. */
#define PARTIAL(form, name, result, operand, want, ...)                                                                \
  check_partial(__LINE__, &name##_case, form, (const Wide[OPERANDS]){__VA_ARGS__}, result, operand, want,              \
                16 * (form)->epsilon * fabsf128((Wide)(want)))

#define BY_X(form, name, want, ...) PARTIAL(form, name, 0, 0, want, __VA_ARGS__)
#define BY_Y(form, name, want, ...) PARTIAL(form, name, 0, 1, want, __VA_ARGS__)

#endif
