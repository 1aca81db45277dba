/* Macros, and a function that nothing uses, in a header that no warning may point into. */
#define DISPOSE(item)                                                                                                  \
  do {                                                                                                                 \
    Item *_old = (item);                                                                                               \
    if (_old)                                                                                                          \
      drop(_old);                                                                                                      \
  } while (0)
#define TRY(call)                                                                                                      \
  if (call)                                                                                                            \
  return -1

static inline void unused_and_wrong(void)
{
  make(1);
}
