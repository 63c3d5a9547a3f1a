#ifndef cudafilters_NrrdHeader_h
#define cudafilters_NrrdHeader_h

#include "NrrdIO.h"
#include "wrapping/files/Names.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/nrrd/Segments.h"

namespace cudafilters::files
{
/** The lines of a NRRD header, and what NrrdIO makes of them. */
class NrrdHeader : public Header
{
public:
  explicit NrrdHeader(const Path & path);

  /** Without the lines that say how and where the pixels are stored. */
  const TextHeader &
  Lines() const
  {
    return m_Lines;
  }

  const Nrrd &
  Array() const
  {
    return *m_Array;
  }

  const NrrdIoState &
  Storage() const
  {
    return *m_Storage;
  }

  /** In the file. */
  std::uint64_t
  Bytes() const
  {
    return m_Bytes;
  }

  KeyValues
  Keys() const;

  /** The array's axes in the image's order: that of channels, if there is one, then space, then the others. */
  std::vector<std::size_t>
  AxisOrder() const;

  /** Without this header. */
  ImageFile
  Describe() const;

  /** For the encodings in text. */
  void
  ReadText(const Path & path, std::uint64_t offset, void * samples, std::size_t count) const;

  Losses
  Detach(ImageFile & image) const override;

  std::vector<Segment>
  Segments() const override
  {
    return SegmentsIn(Keys());
  }

  /** The lines for a new image, which has its channels first. */
  static TextHeader
  LinesFor(const ImageFile & image);

  static void
  SetType(TextHeader & lines, PixelType type);

  /** The lines for a part of this header's image. */
  TextHeader
  LinesForPart(const ImageFile & part, const Index & offset) const;

  /** Makes diffusion gradients, tensors and vectors follow the anatomy. */
  void
  TurnMeasurementFrame(TextHeader & lines, const Turn & turn) const;

  /** The lines for this header's image on another grid. None if its fields cannot say where that lies. */
  std::optional<TextHeader>
  LinesForGrid(const ImageFile & image) const;

private:
  Axis::Kind
  KindOf(std::size_t axis) const;

  std::optional<std::size_t>
  ChannelAxis() const;

  Vector
  InPatientSpace(const double * coordinates) const;

  TextHeader                                                     m_Lines;
  std::uint64_t                                                  m_Bytes = 0;
  std::unique_ptr<Nrrd, Nrrd * (*)(Nrrd *)>                      m_Array{ nrrdNew(), nrrdNuke };
  std::unique_ptr<NrrdIoState, NrrdIoState * (*)(NrrdIoState *)> m_Storage{ nrrdIoStateNew(), nrrdIoStateNix };
};
} // namespace cudafilters::files

#endif
