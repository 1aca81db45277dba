/* A hash table from addresses to records that its user allocates, each of which starts with a Filed. */
#ifndef AUTODIFF_SUPPORT_TABLE_H
#define AUTODIFF_SUPPORT_TABLE_H

#include "carried.h"

typedef struct Filed {
  struct Filed *same_bucket;
  char *address;
} Filed;

/* It starts as zeros, and ends when its buckets are freed. */
typedef struct Table {
  Filed **buckets;
  uint64_t bucket_count, count;
} Table;

/* The record, or null. */
void *find_filed(const Table *table, const void *address);
/* The address must be new to the table. */
void file_under(Table *table, char *address, Filed *record);

#endif
