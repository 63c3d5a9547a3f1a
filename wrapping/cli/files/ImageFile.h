#ifndef cudafilters_ImageFile_h
#define cudafilters_ImageFile_h

#include "itkCommonEnums.h"
#include "wrapping/catalog/AnyImage.h"

#include <vector>

namespace cudafilters::cli
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** What an image file holds. */
struct ImageFile
{
  struct Axis
  {
    std::size_t         size = 1;
    double              spacing = 1;
    double              origin = 0;
    std::vector<double> direction{};
  };

  std::vector<Axis> axes;
  Format            format;
  itk::IOPixelEnum  pixelKind = itk::IOPixelEnum::SCALAR;
  Block             pixels{};

  /** Whether the format measures in millimetres towards a patient's left, back and head. */
  bool isInPatientSpace = false;

  /** A file for one image, with no rotation. Shares the pixels. */
  static ImageFile
  Of(const AnyImage & image);

  /** Axes beyond the third count volumes. */
  std::size_t
  VolumeCount() const;

  /** Shares the pixels, if there are any. */
  AnyImage
  VolumeAt(std::size_t index) const;

  /** The geometry of a part of every volume, without pixels. */
  ImageFile
  CroppedTo(const Region & region) const;

  /** In floating point, since a damaged header may claim anything. */
  double
  Bytes() const;

  /** Such as "512x512x90 pixels of int16". */
  std::string
  Describe() const;

  /** Throws if the pixels cannot fit into memory. */
  void
  Allocate();
};
} // namespace cudafilters::cli

#endif
