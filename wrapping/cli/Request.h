#ifndef cudafilters_Request_h
#define cudafilters_Request_h

#include "cuda/runtime/Settings.h"
#include "wrapping/catalog/Options.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"

#include <filesystem>

namespace cudafilters::cli
{
using namespace files; // NOLINT(google-build-using-namespace)

/** The values that a picture shows from black to white. */
struct GreyWindow
{
  double width = 1;
  double level = 0;
};

/** A filter command as typed, for one input. `kernelName` is the kernel's file. */
struct Request : Options
{
  std::string                name;
  std::filesystem::path      input;
  std::filesystem::path      output;
  std::string                series;
  std::optional<std::size_t> hostMemoryLimit;
  WriteOptions               writing;

  std::filesystem::path     preview;
  std::optional<GreyWindow> window;

  std::optional<DeviceMode> device;
  bool                      keepAlpha = false;
  bool                      verify = false;
  bool                      quiet = false;
};

/** A binary filter takes a palette picture as its indices. */
ImageReader
OpenInput(const Request & request);

/** Resolve, with the kernel read from its file. */
FilterSettings
SettingsFor(const Request & request, const AnyImage & image);

/** Where ITK's own choice of algorithm goes wrong on this image, --verify needs another as its reference. */
FilterSettings
WithReliableAlgorithm(FilterSettings settings, const AnyImage & image);
} // namespace cudafilters::cli

#endif
