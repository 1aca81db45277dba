#include "diagnose/dump_activity.h"

#include "host.h"
#include "ir/text.h"

static const char *activity_name(const Activity *activity, const Value *value)
{
  static const char *const names[2][2] = {{"[NONE]", "[USEFUL]"}, {"[VARIED]", "[ACTIVE]"}};
  bool is_varied = variation_of(activity, value) != NOT_VARIED;
  return names[is_varied][is_useful(activity, value) && (is_varied || is_float(value->type))];
}

static const char *append_activities(const Activity *activity, const char *text, ValueList values)
{
  for_each (value, values)
    text = arena_printf(activity->program->arena, "%s%s ", text, activity_name(activity, value));
  return text;
}

static const char *annotate(const Instr *instr, void *context)
{
  const Shadows *shadows = context;
  const Program *program = shadows->activity->program;
  if (has_property(instr, IS_TERMINATOR))
    return NULL;
  return arena_printf(program->arena, "%s%s, line %d", append_activities(shadows->activity, "", instr->results),
                      is_differentiated(shadows, instr) ? "differentiated" : "not differentiated",
                      program->module->host->locate(instr->location).line);
}

void dump_activity(FILE *out, const Shadows *shadows)
{
  const Activity *activity = shadows->activity;
  const char *primal = activity->program->procedures.items[0]->original->symbol->name;
  for_each (procedure, activity->program->procedures) {
    if (!needs_derivative(shadows, procedure))
      continue;
    fprintf(out, "activity of '%s' in the derivatives of '%s'\n", procedure->original->symbol->name, primal);
    for_each (parameter, procedure->copy->body->parameters)
      fprintf(out, "parameter '%s' %s%s\n", parameter->name ? parameter->name : "(unnamed)",
              activity_name(activity, parameter), has_shadow(shadows, parameter) ? ", has a shadow" : "");
    print_function(out, procedure->copy, annotate, (void *)shadows);
  }
}
