#ifndef cudafilters_ImageFile_h
#define cudafilters_ImageFile_h

#include "itkCommonEnums.h"
#include "wrapping/catalog/AnyImage.h"

#include <filesystem>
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

  /** A file for one image, with no rotation. Shares the pixels. */
  static ImageFile
  Of(const AnyImage & image);

  /** Axes beyond the third count volumes. */
  std::size_t
  VolumeCount() const;

  /** Shares the pixels. */
  AnyImage
  VolumeAt(std::size_t index) const;

  /** The geometry of a part of every volume, without pixels. */
  ImageFile
  CroppedTo(const Region & region) const;

  void
  Allocate();
};

/** These throw std::runtime_error with a message that names the file. */
ImageFile
ReadImageFile(const std::filesystem::path & path);

/** Fails early on an unknown extension or a missing folder. */
void
CheckWritable(const std::filesystem::path & path);

/** The file appears whole or not at all. */
void
WriteImageFile(const ImageFile & file, const std::filesystem::path & path);
} // namespace cudafilters::cli

#endif
