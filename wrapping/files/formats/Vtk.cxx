// VTK's legacy structured points.
#include "itkVTKImageIO.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/ThroughItk.h"

#include <iterator>

namespace cudafilters::files
{
namespace
{
class Vtk : public FileFormat
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    Require(InputFile(path).ReadUpTo(5) == "# vtk", NotOfItsFormat(path));
    const auto io = itk::VTKImageIO::New();
    OpenFile   file = OpenWithItk(io.GetPointer(), path);
    const auto offset = static_cast<std::streamoff>(io->GetHeaderSize());
    if (io->GetFileType() == itk::IOFileEnum::ASCII)
    {
      std::ifstream text(path);
      const auto    numbers = std::distance(std::istream_iterator<std::string>(text.seekg(offset)), {});
      Require(static_cast<double>(numbers) * io->GetComponentSize() >= file.image.Bytes());
    }
    else
    {
      RequireBytes(std::filesystem::file_size(path), static_cast<double>(offset) + file.image.Bytes());
    }
    return file;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.VolumeCount() == 1;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    WriteWithItk(NewImageIO<itk::VTKImageIO>(), image, draft, *this);
    ImageFile direction = image;
    direction.origin.fill(0);
    if (!direction.IsAtOrigin())
    {
      losses.emplace_back("the image's direction");
    }
  }
};
} // namespace

const FileFormat &
VtkFormat()
{
  static const Vtk format;
  return format;
}
} // namespace cudafilters::files
