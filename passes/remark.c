/* Formats remarks for the host, if it wants any. */
#include "remark.h"

__attribute__((format(printf, 4, 0))) static void remark(const Host *host, bool is_missed, Location location,
                                                         const char *format, va_list arguments)
{
  if (!host->remark)
    return;
  Arena scratch = {0};
  host->remark(is_missed, (Remark){location, arena_vprintf(&scratch, format, arguments)});
  arena_free(&scratch);
}

void remark_optimized(const Module *module, Location location, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  remark(module->host, false, location, format, arguments);
  va_end(arguments);
}

void remark_missed(const Module *module, Location location, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  remark(module->host, true, location, format, arguments);
  va_end(arguments);
}
