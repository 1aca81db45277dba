/* The shadows of bytes that are copied with no layout. No derivative reaches text, so it never stops. */
#include "allocate.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that are this far apart are not of one number. */
enum { WIDEST_NUMBER = 16 };

bool has_nonzero_bytes(const unsigned char *bytes, size_t size)
{
  for (size_t i = 0; bytes && i < size; i++)
    if (bytes[i])
      return true;
  return false;
}

void copy_tangent_bytes(void *to, const void *from, size_t size)
{
  if (to && from)
    memmove(to, from, size);
  else if (to)
    memset(to, 0, size);
}

static bool may_be_address(const unsigned char *bytes)
{
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word >> 16 && !(word >> 48);
}

/* An adjoint's forward sweep would have to copy the shadows of pointers, and leave the sums beside them. */
void check_no_pointers(const unsigned char *data, const unsigned char *shadow, size_t size, const char *message)
{
  for (size_t i = 0; shadow && i + sizeof(uint64_t) <= size; i++)
    stop_if(may_be_address(shadow + i) && may_be_address(data + i) &&
                memcmp(shadow + i, data + i, sizeof(uint64_t)) != 0,
            message);
}

/* A sum needs no type if one of its terms is zero. The two sides may overlap. */
void return_adjoint_bytes(unsigned char *to, unsigned char *from, size_t size, const char *message)
{
  if (!has_nonzero_bytes(to, size))
    return;
  unsigned char *moved = memcpy(allocate_or_stop(size, 1), to, size);
  memset(to, 0, size);
  size_t end_of_moved = 0, end_of_kept = 0;
  for (size_t i = 0; from && i < size; i++) {
    end_of_moved = moved[i] ? i + WIDEST_NUMBER : end_of_moved;
    end_of_kept = from[i] ? i + WIDEST_NUMBER : end_of_kept;
    stop_if(i < end_of_moved && i < end_of_kept, message);
    from[i] |= moved[i];
  }
  free(moved);
}

void set_tangent_byte(unsigned char *to, unsigned char byte)
{
  *to = byte;
}

void end_adjoint_byte(unsigned char *to, bool is_constant, const char *message)
{
  stop_if(*to && !is_constant, message);
  *to = 0;
}
