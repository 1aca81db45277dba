/* What differs between GCC 11 and 16. No other file tests the version. */
#ifndef AUTODIFF_COMPAT_H
#define AUTODIFF_COMPAT_H

#include "bversion.h"

#if BUILDING_GCC_MAJOR < 11
#error "libautodiff needs GCC 11 or later"
#endif

/* Keeps GCC from warning about a generated declaration or expression. */
inline void silence_warnings(tree node)
{
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning(node);
#else
  TREE_NO_WARNING(node) = 1;
#endif
}

/* c-tree.h calls this C_TYPE_VARIABLE_SIZE. */
#define IS_VARIABLE_LENGTH(array) TYPE_LANG_FLAG_1(array)

/* Types as the C front end builds them; the unspecified array is `element[*]`. See c-front-end.h for `weak`. */
#if BUILDING_GCC_MAJOR >= 15
tree c_build_pointer_type(tree) __attribute__((weak));
tree c_build_array_type(tree, tree) __attribute__((weak));
tree c_build_array_type_unspecified(tree) __attribute__((weak));

#define pointer_in_c c_build_pointer_type
#define array_in_c c_build_array_type
#define unspecified_array_in_c c_build_array_type_unspecified
#else
#define pointer_in_c build_pointer_type
#define array_in_c build_array_type

inline tree unspecified_array_in_c(tree element)
{
  tree array = build_array_type(element, build_range_type(sizetype, size_zero_node, NULL_TREE));
  array = build_distinct_type_copy(array);
  TYPE_SIZE(array) = bitsize_zero_node;
  TYPE_SIZE_UNIT(array) = size_zero_node;
  SET_TYPE_STRUCTURAL_EQUALITY(array);
  IS_VARIABLE_LENGTH(array) = 1;
  return array;
}
#endif

#endif
