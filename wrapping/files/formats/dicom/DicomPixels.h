#ifndef cudafilters_DicomPixels_h
#define cudafilters_DicomPixels_h

#include "wrapping/files/formats/dicom/DicomInstance.h"

namespace cudafilters::files::dicom
{
struct StoredFrames // NOLINT(bugprone-exception-escape): GDCM's pointer cannot be moved, only copied.
{
  /** All frames in the file's order, with their channels together. Luminance and chrominance have become RGB. */
  Block samples;

  /** All tags but the pixels, also those that follow them. */
  gdcm::SmartPointer<gdcm::File> file;
};

StoredFrames
ReadFrames(const Instance & instance);

/** The colour of each index that the pixels can have. */
std::vector<Color>
PaletteOf(const Instance & instance);

/** One frame of a result, and the way back to stored values. */
struct ResultFrame
{
  AnyImage  image;
  LinearMap toStored;
};

/** Stores frames without compression, and updates the tags that describe them. Throws if their values do not fit. */
void
StoreFrames(const Instance & instance, std::vector<ResultFrame> frames, gdcm::DataSet & tags);
} // namespace cudafilters::files::dicom

#endif
