#include "wrapping/cli/files/ImageReader.h"

#include "wrapping/cli/files/Completeness.h"
#include "wrapping/cli/files/DicomFolder.h"
#include "wrapping/cli/files/Formats.h"
#include "wrapping/cli/files/TemporaryFolder.h"

#include <cstring>
#include <fstream>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;

void
CheckFile(const fs::path & path)
{
  if (!fs::is_regular_file(path))
  {
    throw std::runtime_error(fs::exists(path) ? "not a file" : "no such file");
  }
  if (fs::is_empty(path))
  {
    throw std::runtime_error("the file is empty");
  }
  if (!std::ifstream(path))
  {
    throw std::runtime_error(std::strerror(errno));
  }
}

/** NIfTI's library looks for the pixels of a.nii.gz in a.nii first, and refuses extensions of mixed case. */
bool
WouldMisleadNifti(const fs::path & path)
{
  const std::string extension = ExtensionOf(path);
  return (extension == ".nii" || extension == ".nii.gz") &&
         (PlainNameOf(path) != path.filename() ||
          (extension == ".nii.gz" && fs::exists(fs::path(path).replace_extension())));
}

void
CheckHeader(const ImageFile & header)
{
  if (header.axes.empty() || header.Bytes() == 0)
  {
    throw std::runtime_error("the image has no pixels");
  }
  if (header.Bytes() > std::ldexp(1.0, 56))
  {
    throw std::runtime_error("the header is damaged: it claims " + header.Describe());
  }
  for (std::size_t axis = 0; axis < std::min<std::size_t>(header.axes.size(), 3); ++axis)
  {
    if (!std::isnormal(header.axes[axis].spacing))
    {
      throw std::runtime_error("the spacing of axis " + std::to_string(axis) + " is zero or no number");
    }
  }
}
} // namespace

struct ImageReader::Source
{
  std::optional<TemporaryFolder> links;
  itk::ImageIOBase::Pointer      io;
};

ImageReader::ImageReader(const fs::path & path, const std::string & series)
  : m_Path(path)
{
  m_Header = AboutFile("read", path, [&] {
    if (fs::is_directory(path))
    {
      return ReadDicomFolder(path, series);
    }
    CheckFile(path);
    m_Source = std::make_unique<Source>();
    fs::path name = path;
    if (WouldMisleadNifti(path))
    {
      name = m_Source->links.emplace().Path() / PlainNameOf(path);
      std::error_code noLinks;
      fs::create_symlink(fs::absolute(path), name, noLinks);
      if (noLinks)
      {
        fs::copy_file(path, name);
      }
    }
    m_Source->io = OpenImageIO(name, itk::IOFileModeEnum::ReadMode);
    ImageFile header = ReadHeader(*m_Source->io);
    CheckHeader(header);
    CheckComplete(*m_Source->io);
    return header;
  });
}

ImageReader::~ImageReader() = default;

ImageFile
ImageReader::Read() const
{
  return AboutFile("read", m_Path, [&] {
    ImageFile file = m_Header;
    if (m_Source)
    {
      file.Allocate();
      SelectAllPixels(*m_Source->io);
      m_Source->io->Read(file.pixels.get());
    }
    return file;
  });
}

bool
ImageReader::CanReadParts() const
{
  return m_Source && IsMetaImage(*m_Source->io) && m_Source->io->CanStreamRead() &&
         m_Source->io->GetFileType() != itk::IOFileEnum::ASCII;
}

AnyImage
ImageReader::ReadPart(std::size_t volume, const Region & region) const
{
  return AboutFile("read", m_Path, [&] {
    AnyImage part = m_Header.VolumeAt(0);
    part.region = region;
    part = part.Allocated();
    SelectPart(*m_Source->io, volume, region);
    m_Source->io->Read(part.pixels.get());
    return part;
  });
}
} // namespace cudafilters::cli
