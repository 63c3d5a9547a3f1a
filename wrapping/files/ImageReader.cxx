#include "wrapping/files/ImageReader.h"

#include "cuda/runtime/System.h"
#include "wrapping/files/Errors.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"

#include <cmath>

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

const FileFormat &
FormatOfInput(const Path & path)
{
  if (fs::is_directory(path))
  {
    return DicomFormat();
  }
  Require(fs::is_regular_file(path), fs::exists(path) ? "not a file" : "no such file");
  Require(!fs::is_empty(path), "the file is empty");
  return FormatOfFile(path);
}

void
CheckHeader(const ImageFile & image)
{
  Require(!image.axes.empty() && image.Bytes() > 0, "the image has no pixels");
  Require(image.Bytes() < std::ldexp(1.0, 53), "the header is damaged: it claims " + image.Describe());
  Require(image.SpaceAxisCount() > 0, "none of its axes lies in space");
  for (std::size_t axis = 0; axis < image.SpaceAxisCount(); ++axis)
  {
    Require(std::isnormal(image.axes[axis].spacing),
            "the spacing of axis " + std::to_string(axis) + " is zero or no number");
  }
}
} // namespace

ImageReader::ImageReader(Path path, const ReadOptions & options)
  : m_Path(std::move(path))
  , m_File(AboutFile("read",
                     m_Path,
                     [&] {
                       OpenFile file = FormatOfInput(m_Path).Open(m_Path, options);
                       CheckHeader(file.image);
                       if (file.stored)
                       {
                         file.stored->Check();
                       }
                       return file;
                     }))
  , m_Picks(options.picks)
  , m_Header(AboutFile("read", m_Path, [&] { return Picked(m_File.image, m_Picks); }))
{}

std::vector<Path>
ImageReader::Files() const
{
  std::vector<Path> files = m_File.OtherFiles();
  files.push_back(m_Path);
  return files;
}

ImageFile
ImageReader::Read() const
{
  return AboutFile("read", m_Path, [&] {
    ImageFile image = m_File.image;
    Require(image.Bytes() <= static_cast<double>(UsableMemoryBytes()),
            image.Describe() + " do not fit into this machine's memory");
    m_File.readPixels(image);
    return Picked(std::move(image), m_Picks);
  });
}

bool
ImageReader::CanReadParts() const
{
  return !m_Header.isPicked && m_File.allowsParts && m_File.stored && m_File.stored->CanReadParts();
}

AnyImage
ImageReader::ReadPart(std::size_t volume, const Region & region) const
{
  return AboutFile("read", m_Path, [&] {
    const AnyImage whole = Header().VolumeAt(0);
    AnyImage       part =
      AnyImage{ whole.format, whole.dimension, region, whole.spacing, nullptr, whole.placement }.Allocated();
    if (!m_File.stored)
    {
      throw std::logic_error("the format has no parts");
    }
    m_File.stored->ReadPart(whole.region.Size(), volume, part.GetView());
    return part;
  });
}
} // namespace cudafilters::files
