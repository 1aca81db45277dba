/* The IR as text. Printing and then parsing gives the same IR, but for origins and what analyses attached. */
#ifndef AUTODIFF_TEXT_H
#define AUTODIFF_TEXT_H

#include "ir/ir.h"

#include <stdio.h>

/* Returns a comment for the end of an instruction's line, or null. */
typedef const char *Annotator(const Instr *instr, void *context);

/* Values are numbered from zero in each function, so the text does not depend on ids. `annotate` may be null. */
void print_function(FILE *out, const Function *function, Annotator *annotate, void *context);

/* Prints the functions after declarations of the symbols that they name, so that the text parses. */
void print_functions(FILE *out, FunctionList functions);

/* Adds the text's symbols and functions to the module, and pushes the functions that have bodies on `defined`. An
   instruction's Location is its line. Returns null, or a message that starts with the line of the fault. */
const char *parse_module(Module *module, const char *text, FunctionList *defined);

#endif
