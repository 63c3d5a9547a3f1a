#ifndef cudafilters_TableJob_h
#define cudafilters_TableJob_h

#include "wrapping/jobs/FilterVolumes.h"

namespace cudafilters::jobs
{
/** `measure` or `compare`. The request's input is the first label map, and its output the table's file or empty. */
struct TableRequest : Request
{
  bool compares = false;
  /** The other label map; or the image to measure, which may be empty. */
  Path                second;
  std::vector<Number> labels;
};

/** Writes the table to its file, or to the standard output. */
Totals
WriteTable(const TableRequest & request);
} // namespace cudafilters::jobs

#endif
