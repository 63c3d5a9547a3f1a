#include "wrapping/cli/ImageFile.h"

#include "cuda/runtime/System.h"
#include "itkBMPImageIOFactory.h"
#include "itkCudaFilterBase.h"
#include "itkGDCMImageIOFactory.h"
#include "itkImageIOFactory.h"
#include "itkJPEGImageIOFactory.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "itkVTKImageIOFactory.h"
#include "wrapping/catalog/Options.h"

#include <mutex>
#include <random>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;
using Component = itk::IOComponentEnum;

template <typename... TFactories>
void
Register()
{
  (TFactories::RegisterOneFactory(), ...);
}

itk::ImageIOBase::Pointer
Open(const fs::path & path, itk::IOFileModeEnum mode)
{
  static std::once_flag once;
  std::call_once(once,
                 Register<itk::NiftiImageIOFactory,
                          itk::NrrdImageIOFactory,
                          itk::MetaImageIOFactory,
                          itk::TIFFImageIOFactory,
                          itk::PNGImageIOFactory,
                          itk::JPEGImageIOFactory,
                          itk::BMPImageIOFactory,
                          itk::VTKImageIOFactory,
                          itk::GDCMImageIOFactory>);
  itk::ImageIOBase::Pointer io = itk::ImageIOFactory::CreateImageIO(path.string().c_str(), mode);
  if (!io)
  {
    throw std::runtime_error("not a known image format, such as .nii.gz, .nrrd, .mha, .tif or .png");
  }
  io->SetFileName(path.string());
  return io;
}

Component
ComponentOf(PixelType type)
{
  return VisitPixelType(type, [](auto zero) { return itk::ImageIOBase::MapPixelType<decltype(zero)>::CType; });
}

PixelType
ToPixelType(Component component)
{
  if (component == Component::LONGLONG || component == Component::ULONGLONG)
  {
    return component == Component::LONGLONG ? PixelType::Int64 : PixelType::UInt64;
  }
  for (int number = 0; number <= static_cast<int>(PixelType::Float64); ++number)
  {
    if (ComponentOf(static_cast<PixelType>(number)) == component)
    {
      return static_cast<PixelType>(number);
    }
  }
  throw std::runtime_error("pixels of type " + itk::ImageIOBase::GetComponentTypeAsString(component) +
                           " are not supported");
}

ImageFile
ReadHeader(itk::ImageIOBase & io)
{
  io.ReadImageInformation();
  ImageFile file{ {},
                  { ToPixelType(io.GetComponentType()), static_cast<int>(io.GetNumberOfComponents()) },
                  io.GetPixelType() };
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    file.axes.push_back({ io.GetDimensions(axis), io.GetSpacing(axis), io.GetOrigin(axis), io.GetDirection(axis) });
  }
  return file;
}

void
SelectAllPixels(itk::ImageIOBase & io)
{
  itk::ImageIORegion region(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    region.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(region);
}

/** In floating point, since a damaged header may claim anything. */
double
BytesOf(const ImageFile & file)
{
  auto bytes = static_cast<double>(file.format.Bytes());
  for (const ImageFile::Axis & axis : file.axes)
  {
    bytes *= static_cast<double>(axis.size);
  }
  return bytes;
}

std::string
Describe(const ImageFile & file)
{
  std::string size;
  for (const ImageFile::Axis & axis : file.axes)
  {
    size += (size.empty() ? "" : "x") + std::to_string(axis.size);
  }
  const int channels = file.format.channels;
  return size + " pixels of " + (channels > 1 ? std::to_string(channels) + " " : "") + NameOf(file.format.type);
}

void
WriteDirectly(const ImageFile & file, const fs::path & path)
{
  const itk::ImageIOBase::Pointer io = Open(path, itk::IOFileModeEnum::WriteMode);
  io->SetNumberOfDimensions(static_cast<unsigned int>(file.axes.size()));
  for (unsigned int axis = 0; axis < file.axes.size(); ++axis)
  {
    io->SetDimensions(axis, file.axes[axis].size);
    io->SetSpacing(axis, file.axes[axis].spacing);
    io->SetOrigin(axis, file.axes[axis].origin);
    io->SetDirection(axis, file.axes[axis].direction);
  }
  io->SetPixelType(file.pixelKind);
  io->SetComponentType(ComponentOf(file.format.type));
  io->SetNumberOfComponents(file.format.channels);
  SelectAllPixels(*io);
  io->Write(file.pixels.get());

  // Some of ITK's writers drop slices or channels without a word.
  const ImageFile written = ReadHeader(*Open(path, itk::IOFileModeEnum::ReadMode));
  if (written.format.type != file.format.type || BytesOf(written) != BytesOf(file))
  {
    throw std::runtime_error("this format cannot hold " + Describe(file));
  }
}

fs::path
FolderOf(const fs::path & path)
{
  return path.has_parent_path() ? path.parent_path() : ".";
}

/** Runs `work`, and names the file in any error. */
template <typename TWork>
auto
AboutFile(const char * verb, const fs::path & path, TWork work)
{
  try
  {
    return work();
  }
  catch (const std::exception & error)
  {
    throw std::runtime_error(std::string("cannot ") + verb + " '" + path.string() + "': " + OneLine(error));
  }
}
} // namespace

ImageFile
ImageFile::Of(const AnyImage & image)
{
  ImageFile file{
    {}, image.format, image.format.channels == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR, image.pixels
  };
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    file.axes.push_back({ static_cast<std::size_t>(image.region.Size()[axis]),
                          image.spacing[axis],
                          0,
                          std::vector<double>(image.dimension) });
    file.axes.back().direction[axis] = 1;
  }
  return file;
}

std::size_t
ImageFile::VolumeCount() const
{
  std::size_t count = 1;
  for (std::size_t axis = 3; axis < axes.size(); ++axis)
  {
    count *= axes[axis].size;
  }
  return count;
}

AnyImage
ImageFile::VolumeAt(std::size_t index) const
{
  AnyImage image{ format, axes.size() < 3 ? 2 : 3, { {}, { 1, 1, 1 } } };
  for (int axis = 0; axis < std::min(static_cast<int>(axes.size()), 3); ++axis)
  {
    image.region.end[axis] = static_cast<std::int64_t>(axes[axis].size);
    image.spacing[axis] = std::abs(axes[axis].spacing);
  }
  image.pixels = Block(pixels, pixels.get() + index * image.GetView().Bytes());
  return image;
}

ImageFile
ImageFile::CroppedTo(const Region & region) const
{
  ImageFile part{ axes, format, pixelKind };
  for (int axis = 0; axis < std::min(static_cast<int>(axes.size()), 3); ++axis)
  {
    part.axes[axis].size = region.Size()[axis];
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
      part.axes[i].origin += static_cast<double>(region.begin[axis]) * axes[axis].spacing * axes[axis].direction[i];
    }
  }
  return part;
}

void
ImageFile::Allocate()
{
  if (BytesOf(*this) > static_cast<double>(PhysicalMemoryBytes()))
  {
    throw std::runtime_error(Describe(*this) + " do not fit into this machine's memory");
  }
  pixels = Block(new std::byte[static_cast<std::size_t>(BytesOf(*this))], std::default_delete<std::byte[]>());
}

ImageFile
ReadImageFile(const fs::path & path)
{
  return AboutFile("read", path, [&] {
    if (!fs::is_regular_file(path))
    {
      throw std::runtime_error(fs::exists(path) ? "not a file" : "no such file");
    }
    if (fs::is_empty(path))
    {
      throw std::runtime_error("the file is empty");
    }
    const itk::ImageIOBase::Pointer io = Open(path, itk::IOFileModeEnum::ReadMode);
    ImageFile                       file = ReadHeader(*io);
    if (file.axes.empty() || BytesOf(file) == 0)
    {
      throw std::runtime_error("the image has no pixels");
    }
    file.Allocate();
    SelectAllPixels(*io);
    io->Read(file.pixels.get());
    return file;
  });
}

void
CheckWritable(const fs::path & path)
{
  AboutFile("write", path, [&] {
    if (!fs::is_directory(FolderOf(path)))
    {
      throw std::runtime_error("no such folder");
    }
    Open(path, itk::IOFileModeEnum::WriteMode);
  });
}

void
WriteImageFile(const ImageFile & file, const fs::path & path)
{
  AboutFile("write", path, [&] {
    // A folder rather than another name: a header such as .mhd names its data file.
    const fs::path draft = FolderOf(path) / (".cudafilters-" + std::to_string(std::random_device()()));
    fs::create_directory(draft);
    const OnExit cleanUp([&draft] {
      std::error_code ignored;
      fs::remove_all(draft, ignored);
    });
    WriteDirectly(file, draft / path.filename());
    for (const fs::directory_entry & entry : std::vector(fs::directory_iterator(draft), fs::directory_iterator()))
    {
      fs::rename(entry, FolderOf(path) / entry.path().filename());
    }
  });
}
} // namespace cudafilters::cli
