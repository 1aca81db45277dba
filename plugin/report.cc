/* Prints the passes' diagnostics through GCC, so that its flags for color, format and -Werror apply. */
#include "report.h"

#include "declare.h"
#include "options.h"

/* The fix-it is the error's and not a note's, since GCC leaves those of notes out of SARIF. */
static void report_error(const Diagnostic *diagnostic)
{
  const Remark &headline = diagnostic->remarks.items[0];
  rich_location message(line_table, headline.location);
  if (diagnostic->to_list)
    for (const Differentiable &function : differentiables)
      if (LOCATION_LOCUS(DECL_SOURCE_LOCATION(function.primal)) == headline.location)
        propose_listing(&message, function.name, function.signature, function.uses, diagnostic->to_list);
  error_at(&message, "%s", headline.text);
}

/* False if the diagnostic is silenced, and its notes with it. */
static bool report_headline(const Diagnostic *diagnostic)
{
  const Remark &headline = diagnostic->remarks.items[0];
  if (!diagnostic->is_warning) {
    report_error(diagnostic);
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

/* A function may have many derivatives, which meet the same faults. */
static bool is_new(const Diagnostic *diagnostic)
{
  static std::set<std::string> reported;
  std::string text;
  for_each (remark, diagnostic->remarks)
    text += std::to_string(remark.location) + remark.text;
  return reported.insert(text).second;
}

static StructuredFormat format;

void keep_diagnostic_format()
{
  format.keep();
}

void report_diagnostic(const Diagnostic *diagnostic)
{
  if (!is_new(diagnostic))
    return;
  format.restore();
  /* The remarks span several functions, so an "In function" line would mislead. */
  tree function = current_function_decl;
  current_function_decl = NULL_TREE;
  auto_diagnostic_group group;
  if (report_headline(diagnostic))
    for (unsigned i = 1; i < diagnostic->remarks.count; i++)
      inform(diagnostic->remarks.items[i].location, "%s", diagnostic->remarks.items[i].text);
  current_function_decl = function;
}

void report_remark(bool is_missed, Remark remark)
{
  dump_printf_loc(is_missed ? MSG_MISSED_OPTIMIZATION : MSG_OPTIMIZED_LOCATIONS,
                  dump_user_location_t::from_location_t(remark.location), "%s\n", remark.text);
}

FILE *dump_stream()
{
  return asm_file_name && strcmp(asm_file_name, "-") == 0 ? stderr : stdout;
}
