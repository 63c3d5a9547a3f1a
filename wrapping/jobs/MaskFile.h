#ifndef cudafilters_MaskFile_h
#define cudafilters_MaskFile_h

#include "wrapping/files/ImageReader.h"

namespace cudafilters::jobs
{
/** The file that an option names as a second image for a step. */
class MaskFile
{
public:
  enum class Use : std::uint8_t
  {
    Mask,   ///< Colours count as zero or not zero.
    Values, ///< It keeps its channels.
    Labels  ///< The same, but a palette picture is its indices.
  };

  /** Reads the header. */
  MaskFile(const files::Path & path, Use use, files::UnevenSlices unevenSlices);

  /** Empty if its pixels lie where those of a file do. Otherwise it says how they differ. */
  std::string
  FindMismatch(const files::ImageFile & other) const;

  /** Gives it the very grid of an image that it lies on. */
  void
  Adopt(const catalog::AnyImage & image);

  /** Without pixels. */
  const catalog::AnyImage &
  Describe() const
  {
    return m_Volume;
  }

  const files::ImageReader &
  Reader() const
  {
    return m_Reader;
  }

  /** All, or at least this region, for one of the input's volumes. A mask of one volume serves them all. */
  catalog::AnyImage
  Read(std::size_t volume, const std::optional<catalog::Region> & region);

private:
  files::ImageReader m_Reader;
  catalog::AnyImage  m_Volume;
  files::ImageFile   m_Whole;
};
} // namespace cudafilters::jobs

#endif
