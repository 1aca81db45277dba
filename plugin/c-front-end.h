/* What the plugin uses of the C front end. lto1 and the other languages' compilers load the plugin too. They lack
   these symbols, or have different functions of the same names, so only lang_GNU_C() makes a call safe. */
#ifndef AUTODIFF_C_FRONT_END_H
#define AUTODIFF_C_FRONT_END_H

#include "gcc.h"

#include "cpplib.h"

extern cpp_reader *parse_in;
void c_bind(location_t, tree, bool);
tree c_build_qualified_type(tree, int, tree, size_t);
tree identifier_global_value(tree);

/* Null in older releases. They came in the middle of the life of GCC 14, so its version does not tell. */
tree c_build_pointer_type(tree) __attribute__((weak));
tree c_build_array_type(tree, tree) __attribute__((weak));
tree c_build_array_type_unspecified(tree) __attribute__((weak));

/* c-tree.h calls this C_TYPE_VARIABLE_SIZE. */
#define IS_VARIABLE_LENGTH(array) TYPE_LANG_FLAG_1(array)

#endif
