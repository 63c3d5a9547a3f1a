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

VolumeParts
WholeVolumesOf(const ImageFile & file);

/** Writes the recipe of a request for the volumes of one file, and opens the kernels, masks and references that it
 * names. */
class FileRecipe
{
public:
  /** `header` needs no pixels. See Provenance for `mayBecomeReal`. */
  FileRecipe(Request request, const ImageFile & header, bool mayBecomeReal = true);

  /** Call this before any filtering. It settles the defaults that depend on the pixels, and may change the result's
   * type. */
  void
  Inspect(const VolumeParts & parts);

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

  PixelSource
  MakePixelSource(const UserRecipe & recipe, const VolumeParts & parts);

  /** Checks that a call's second images match its first, whose header is `current`, and returns their slots. */
  Slots
  PlaceMasks(const Call & call, const ImageFile & current, Slot & lastMask, UserRecipe & recipe);

  /** Its calls hold the kernels' values, which the constructor has read. */
  Request               m_Request;
  ImageFile             m_Input;
  bool                  m_MayBecomeReal;
  std::vector<MaskFile> m_Masks;

  /** The reference images of resampling, by the file names in key::Like. */
  std::map<std::string, ImageReader> m_References;

  Recipe    m_Recipe{ {} };
  ImageFile m_Output;
};
} // namespace cudafilters::jobs

#endif
