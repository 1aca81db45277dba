/* What the plugin uses of the C front end. The symbols are weak because lto1 and the other languages' compilers load
   the plugin too. Some of those have different functions of the same names, so only lang_GNU_C() makes a call safe. */
#ifndef AUTODIFF_C_FRONT_END_H
#define AUTODIFF_C_FRONT_END_H

#include "gcc.h"

#include "cpplib.h"

extern cpp_reader *parse_in __attribute__((weak));
void cpp_define_unused(cpp_reader *, const char *) __attribute__((weak));
cpp_options *cpp_get_options(cpp_reader *) __attribute__((weak));
cpp_callbacks *cpp_get_callbacks(cpp_reader *) __attribute__((weak));
void c_bind(location_t, tree, bool) __attribute__((weak));
tree c_build_qualified_type(tree, int, tree, size_t) __attribute__((weak));
tree identifier_global_value(tree) __attribute__((weak));

/* Null in older releases. They came in the middle of the life of GCC 14, so its version does not tell. */
tree c_build_pointer_type(tree) __attribute__((weak));
tree c_build_array_type(tree, tree) __attribute__((weak));
tree c_build_array_type_unspecified(tree) __attribute__((weak));

/* c-tree.h calls this C_TYPE_VARIABLE_SIZE. */
#define IS_VARIABLE_LENGTH(array) TYPE_LANG_FLAG_1(array)

#endif
