#include "wrapping/cli/files/ImageWriter.h"

#include "wrapping/cli/files/Completeness.h"
#include "wrapping/cli/files/Formats.h"

#include <cstring>
#include <fstream>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;

TemporaryFolder
MakeDraftFolder(const fs::path & path)
{
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder))
  {
    throw std::runtime_error("no such folder");
  }
  if (fs::exists(path) && !fs::is_regular_file(path))
  {
    throw std::runtime_error("it exists, and is not a file");
  }
  if (const std::string extension = ExtensionOf(path);
      (extension == ".mhd" || extension == ".nhdr") && path.filename().string().find('%') != std::string::npos)
  {
    throw std::runtime_error("in the name of a detached header, % stands for a series of files");
  }
  OpenImageIO(PlainNameOf(path), itk::IOFileModeEnum::WriteMode);
  return TemporaryFolder(folder);
}

/** Throws the system's reason if a file cannot grow by this much. */
void
Append(const fs::path & file, std::size_t bytes)
{
  errno = 0;
  if (!(std::ofstream(file, std::ios::binary | std::ios::app) << std::string(bytes, '\0') << std::flush) && errno != 0)
  {
    throw std::runtime_error(std::strerror(errno));
  }
}

template <typename TWork>
void
AboutDraft(const fs::path & path, const TemporaryFolder & draft, TWork work)
{
  AboutFile("write", path, [&] {
    try
    {
      work();
    }
    catch (const std::exception &)
    {
      // ITK's writers do not say why they failed.
      for (const fs::directory_entry & entry : fs::directory_iterator(draft.Path()))
      {
        Append(entry, std::size_t{ 1 } << 16);
      }
      throw;
    }
  });
}

bool
HaveSameSize(const ImageFile & a, const ImageFile & b)
{
  const auto size = [](const ImageFile & file, std::size_t axis) {
    return axis < file.axes.size() ? file.axes[axis].size : 1;
  };
  for (std::size_t axis = 0; axis < std::max(a.axes.size(), b.axes.size()); ++axis)
  {
    if (size(a, axis) != size(b, axis))
    {
      return false;
    }
  }
  return true;
}

void
RequireHeld(bool isHeld, const ImageFile & file)
{
  if (!isHeld)
  {
    throw std::runtime_error("this format cannot hold " + file.Describe() + "; .nrrd and .mha can");
  }
}

/** Some of ITK's writers drop slices or channels without a word, and some overrun their buffer. */
bool
CanHold(const itk::ImageIOBase & io, const ImageFile & file)
{
  const std::string_view format = io.GetNameOfClass();
  const PixelType        type = file.format.type;
  const int              channels = file.format.channels;
  const bool             isPlane = file.VolumeCount() == 1 && file.VolumeAt(0).region.Size().z == 1;
  if (format == "PNGImageIO")
  {
    return isPlane && channels <= 4 && (type == PixelType::UInt8 || type == PixelType::UInt16);
  }
  if (format == "JPEGImageIO" || format == "BMPImageIO")
  {
    return isPlane && type == PixelType::UInt8 &&
           (channels == 1 || channels == 3 || (channels == 4 && format == "BMPImageIO"));
  }
  if (format == "TIFFImageIO")
  {
    return file.VolumeCount() == 1 && channels != 2 && (SizeOf(type) <= 2 || type == PixelType::Float32);
  }
  if (format == "GDCMImageIO")
  {
    return file.VolumeCount() == 1 && SizeOf(type) <= 4 && !IsFloatingPoint(type) && (isPlane || !IsSigned(type)) &&
           (channels == 1 || channels == 3);
  }
  const auto fitsShort = [](const ImageFile::Axis & axis) { return axis.size < 1 << 15; };
  return format != "NiftiImageIO" || std::all_of(file.axes.begin(), file.axes.end(), fitsShort);
}

/** Formats for photographs take two axes, and no third of one pixel. */
ImageFile
FittedTo(const itk::ImageIOBase & io, ImageFile file)
{
  const std::string_view format = io.GetNameOfClass();
  if (format == "PNGImageIO" || format == "JPEGImageIO" || format == "BMPImageIO")
  {
    file.axes.resize(2);
    for (ImageFile::Axis & axis : file.axes)
    {
      axis.direction.resize(2);
    }
  }
  return file;
}
} // namespace

ImageWriter::ImageWriter(const fs::path & path)
  : m_Path(path)
  , m_Draft(AboutFile("write", path, [&] { return MakeDraftFolder(path); }))
{}

fs::path
ImageWriter::DraftPath() const
{
  return m_Draft.Path() / PlainNameOf(m_Path);
}

void
ImageWriter::CheckHolds(const ImageFile & header) const
{
  AboutFile("write", m_Path, [&] {
    RequireHeld(CanHold(*OpenImageIO(DraftPath(), itk::IOFileModeEnum::WriteMode), header), header);
  });
}

void
ImageWriter::Write(const ImageFile & file) const
{
  CheckHolds(file);
  AboutDraft(m_Path, m_Draft, [&] {
    itk::ImageIOBase::Pointer io = OpenImageIO(DraftPath(), itk::IOFileModeEnum::WriteMode);
    if (io->GetNameOfClass() == std::string_view("JPEGImageIO")) // On a full disk, it would end the program.
    {
      Append(DraftPath(), 2 * static_cast<std::size_t>(file.Bytes()) + 1000);
    }
    SetHeader(*io, FittedTo(*io, file));
    SelectAllPixels(*io);
    io->Write(file.pixels.get());
    io = nullptr; // The BMP writer closes its file only now.

    io = OpenImageIO(DraftPath(), itk::IOFileModeEnum::ReadMode);
    const ImageFile written = ReadHeader(*io);
    RequireHeld(written.format.type == file.format.type && written.format.channels >= file.format.channels &&
                  HaveSameSize(written, file),
                file);
    CheckComplete(*io);
  });
}

bool
ImageWriter::CanWriteParts() const
{
  return IsMetaImage(*OpenImageIO(DraftPath(), itk::IOFileModeEnum::WriteMode));
}

void
ImageWriter::WritePart(const ImageFile & header, std::size_t volume, const AnyImage & part) const
{
  AboutDraft(m_Path, m_Draft, [&] {
    const itk::ImageIOBase::Pointer io = OpenImageIO(DraftPath(), itk::IOFileModeEnum::WriteMode);
    SetHeader(*io, header);
    SelectPart(*io, volume, part.region);
    io->Write(part.pixels.get());

    // The file has its full length from the start, so only its pixels show a failed write.
    const itk::ImageIOBase::Pointer reader = OpenImageIO(DraftPath(), itk::IOFileModeEnum::ReadMode);
    const AnyImage                  written = part.Allocated();
    reader->ReadImageInformation();
    SelectPart(*reader, volume, part.region);
    reader->Read(written.pixels.get());
    if (std::memcmp(written.pixels.get(), part.pixels.get(), part.GetView().Bytes()) != 0)
    {
      throw std::runtime_error("the disk did not take all pixels");
    }
  });
}

void
ImageWriter::Commit() const
{
  AboutFile("write", m_Path, [&] {
    fs::rename(DraftPath(), m_Draft.Path() / m_Path.filename());
    for (const fs::directory_entry & entry : fs::directory_iterator(m_Draft.Path()))
    {
      const fs::path name = entry.path().filename();
      if (!fs::exists(m_Path) && fs::exists(m_Draft.Path().parent_path() / name))
      {
        throw std::runtime_error("its data would replace '" + name.string() + "', which belongs to another image");
      }
    }
    m_Draft.MoveFilesUp(m_Path.filename());
  });
}

void
WriteImageFile(const ImageFile & file, const fs::path & path)
{
  const ImageWriter writer(path);
  writer.Write(file);
  writer.Commit();
}
} // namespace cudafilters::cli
