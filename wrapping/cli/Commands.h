#ifndef cudafilters_Commands_h
#define cudafilters_Commands_h

#include "wrapping/jobs/RegistrationJob.h"
#include "wrapping/jobs/TableJob.h"

namespace cudafilters::cli
{
using namespace jobs; // NOLINT(google-build-using-namespace)

enum ExitStatus : std::uint8_t
{
  Success = 0,
  Failure = 1,
  BadUsage = 2,
  PixelsDiffer = 3
};

/** Fails if no card is usable. */
ExitStatus
PrintInfo();

/** Times some filters on a cube of this side, beside ITK's. */
ExitStatus
RunBenchmark(std::int64_t side);

/** Of the request, only what concerns reading counts. */
ExitStatus
DescribeImages(Request request, const std::vector<Path> & images);

/** An input that fails does not stop the rest. */
ExitStatus
RunFilters(const std::vector<Request> & requests);

ExitStatus
RunTable(const TableRequest & request);

ExitStatus
RunRegistration(const RegistrationRequest & request);

/** Of the request, only what concerns files, the device and the window counts. */
ExitStatus
RunViewer(const Request & request);

/** Runs a program with the plug-in, and returns its exit status. `command` ends with a null pointer. */
int
Exec(char ** command, bool profiles);
} // namespace cudafilters::cli

#endif
