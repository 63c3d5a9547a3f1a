#ifndef cudafilters_Options_h
#define cudafilters_Options_h

#include "wrapping/catalog/FilterSettings.h"

#include <functional>

namespace cudafilters::catalog
{
/** A filter as a user of the command or of Python asks for it. What depends on the image is still text. */
struct Options
{
  /** The parameters that mean the same for every image, and the kernel if the user gave one. */
  FilterSettings settings;

  std::string radius = "1";
  std::string sigma = "1";
  Shape       shape = Shape::Box;
  std::string kernelName;
  std::string boundary;
  std::string foreground;
  std::string background = "0";

  /** Of the image's spacing, and so of a sigma without a unit. */
  double millimetresPerUnit = 1;
};

using Warn = std::function<void(const std::string &)>;

/** Completes the settings for an image. Throws std::invalid_argument, naming the option at fault. */
FilterSettings
Resolve(const Options & options, const AnyImage & image, const Warn & warn);

/** Whether ITK takes the element for a decomposable box, and so follows lines unless it is told otherwise. */
bool
IsDecomposable(const FilterSettings & settings, int dimension);

/** An exception's message on one line, without ITK's source locations and addresses. */
std::string
OneLine(const std::exception & error);
} // namespace cudafilters::catalog

#endif
