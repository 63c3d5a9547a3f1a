#ifndef cudafilters_Request_h
#define cudafilters_Request_h

#include "cuda/runtime/Settings.h"
#include "wrapping/catalog/Options.h"

#include <filesystem>

namespace cudafilters::cli
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** A filter command as typed. `kernelName` is the kernel's file. */
struct Request : Options
{
  std::string           name;
  std::filesystem::path input;
  std::filesystem::path output;

  std::optional<DeviceMode> device;
  bool                      keepAlpha = false;
  bool                      verify = false;
  bool                      quiet = false;
};

/** Resolve, with the kernel read from its file. */
FilterSettings
SettingsFor(const Request & request, const AnyImage & image);
} // namespace cudafilters::cli

#endif
