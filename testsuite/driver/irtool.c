/* Runs passes on IR text and prints the result.

   Every run also tests the verifier, after each pass, and that the printed text parses back to the same text. */
#include "runtime/runtime.h"
#include "driver.h"
#include "host.h"
#include "ir/number.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

typedef struct Pass {
  const char *name;
  void (*run)(Function *);
  bool (*change)(Function *); /* instead of `run` */
} Pass;

/* Lets the functions that follow inline this one. */
static void settle(Function *function)
{
  function->is_settled = true;
}

static const Pass passes[] = {
    {"structure", .run = structure},
    {"inline_calls", .change = inline_calls},
    {"split_copies", .change = split_copies},
    {"regroup_constants", .change = regroup_constants},
    {"promote", .change = promote},
    {"simplify", .change = simplify},
    {"delete_dead_code", .change = delete_dead_code},
    {"hoist_invariants", .change = hoist_invariants},
    {"count_loops", .change = count_loops},
    {"unroll_loops", .change = unroll_loops},
    {"forward_memory", .change = forward_memory},
    {"gather_slots", .run = gather_slots},
    {"settle", .run = settle},
    {"damage_unlink", .run = damage_unlink},
    {"damage_remove", .run = damage_remove},
    {"damage_replace", .run = damage_replace},
    {"damage_share_result", .run = damage_share_result},
    {"damage_mark_constant", .run = damage_mark_constant},
    {"damage_disown", .run = damage_disown},
    {"damage_drop_target", .run = damage_drop_target},
    {"damage_signature", .run = damage_signature},
};

typedef struct Options {
  bool emits_c, shows_folds, adds_runtime;
  const char *path;
  LIST_OF(const Pass *) passes;
} Options;

void die(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

static _Noreturn void die_with_usage(void)
{
  fputs("usage: irtool [--c | --folds] [--runtime=CACHE_BYTES] FILE [PASS...]\npasses:", stderr);
  for (unsigned i = 0; i < countof(passes); i++)
    fprintf(stderr, " %s", passes[i].name);
  die("%s", "");
}

static const Pass *find_pass(const char *name)
{
  for (unsigned i = 0; i < countof(passes); i++)
    if (strcmp(passes[i].name, name) == 0)
      return &passes[i];
  fprintf(stderr, "no pass is called '%s'\n", name);
  die_with_usage();
}

static Options read_options(Arena *arena, Host *host, char **arguments)
{
  static const char runtime[] = "--runtime=";
  Options options = {0};
  for (const char *argument; (argument = *arguments); arguments++)
    if (strcmp(argument, "--c") == 0) {
      options.emits_c = true;
    } else if (strcmp(argument, "--folds") == 0) {
      options.shows_folds = true;
    } else if (strncmp(argument, runtime, strlen(runtime)) == 0) {
      options.adds_runtime = true;
      host->tape_cache_bytes = strtoll(argument + strlen(runtime), NULL, 10);
    } else if (*argument == '-') {
      die_with_usage();
    } else if (options.path) {
      list_push(arena, options.passes, find_pass(argument));
    } else {
      options.path = argument;
    }
  if (!options.path)
    die_with_usage();
  return options;
}

static const char *read_file(Arena *arena, const char *path)
{
  FILE *file = fopen(path, "r");
  if (!file)
    die("cannot read '%s'", path);
  LIST_OF(char) text = {0};
  for (int character; (character = getc(file)) != EOF;)
    list_push(arena, text, (char)character);
  list_push(arena, text, '\0');
  fclose(file);
  return text.items;
}

static void verify_or_die(const Function *function, const char *stage)
{
  const char *fault = verify_function(function);
  if (fault)
    die("after %s: %s", stage, fault);
}

static FunctionList parse_or_die(Module *module, const char *text, const char *source)
{
  FunctionList functions = {0};
  const char *error = parse_module(module, text, &functions);
  if (error)
    die("%s:%s", source, error);
  for_each (function, functions)
    verify_or_die(function, "parsing");
  return functions;
}

static void add_runtime(Module *module, FunctionList *functions)
{
  unsigned first = module->symbols.count;
  for (Routine routine = 0; routine < RT_COUNT; routine++)
    if (routine_of(runtime_function(module, routine)) != routine)
      die("routine %d is not recognized", routine);
  FunctionList companions = runtime_companions(runtime_function(module, RT_END));
  if (companions.count != 1 || !companions.items[0]->is_destructor)
    die("the destructor would not be emitted");
  for_each (symbol, module->symbols)
    if (symbol_at >= first && symbol->function && symbol->function->body) {
      verify_or_die(symbol->function, "parsing");
      list_push(&module->arena, *functions, symbol->function);
    }
}

static void run_passes(Function *function, const Options *options)
{
  for_each (pass, options->passes) {
    if (pass->run == structure && !function->blocks.count)
      continue;
    if (pass->change && function->blocks.count)
      die("'%s' needs nested form, and @%s is flat", pass->name, function->symbol->name);
    if (pass->change)
      pass->change(function);
    else
      pass->run(function);
    verify_or_die(function, pass->name);
  }
}

/* The caller frees it. */
static char *printed(FunctionList functions)
{
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    die("out of memory");
  print_functions(out, functions);
  fclose(out);
  return text;
}

static void free_module(Module *module)
{
  const_release(module);
  arena_free(&module->arena);
}

static void check_round_trip(const char *text)
{
  Module module = {0};
  char *again = printed(parse_or_die(&module, text, "printed text"));
  if (strcmp(text, again) != 0)
    die("this text:\n%s\nreads back as:\n%s", text, again);
  free(again);
  free_module(&module);
}

static const char *describe_fold(const Instr *instr, void *context)
{
  Module *module = context;
  if (instr->results.count != 1)
    return NULL;
  Value *value = const_fold(module, instr);
  if (!value)
    return "nothing";
  if (value->type != result_of(instr)->type ||
      const_parse(module, value->type, const_text(&module->arena, value)) != value)
    die("%s has the wrong type, or does not read back", const_text(&module->arena, value));
  return const_decimal(&module->arena, value);
}

int main(int count, char **arguments)
{
  Host host = {.verify = true};
  Module module = {.host = &host};
  Options options = read_options(&module.arena, &host, arguments + (count > 0));
  FunctionList functions = parse_or_die(&module, read_file(&module.arena, options.path), options.path);
  if (options.adds_runtime)
    add_runtime(&module, &functions);
  for_each (function, functions)
    run_passes(function, &options);

  char *text = printed(functions);
  check_round_trip(text);
  if (options.emits_c)
    emit_c(stdout, &module, functions);
  else if (!options.shows_folds)
    fputs(text, stdout);
  else
    for_each (function, functions)
      print_function(stdout, function, describe_fold, &module);
  free(text);
  free_module(&module);
  return EXIT_SUCCESS;
}
