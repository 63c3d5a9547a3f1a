#ifndef cudafilters_FileRecipe_h
#define cudafilters_FileRecipe_h

#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/jobs/MaskFile.h"
#include "wrapping/jobs/Messages.h"
#include "wrapping/jobs/Request.h"

namespace cudafilters::jobs
{
/** Shows a file's volumes, or slabs of them, until the visitor returns false. */
using VolumeParts = std::function<void(const std::function<bool(const AnyImage & part, std::size_t volume)> &)>;

/** Some of a request's calls that follow each other, and that all filter either whole volumes or single slices. */
struct Stage
{
  std::size_t begin = 0;
  std::size_t end = 0;
  bool        isBySlice = false;
};

std::vector<Stage>
StagesOf(const Request & request);

/** Writes the recipe of a stage for the volumes of one file, and opens the kernels, masks and references that it
 * names. In a stage that goes by slice, each slice counts as a volume. */
class FileRecipe
{
public:
  /** `header` needs no pixels. See Provenance for `mayBecomeReal`. */
  FileRecipe(Request request, const Stage & stage, const ImageFile & header, bool mayBecomeReal = true);

  /** Call this before any filtering. It settles the defaults that depend on the pixels, and may change the result's
   * type. */
  void
  Inspect(const VolumeParts & parts);

  std::size_t
  VolumeCount() const;

  /** Of an image with the header that it was made for. */
  AnyImage
  VolumeOf(const ImageFile & input, std::size_t index) const;

  VolumeParts
  WholeVolumesOf(const ImageFile & input) const;

  const Request &
  GetRequest() const
  {
    return m_Request;
  }

  const Recipe &
  GetRecipe() const
  {
    return m_Recipe;
  }

  /** The header of the output, without pixels. */
  ImageFile
  DescribeOutput(const ImageFile & input) const;

  /** The files that it reads besides the input: masks, second images and references. */
  std::vector<Path>
  OtherFiles() const;

  /** The recipe's inputs for a volume or a slab of it: `part` itself, and the same region of each second image. */
  Images
  InputsFor(const AnyImage & part, std::size_t volume);

private:
  /** Without `parts` the pixels are unknown, and `guessesMask` says whether to take an integer image for a mask. */
  void
  WriteRecipe(const VolumeParts & parts, bool guessesMask = false);

  /** In a chain of several filters, an exception's message gets the filter's position and name. */
  void
  ForEachCall(const std::function<void(Call &)> & work);

  void
  OpenFilesOf(Call & call);

  PixelSource
  MakePixelSource(const UserRecipe & recipe, const VolumeParts & parts);

  /** Checks that a call's second images match its first, whose header is `current`, and returns their slots. */
  Slots
  PlaceMasks(const Call & call, const ImageFile & current, Slot & lastMask, UserRecipe & recipe);

  /** Its calls hold the kernels' values, which the constructor has read. */
  Request   m_Request;
  Stage     m_Stage;
  ImageFile m_Input;
  /** Into how many parts each of the file's volumes is cut. */
  std::size_t           m_Slices;
  bool                  m_MayBecomeReal;
  std::vector<MaskFile> m_Masks;

  /** The reference images of resampling, by the file names in key::Like. */
  std::map<std::string, ImageReader> m_References;

  Recipe    m_Recipe{ {} };
  ImageFile m_Output;
};
} // namespace cudafilters::jobs

#endif
