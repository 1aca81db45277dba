/* Divide memory into regions that cannot overlap, and note on each instruction which it touches. */
#ifndef AUTODIFF_REGIONS_H
#define AUTODIFF_REGIONS_H

#include "analysis/shadows.h"

/* Hands out the ids of one derivative's regions. */
typedef struct RegionPool {
  Module *module;
  unsigned count;
} RegionPool;

Region *new_region(RegionPool *pool);

typedef struct Regions {
  const PointsTo *points_to;
  Region **by_object;
  Region *callers_shadow;
} Regions;

/* Sets `access.region` and `writes` throughout the program. */
Regions assign_regions(const Shadows *shadows, RegionPool *pool);

/* Null if the pointer points to nothing. */
Region *region_of(const Regions *regions, const Value *pointer);

#endif
