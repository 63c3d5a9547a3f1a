#ifndef cudafilters_MaskFile_h
#define cudafilters_MaskFile_h

#include "wrapping/files/ImageReader.h"

namespace cudafilters::jobs
{
/** The file that an option names as a second image on the input's grid. */
class MaskFile
{
public:
  enum class Use : std::uint8_t
  {
    Mask,   ///< Colours count as zero or not zero.
    Values, ///< It keeps its channels.
    Labels  ///< The same, but a palette picture is its indices.
  };

  /** Reads the header. Throws std::invalid_argument unless the pixels lie where the input's do. */
  MaskFile(const files::Path & path, const files::ImageFile & input, Use use);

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

  /** At least this region, for one of the input's volumes. A mask of one volume serves them all. */
  catalog::AnyImage
  Read(std::size_t volume, const catalog::Region & region);

private:
  files::ImageReader m_Reader;
  catalog::AnyImage  m_Volume;
  files::ImageFile   m_Whole;
};
} // namespace cudafilters::jobs

#endif
