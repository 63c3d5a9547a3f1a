#ifndef cudafilters_FileFormat_h
#define cudafilters_FileFormat_h

#include "wrapping/files/Draft.h"
#include "wrapping/files/Picks.h"
#include "wrapping/files/bytes/StoredPixels.h"

#include <functional>

namespace cudafilters::files
{
/** What to make of a DICOM series with missing or uneven slices. */
enum class UnevenSlices : std::uint8_t
{
  Refuse,
  Interpolate,
  Stack
};

struct ReadOptions
{
  /** Chooses among several in a DICOM folder: a position in the list that the error shows, or a UID. */
  std::string series{};

  /** Otherwise a picture with a palette becomes its colours. */
  bool keepsIndices = false;

  UnevenSlices unevenSlices = UnevenSlices::Refuse;

  /** ImageReader applies these. A format opens the whole image. */
  Picks picks{};
};

/** A file whose header has been read. */
struct OpenFile
{
  /** Without pixels. */
  ImageFile image;

  /** Completes a copy of `image`. */
  std::function<void(ImageFile &)> readPixels{};

  /** If the pixels lie in the files as one array. */
  std::optional<StoredPixels> stored{};

  /** Whether that array is the image's, so that any part can be read by itself. */
  bool allowsParts = false;

  /** Files that belong to it, besides the one that was opened and those of `stored`. */
  std::vector<Path> companions{};

  std::vector<std::string> warnings{};

  std::vector<Path>
  OtherFiles() const;
};

/** Members throw std::runtime_error with the cause, and leave it to their callers to name the file. */
class FileFormat
{
public:
  virtual ~FileFormat() = default;

  virtual OpenFile
  Open(const Path & path, const ReadOptions & options) const = 0;

  virtual bool
  Owns(const Header & /*header*/) const
  {
    return false;
  }

  /** Whether Write can use an image's header, which this format owns. If not, it gets the image without one, upright,
   * and in millimetres unless HoldsUnits. */
  virtual bool
  KeepsHeader(const ImageFile & image, const Path & /*path*/) const
  {
    return !image.isPicked && (!(image.isRetyped || image.isRegridded) || CanHold(image));
  }

  /** Needs no pixels. */
  virtual bool
  CanHold(const ImageFile & image) const = 0;

  virtual bool
  HoldsPalettes() const
  {
    return false;
  }

  /** Whether an image of this format keeps its unit of length under a new header. */
  virtual bool
  HoldsUnits() const
  {
    return false;
  }

  /** Adds to `losses` what else of the image's meaning the file will lack. */
  virtual void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const = 0;
};

template <typename THeader>
class FormatWith : public FileFormat
{
public:
  bool
  Owns(const Header & header) const override
  {
    return dynamic_cast<const THeader *>(&header) != nullptr;
  }
};

/** By its first bytes if they tell, and otherwise by its name. */
const FileFormat &
FormatOfFile(const Path & path);

const FileFormat &
FormatOfName(const Path & path);

/** The message for a file that is not what its name says. */
std::string
NotOfItsFormat(const Path & path);

/** For a format that has no coordinates. */
void
NoteLostPlace(const ImageFile & image, Losses & losses);
} // namespace cudafilters::files

#endif
