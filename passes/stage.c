#include "stage.h"

#include "host.h"
#include "ir/text.h"
#include "ir/verify.h"

#include <stdlib.h>

void finish_stage(const Function *function, const char *stage)
{
  const Host *host = function->module->host;
  if (host->ir_dump) {
    fprintf(host->ir_dump, "; after %s\n", stage);
    print_function(host->ir_dump, function, NULL, NULL);
    fflush(host->ir_dump);
  }
  const char *fault = host->verify ? verify_function(function) : NULL;
  if (fault) {
    fprintf(stderr, "libautodiff: bad IR after %s: %s\n", stage, fault);
    abort();
  }
}
