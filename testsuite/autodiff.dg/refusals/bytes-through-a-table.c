/* An active value is encoded by a table and decoded again. A table that only approximates is accepted. */
/* { dg-do compile } */

#include <stdint.h>
#include <string.h>

static int digit_value(int digit)
{
  return digit > '9' ? digit - 'a' + 10 : digit - '0';
}

__attribute__((differentiable)) double in_hexadecimal(const double *x) /* { dg-error "not differentiable" } */
{
  double received[40];
  char text[2 * sizeof received];
  const unsigned char *from = (const unsigned char *)x;
  unsigned char *to = (unsigned char *)received;
  for (size_t i = 0; i < sizeof text; i++)
    text[i] = "0123456789abcdef"[from[i / 2] >> (i % 2 ? 0 : 4) & 15]; /* { dg-message "loses its derivative here" } */
  for (size_t i = 0; i < sizeof received; i++)
    to[i] = digit_value(text[2 * i]) * 16 + digit_value(text[2 * i + 1]);
  return received[1] * x[0]; /* { dg-message "went through a table; keep the value in a variable" } */
}

extern const unsigned char encoded[256], decoded[256];

__attribute__((differentiable)) double by_two_tables(double x) /* { dg-error "not differentiable" } */
{
  double square = x * x, received;
  unsigned char bytes[sizeof square];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = decoded[encoded[((unsigned char *)&square)[i]]];
  memcpy(&received, bytes, sizeof received); /* { dg-message "went through a table" } */
  return received * x;
}

extern const unsigned char seeds[128];

__attribute__((differentiable)) float reciprocal_near_one(float x)
{
  union {
    float value;
    uint32_t bits;
  } argument = {x}, seed = {.bits = 0x3f000000U | (uint32_t)seeds[argument.bits >> 16 & 127] << 15};
  return seed.value * (2 - x * seed.value);
}
