/* What differs between GCC 11 and 16. No other file tests the version. */
#ifndef AUTODIFF_COMPAT_H
#define AUTODIFF_COMPAT_H

#include "bversion.h"

#if BUILDING_GCC_MAJOR < 11
#error "libautodiff needs GCC 11 or later"
#endif

#if BUILDING_GCC_MAJOR >= 15
#include "simple-diagnostic-path.h"
#else
#include "diagnostic-path.h"
#endif
#if BUILDING_GCC_MAJOR >= 16
#include "tree-logical-location.h"
#endif

/* The events that a diagnostic walks through. */
struct EventPath {
#if BUILDING_GCC_MAJOR >= 16
  tree_logical_location_manager locations;
  simple_diagnostic_path events{locations, global_dc->get_reference_printer()};
#elif BUILDING_GCC_MAJOR == 15
  simple_diagnostic_path events{global_dc->get_reference_printer()};
#else
  /* The printer itself keeps the prefix of the last diagnostic. */
  std::unique_ptr<pretty_printer> printer{global_dc->printer->clone()};
  simple_diagnostic_path events{printer.get()};
#endif
};

/* Under -flto or offloading, GCC before 14 goes back to plain text after parsing, whatever format was asked for. */
struct StructuredFormat {
#if BUILDING_GCC_MAJOR < 14
  diagnostic_starter_fn starter = nullptr;
  diagnostic_finalizer_fn finalizer = nullptr;
#endif

  void keep()
  {
#if BUILDING_GCC_MAJOR < 14
    starter = diagnostic_starter(global_dc);
    finalizer = diagnostic_finalizer(global_dc);
#endif
  }

  void restore() const
  {
#if BUILDING_GCC_MAJOR < 14
    if (starter && global_dc->begin_group_cb) {
      diagnostic_starter(global_dc) = starter;
      diagnostic_finalizer(global_dc) = finalizer;
    }
#endif
  }
};

/* Whether the vectorizer may drop the permutation from `s += p[2 * i + 1], s += p[2 * i]` when it must keep the order.
 */
constexpr bool miscompiles_ordered_chains = BUILDING_GCC_VERSION < 13002;

/* Whether vectorizing straight code may drop a pair of roundings to float, or move a load above a store to the same
   place. Both were seen in 12. Derivatives gain about 1% from that pass, so its neighbours do without it too. */
constexpr bool miscompiles_straight_vectors = BUILDING_GCC_MAJOR < 15;

/* Whether `x == 36 || x == 41` may become a shift by x, though x can be 66. Late releases before 15 are mended. */
constexpr bool miscompiles_bit_tests = BUILDING_GCC_MAJOR < 15;

/* Whether it is forward propagation that gives the last answer to `__builtin_constant_p`. */
constexpr bool folds_builtins_in_forwprop = BUILDING_GCC_MAJOR >= 16;

#endif
