#ifndef cudafilters_VtkHeader_h
#define cudafilters_VtkHeader_h

#include "wrapping/files/ImageFile.h"
#include "wrapping/files/Names.h"

namespace cudafilters::files
{
/** All of a legacy VTK file of structured points but the values of its first point array, which is the image. */
class VtkHeader : public Header
{
public:
  explicit VtkHeader(const Path & path);

  /** Without this header. */
  const ImageFile &
  Describe() const
  {
    return m_Image;
  }

  bool
  IsText() const
  {
    return m_IsText;
  }

  /** Whether a text holds the values as bytes over 255. */
  bool
  HoldsColors() const
  {
    return m_Array.keyword == "color_scalars";
  }

  /** Where the image's values begin. */
  std::uint64_t
  Offset() const
  {
    return m_Offset;
  }

  /** For each pixel. A tensor has 9, of which the image has the upper 6. */
  std::size_t
  StoredComponents() const
  {
    return m_Array.components;
  }

  /** Whether the file has further arrays for its points or cells. */
  bool
  HasOtherArrays() const
  {
    return m_HasOtherArrays;
  }

  /** What comes before the values of this image, which may have another type or grid. */
  std::string
  HeadFor(const ImageFile & image) const;

  const std::string &
  Tail() const
  {
    return m_Tail;
  }

  Losses
  Detach(ImageFile & image) const override;

private:
  class Parser;

  /** A keyword with all that belongs to it, as it was read. */
  struct Section
  {
    std::string keyword;
    std::string text;
  };

  struct Array
  {
    /** Empty for one of a field. */
    std::string keyword;
    std::string name;
    std::string type;
    std::size_t components = 1;

    /** Of scalars. */
    std::string table{};
  };

  ImageFile            m_Image;
  bool                 m_IsText = false;
  std::vector<Section> m_Sections;
  Array                m_Array;
  std::uint64_t        m_Offset = 0;
  std::string          m_Tail;
  bool                 m_HasOtherArrays = false;
};
} // namespace cudafilters::files

#endif
