/* Calls the C library's own math functions, so that native values are those of compiled code, bit for bit. */
#define _GNU_SOURCE
#include "machine.h"

#include <complex.h>
#include <dlfcn.h>
#include <string.h>

void *find_native(const MathFunction *math, Type type)
{
  /* GCC knows these names, which the C library no longer has. */
  static const char *const synonyms[][2] = {{"pow10", "exp10"}, {"gamma_r", "lgamma_r"}};
  for (unsigned i = 0; i < countof(synonyms); i++)
    if (strcmp(math->name, synonyms[i][0]) == 0)
      math = find_math(synonyms[i][1]);
  Arena arena = {0};
  void *native = dlsym(RTLD_DEFAULT, math_form_name(&arena, math, type));
  arena_free(&arena);
  return native;
}

static bool has_signature(const MathFunction *math, const char *result, const char *parameters)
{
  return *math->result == *result && strcmp(math->parameters, parameters) == 0;
}

static void set_complex(Operation *operation, long double complex number)
{
  operation->out[0] = creall(number);
  operation->out[1] = cimagl(number);
}

#define IF_SIGNATURE(result, parameters, ...)                                                                          \
  if (native && has_signature(math, result, parameters))                                                               \
  return __VA_ARGS__, true
#define IF_NAME(text, ...)                                                                                             \
  if (!native && strcmp(math->name, text) == 0)                                                                        \
  return __VA_ARGS__, true
#define NATIVE(Result, ...) ((Result(*)(__VA_ARGS__))native)

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define DEFINE_CALLER(caller, T, powi)                                                                                 \
  static bool caller(const MathFunction *math, void *native, Operation *operation)                                     \
  {                                                                                                                    \
    const long double *in = operation->in;                                                                             \
    long double *out = operation->out;                                                                                 \
    T x = (T)in[0], y = (T)in[1], first = 0, second = 0;                                                               \
    T complex z = __builtin_complex(x, y), w = __builtin_complex((T)in[2], (T)in[3]);                                  \
    int number = 0;                                                                                                    \
    IF_SIGNATURE("f", "f", out[0] = NATIVE(T, T)(x));                                                                  \
    IF_SIGNATURE("f", "ff", out[0] = NATIVE(T, T, T)(x, y));                                                           \
    IF_SIGNATURE("f", "fff", out[0] = NATIVE(T, T, T, T)(x, y, (T)in[2]));                                             \
    IF_SIGNATURE("f", "fi", out[0] = NATIVE(T, T, int)(x, (int)in[1]));                                                \
    IF_SIGNATURE("f", "fl", out[0] = NATIVE(T, T, long)(x, (long)in[1]));                                              \
    IF_SIGNATURE("f", "fL", out[0] = NATIVE(T, T, long double)(x, in[1]));                                             \
    IF_SIGNATURE("f", "if", out[0] = NATIVE(T, int, T)((int)in[0], y));                                                \
    IF_SIGNATURE("f", "fI", out[0] = NATIVE(T, T, int *)(x, &number), out[1] = number);                                \
    IF_SIGNATURE("f", "ffI", out[0] = NATIVE(T, T, T, int *)(x, y, &number), out[1] = number);                         \
    IF_SIGNATURE("f", "fF", out[0] = NATIVE(T, T, T *)(x, &second), out[1] = second);                                  \
    IF_SIGNATURE("", "fFF", NATIVE(void, T, T *, T *)(x, &first, &second), out[0] = first, out[1] = second);           \
    IF_SIGNATURE("i", "f", out[0] = NATIVE(int, T)(x));                                                                \
    IF_SIGNATURE("l", "f", out[0] = NATIVE(long, T)(x));                                                               \
    IF_SIGNATURE("f", "c", out[0] = NATIVE(T, T complex)(z));                                                          \
    IF_SIGNATURE("c", "c", set_complex(operation, NATIVE(T complex, T complex)(z)));                                   \
    IF_SIGNATURE("c", "cc", set_complex(operation, NATIVE(T complex, T complex, T complex)(z, w)));                    \
    IF_NAME("cmul", set_complex(operation, z *w));                                                                     \
    IF_NAME("cdiv", set_complex(operation, z / w));                                                                    \
    IF_NAME("powi", out[0] = powi(x, (int)in[1]));                                                                     \
    return false;                                                                                                      \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_CALLER(call_float, float, __builtin_powif)
DEFINE_CALLER(call_double, double, __builtin_powi)
DEFINE_CALLER(call_long_double, long double, __builtin_powil)

bool call_native(const MathFunction *math, void *native, Operation *operation)
{
  if (operation->type == TY_F32)
    return call_float(math, native, operation);
  if (operation->type == TY_F64)
    return call_double(math, native, operation);
  return operation->type == TY_F80 && call_long_double(math, native, operation);
}

bool can_run_math(const MathFunction *math, Type type)
{
  return call_native(math, find_native(math, type), &(Operation){.type = type});
}
