#ifndef cudafilters_MaskFile_h
#define cudafilters_MaskFile_h

#include "wrapping/files/ImageReader.h"

namespace cudafilters::jobs
{
/** A file that an option names as a filter's second image, such as a mask or markers. */
class MaskFile
{
public:
  enum class Use : std::uint8_t
  {
    Mask,   ///< Colours count as zero or not zero.
    Values, ///< It keeps its channels.
    Labels  ///< The same, but a palette picture is its indices.
  };

  /** Reads the header. The options are the input's. */
  MaskFile(const files::Path & path, Use use, const files::ReadOptions & options);

  /** Says how its grid differs from that of `other`, or returns an empty string if they match. */
  std::string
  FindMismatch(const files::ImageFile & other) const;

  /** Takes over the exact grid of an image that it matches, so that rounding in the headers makes no difference. */
  void
  Adopt(const catalog::AnyImage & image);

  /** The box around the pixels that are not zero, in any volume. */
  catalog::Region
  FindBoundingBox();

  /** Its format and grid, without pixels. */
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

  /** Reads the pixels for one of the input's volumes: at least `region`, or else all. A mask with one volume serves
   * all. */
  catalog::AnyImage
  Read(std::size_t volume, const std::optional<catalog::Region> & region);

private:
  files::ImageReader m_Reader;
  catalog::AnyImage  m_Volume;
  files::ImageFile   m_Whole;
};
} // namespace cudafilters::jobs

#endif
