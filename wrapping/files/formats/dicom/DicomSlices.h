#ifndef cudafilters_DicomSlices_h
#define cudafilters_DicomSlices_h

#include "wrapping/files/ImageFile.h"

namespace cudafilters::files::dicom
{
/** Where the two or more slices of a volume lie, in their order. */
class Slices
{
public:
  /** `normal` is that of their plane, in either direction. */
  Slices(std::vector<Vector> positions, const Vector & normal);

  /** At even steps from the first slice to the last. A tilted gantry makes that a sheared axis. */
  Axis
  EvenAxis() const;

  /** As nearly as the rounding of their positions lets one tell. */
  bool
  AreEven() const;

  /** The slice after which the step differs most from the usual one, and words for that. */
  std::pair<std::size_t, std::string>
  FindGap() const;

  /** The even axis with about the finest of their steps. Throws if they do not lie along one line. */
  Axis
  FineAxis() const;

  /** Sets the pixels of an image on FineAxis from those of the slices. Labels are absent where their slices are. */
  void
  Interpolate(const ImageFile & slices, ImageFile & image) const;

private:
  /** How far a position may lie from where it belongs, along each axis of space. */
  Vector
  Tolerance() const;

  /** In rising order. */
  std::vector<double>
  Steps() const;

  std::vector<Vector> m_Positions;
  Vector              m_Normal;

  /** Along the normal, from the first. */
  std::vector<double> m_Heights;
};
} // namespace cudafilters::files::dicom

#endif
