/* Keeps the bodies that are differentiated or checked until the plugin's passes run. */
#ifndef AUTODIFF_PIN_H
#define AUTODIFF_PIN_H

#include "gcc.h"

/* Pin after parsing. */
class Pins {
public:
  /* A function or a variable that the unit defines. */
  void keep(tree decl);
  /* Those that are reachable, even without optimization. */
  void keep_inline_definitions();
  /* The bodies last until GCC next removes unreachable functions, which is after the current pass. */
  void undo();

private:
  std::vector<tree> forced;                     /* what we made GCC output */
  std::vector<tree> anchors;                    /* variables that hold the address of an inline definition */
  std::vector<std::pair<tree, tree>> optimized; /* inline definitions, and the options that they had */
};

/* For the differentiable functions. */
void pin_bodies();
void unpin_bodies();

#endif
