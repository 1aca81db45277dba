/* Walks the initializer of a struct, a union or an array. */
#ifndef AUTODIFF_INITIALIZERS_H
#define AUTODIFF_INITIALIZERS_H

#include "gcc.h"

/* One value, for a field or for `count` elements in a row. */
struct InitialRun {
  tree value;
  int64_t offset, stride, count;
  bool is_bit_field;
};

template <typename Visitor> void for_each_run(tree constructor, Visitor visit)
{
  tree type = TREE_TYPE(constructor), index, value;
  int64_t next = 0;
  unsigned i;
  FOR_EACH_CONSTRUCTOR_ELT(CONSTRUCTOR_ELTS(constructor), i, index, value)
  {
    if (RECORD_OR_UNION_TYPE_P(type)) {
      if (index)
        visit(InitialRun{value, int_byte_position(index), 0, 1, bool(DECL_BIT_FIELD(index))});
      continue;
    }
    bool is_range = index && TREE_CODE(index) == RANGE_EXPR;
    int64_t first = index ? int64_t(TREE_INT_CST_LOW(is_range ? TREE_OPERAND(index, 0) : index)) : next;
    next = (is_range ? int64_t(TREE_INT_CST_LOW(TREE_OPERAND(index, 1))) : first) + 1;
    int64_t stride = int_size_in_bytes(TREE_TYPE(type));
    visit(InitialRun{value, first * stride, stride, next - first, false});
  }
}

#endif
