#ifndef cudafilters_DicomInstance_h
#define cudafilters_DicomInstance_h

#include "gdcmFile.h"
#include "wrapping/files/ImageFile.h"
#include "wrapping/files/Names.h"
#include "wrapping/files/bytes/Samples.h"

namespace cudafilters::files::dicom
{
struct Frame
{
  Vector position;

  /** The steps along a row and down a column. */
  std::array<Axis, 2> axes;

  /** From stored values to the image's. It also makes zero black, and a single bit 0 or 255. */
  LinearMap map;

  /** Orders the frames of one position. */
  std::vector<std::uint32_t> indices{};
  unsigned int               segment = 0;
};

/** The slices of a volume as the tiles of one picture, row after row. */
struct Mosaic
{
  std::size_t across;
  std::size_t down;

  /** One for each tile that is used. */
  std::vector<Vector> positions;
};

/** One DICOM file, without its pixels. */
struct Instance // NOLINT(bugprone-exception-escape): GDCM's pointer cannot be moved, only copied.
{
  /** Reads no further than the pixels. Nothing if the file is no image; throws if it is damaged. */
  static std::optional<Instance>
  Read(const Path & path);

  Path                           path;
  gdcm::SmartPointer<gdcm::File> file;

  std::size_t  columns = 0;
  std::size_t  rows = 0;
  std::size_t  frameCount = 1;
  std::string  colors{};
  Format       stored{};
  unsigned int bitsAllocated = 0;
  unsigned int bitsStored = 0;

  /** The sizes above are then those of the whole picture. */
  std::optional<Mosaic> mosaic{};

  /** How many planes of the image it holds. */
  std::size_t
  PlaneCount() const
  {
    return mosaic ? mosaic->positions.size() : frameCount;
  }

  const gdcm::DataSet &
  Tags() const
  {
    return file->GetDataSet();
  }

  bool
  HasPalette() const
  {
    return colors == "PALETTE COLOR";
  }

  /** Whether it is a secondary capture of the plain class, which takes any pixels. */
  bool
  IsCapture() const;

  /** Whether its class has negative stored values; those of X-ray, ultrasound and light have not. */
  bool
  MayBeSigned() const;

  /** In the file's order. Frames without positions of their own follow each other at FrameStep. */
  std::vector<Frame>
  Frames() const;

  /** The step from a frame to the next, if they have no positions of their own. */
  Vector
  FrameStep() const;

  /** How many frames in a row make a volume, where the file says so rather than their positions. */
  std::optional<std::size_t>
  FramesPerVolume() const;

  /** The lowest and the highest stored value that only fills the image up. */
  std::optional<Range>
  Padding() const;

  /** The narrowest that holds a frame's rescaled values, as ITK chooses it. */
  PixelType
  TypeOf(const Frame & frame) const;
};
} // namespace cudafilters::files::dicom

#endif
