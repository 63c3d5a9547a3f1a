#ifndef cudafilters_RegistrationJob_h
#define cudafilters_RegistrationJob_h

#include "wrapping/jobs/FilterVolumes.h"

namespace cudafilters::jobs
{
/** `register`. The request's input is the moving image, and its one call is of RegisterCommand. */
struct RegistrationRequest : Request
{
  Path fixed;
  /** May be empty. */
  Path field;
};

/** The totals' measures are the metric of each level. */
Totals
RegisterFiles(const RegistrationRequest & request);
} // namespace cudafilters::jobs

#endif
