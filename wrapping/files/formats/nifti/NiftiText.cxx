// niftilib's own form of NIfTI, with a header in text.
#include "itkNiftiImageIO.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/ThroughItk.h"

namespace cudafilters::files
{
namespace
{
class NiftiText : public FileFormat
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    OpenFile file = OpenWithItk(NewImageIO<itk::NiftiImageIO>(), path);
    file.image.isInPatientSpace = true;
    return file;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.VolumeCount() == 1 && NiftiFormat().CanHold(image);
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & /*losses*/) const override
  {
    WriteWithItk(NewImageIO<itk::NiftiImageIO>(), image, draft, *this);
  }
};
} // namespace

const FileFormat &
NiftiTextFormat()
{
  static const NiftiText format;
  return format;
}
} // namespace cudafilters::files
