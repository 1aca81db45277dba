/* The external comparator for comparators.c. */

int ascending(const void *left, const void *right)
{
  double first = *(const double *)left, second = *(const double *)right;
  return (first > second) - (first < second);
}
