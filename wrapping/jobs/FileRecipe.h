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

/** A request, resolved for the volumes of one file. */
class FileRecipe
{
public:
  /** `header` needs no pixels. See Provenance for `mayBecomeReal`. */
  FileRecipe(Request request, const ImageFile & header, bool mayBecomeReal = true);

  /** Before any filtering. Settles the defaults that depend on the pixels, which may change the result's type. */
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

  /** Without pixels. */
  ImageFile
  DescribeOutput(const ImageFile & input) const;

  /** Those that it reads besides the input's. */
  std::vector<Path>
  OtherFiles() const;

  /** The recipe's inputs for a volume or a slab of it: `part` itself, and the same region of each second image. */
  Images
  InputsFor(const AnyImage & part, std::size_t volume);

private:
  /** Without `parts`, it takes integers for masks or for grey values. */
  void
  WriteRecipe(const VolumeParts & parts, bool guessesMask = false);

  Witness
  MakeWitness(const UserRecipe & recipe, const VolumeParts & parts);

  /** Returns their slots. `current` is the header of the call's first input. */
  Slots
  PlaceMasks(const Call & call, const ImageFile & current, Slot & lastMask, UserRecipe & recipe);

  /** With the kernels read. */
  Request               m_Request;
  ImageFile             m_Input;
  bool                  m_MayBecomeReal;
  std::vector<MaskFile> m_Masks;

  /** By the names in key::Like. */
  std::map<std::string, ImageReader> m_References;

  Recipe    m_Recipe{ {} };
  ImageFile m_Output;
};
} // namespace cudafilters::jobs

#endif
