#ifndef cudafilters_DicomStack_h
#define cudafilters_DicomStack_h

#include "wrapping/files/formats/dicom/DicomInstance.h"
#include "wrapping/files/formats/dicom/DicomSlices.h"

namespace cudafilters::files::dicom
{
/** The frames of one file or of a series, as one image. */
class Stack : public Header
{
public:
  /** Throws if they are no stack. */
  explicit Stack(std::vector<Instance> files);

  struct Placed : Frame
  {
    std::size_t instance;

    /** Among those of the image. */
    std::size_t plane;
  };

  std::vector<Instance> instances;

  /** In the order of the files, and of the frames in each. */
  std::vector<Placed> frames;

  /** Without this header. */
  ImageFile image;

  /** Only if they are uneven. The image takes them for even. */
  std::optional<Slices> unevenSlices;

  const Instance &
  InstanceOfPlane(std::size_t plane) const;

  Losses
  Detach(ImageFile & detached) const override;

private:
  /** Sets the planes, and returns how many make a volume. */
  std::size_t
  Sort();

  Axis
  AxisThrough(std::size_t slices);

  void
  FindPadding();

  PixelType
  TypeThatHoldsAll() const;
};
} // namespace cudafilters::files::dicom

#endif
