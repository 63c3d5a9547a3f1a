#ifndef cudafilters_TiffWriter_h
#define cudafilters_TiffWriter_h

#include "wrapping/files/FileFormat.h"
#include "wrapping/files/formats/tiff/TiffDirectory.h"
#include "wrapping/files/formats/tiff/TiffStack.h"

namespace cudafilters::files
{
class TiffHeader : public Header
{
public:
  TiffLayout layout;

  /** How a result is stored, but for its size. */
  TiffPage page;
  bool     hasPlanes = false;
  bool     hasPredictor = false;

  /** Of each page, but for those that say how and where the pixels are stored. */
  std::vector<TiffDirectory> tags;

  /** For each plane of the image, the number of its page. */
  std::vector<std::size_t> pages;

  bool isPremultiplied = false;

  /** False if the description speaks of other files too, and so must be made anew. */
  bool isDescribed = true;

  /** What even a TIFF file will lack. */
  Losses losses;

  TiffHeader
  WithType(PixelType type) const;

  Losses
  Detach(ImageFile & image) const override;
};

/** For an image from another format. */
TiffHeader
MakeTiffHeader(const ImageFile & image, bool isOme);

void
WriteTiff(const ImageFile & image, const TiffHeader & header, const Path & path);
} // namespace cudafilters::files

#endif
