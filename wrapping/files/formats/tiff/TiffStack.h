#ifndef cudafilters_TiffStack_h
#define cudafilters_TiffStack_h

#include "wrapping/files/formats/tiff/TiffPage.h"

/** The descriptions in which ImageJ, OME and tifffile say what a TIFF file's pages are. */
namespace cudafilters::files
{
struct TiffStack
{
  /** Those after x and y: z, if there is one, then the others. */
  std::vector<Axis> axes;

  /** For each plane of the image, in its order, the number of its page. */
  std::vector<std::size_t> pages;

  /** Along x and y, if the description gives them. */
  std::optional<std::array<double, 2>> pixelSize{};
  double                               millimetresPerUnit = 1;

  /** Whether a palette only colours measured values, as a microscope's does. */
  bool isMeasured = false;

  /** For a result. It is empty if the file's own would be wrong there, and unset if that can stay. */
  std::optional<std::string> newDescription{};

  std::vector<std::string> warnings{};
};

/** `resolution` is in pixels for each unit, whichever that is. With ImageJ's description, the planes may be more than
 * `pageCount`. Throws if they are missing otherwise. */
TiffStack
ParseTiffDescription(const std::string &           description,
                     const TiffPage &              page,
                     std::size_t                   pageCount,
                     const std::array<double, 2> & resolution);

/** The order of pages that both of these describe: channels, then slices, then all else. */
std::vector<std::size_t>
PagesInImageJsOrder(const ImageFile & image);

/** The unit of a new file's resolution, in the image's own. Millimetres become centimetres, which the readers of plain
 * TIFF know too. */
inline double
ImageJsUnit(const ImageFile & image)
{
  return image.millimetresPerUnit == 1 ? 10 : 1;
}

std::string
ImageJDescription(const ImageFile & image);

// What the descriptions share.

constexpr double MostPlanes = 1 << 30;

/** By OME's letter. */
Axis
AxisNamed(char letter, double size, double spacing = 1);

double
PlaneCount(const std::vector<Axis> & axes);

/** `axes` are in the order of the pages, the fastest first. */
TiffStack
Arrange(const std::vector<Axis> & axes);

/** Lengths stay in a microscope's own unit, and become millimetres otherwise. Each comes with its unit's length. */
void
Calibrate(TiffStack & stack, const std::array<std::pair<double, double>, 3> & lengths);

double
SecondsPer(std::string_view unit);

/** What ImageJ and OME know: the axes of channels, of slices and of time, which takes in all others. */
std::array<Axis, 3>
HyperstackOf(const ImageFile & image);

/** A new file must not claim a millimetre for the pixels of an image that had no size. */
inline bool
StatesPixelSize(const ImageFile & image)
{
  return image.isCalibrated || !(image.VolumeAt(0).spacing == Spacing{ 1, 1, 1 });
}
} // namespace cudafilters::files

#endif
