#ifndef cudafilters_Request_h
#define cudafilters_Request_h

#include "cuda/runtime/Settings.h"
#include "wrapping/catalog/FilterSettings.h"

#include <filesystem>

namespace cudafilters::cli
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** A filter command as typed. What depends on the image is still text. */
struct Request
{
  std::string           name;
  std::filesystem::path input;
  std::filesystem::path output;

  /** The parameters that mean the same for every image. */
  FilterSettings settings;

  std::string           radius = "1";
  std::string           sigma = "1";
  Shape                 shape = Shape::Box;
  std::filesystem::path kernel;
  std::string           boundary;
  std::string           foreground;
  std::string           background = "0";

  std::optional<DeviceMode> device;
  bool                      keepAlpha = false;
  bool                      verify = false;
  bool                      quiet = false;
};

/** Completes the settings for an image. Throws std::invalid_argument, naming the option at fault. */
FilterSettings
Resolve(const Request & request, const AnyImage & image);
} // namespace cudafilters::cli

#endif
