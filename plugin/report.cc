/* Prints the passes' diagnostics through GCC, so that its flags for color, format and -Werror apply. */
#include "report.h"

#include "options.h"

/* False if the diagnostic is silenced, and its notes with it. */
static bool report_headline(const Diagnostic *diagnostic)
{
  const Remark &headline = diagnostic->remarks.items[0];
  if (!diagnostic->is_warning) {
    error_at(headline.location, "%s", headline.text);
    return true;
  }
  return !options.is_silenced[diagnostic->warning] &&
         warning_at(headline.location, 0, "%s [%s]", headline.text, warning_tag(diagnostic->warning));
}

SourcePoint locate_source(Location location)
{
  expanded_location point = expand_location(location);
  return {point.file ? point.file : "<unknown>", point.line, point.column};
}

void report_diagnostic(const Diagnostic *diagnostic)
{
  /* The remarks span several functions, so an "In function" line would mislead. */
  tree function = current_function_decl;
  current_function_decl = NULL_TREE;
  auto_diagnostic_group group;
  if (report_headline(diagnostic))
    for (unsigned i = 1; i < diagnostic->remarks.count; i++)
      inform(diagnostic->remarks.items[i].location, "%s", diagnostic->remarks.items[i].text);
  current_function_decl = function;
}
