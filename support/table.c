/* Chains records in buckets, which are never fewer than the records. */
#include "table.h"

#include "allocate.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 16 };

static Filed **bucket_of(const Table *table, const void *address)
{
  return &table->buckets[((uintptr_t)address * 0x9e3779b97f4a7c15U >> 32) & (table->bucket_count - 1)];
}

static void chain(Table *table, Filed *record)
{
  Filed **bucket = bucket_of(table, record->address);
  record->same_bucket = *bucket;
  *bucket = record;
}

static void add_buckets(Table *table)
{
  Table old = *table;
  table->bucket_count = old.bucket_count ? 4 * old.bucket_count : FIRST_BUCKETS;
  table->buckets = (Filed **)allocate_or_stop(table->bucket_count, sizeof(Filed *));
  for (uint64_t i = 0; i < old.bucket_count; i++)
    for (Filed *record = old.buckets[i], *next; record; record = next) {
      next = record->same_bucket;
      chain(table, record);
    }
  free((void *)old.buckets);
}

void *find_filed(const Table *table, const void *address)
{
  Filed *record = table->count ? *bucket_of(table, address) : NULL;
  while (record && record->address != address)
    record = record->same_bucket;
  return record;
}

void file_under(Table *table, char *address, Filed *record)
{
  if (table->count++ == table->bucket_count)
    add_buckets(table);
  record->address = address;
  chain(table, record);
}
