#include "wrapping/cli/files/Formats.h"

#include "itkBMPImageIOFactory.h"
#include "itkGDCMImageIOFactory.h"
#include "itkImageIOFactory.h"
#include "itkJPEGImageIOFactory.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "itkVTKImageIOFactory.h"
#include "itksys/SystemTools.hxx"
#include "wrapping/cli/files/Completeness.h"
#include "wrapping/cli/files/Tiff.h"

#include <mutex>
#include <set>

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
} // namespace

std::string
ExtensionOf(const fs::path & path)
{
  const std::string last = itksys::SystemTools::LowerCase(path.extension().string());
  return last == ".gz" ? ExtensionOf(path.stem()) + last : last;
}

fs::path
PlainNameOf(const fs::path & path)
{
  const std::string name = path.filename().string();
  const std::string extension = ExtensionOf(path);
  return name.substr(0, name.size() - extension.size()) + extension;
}

itk::ImageIOBase::Pointer
OpenImageIO(const fs::path & path, itk::IOFileModeEnum mode)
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
    io = itk::ImageIOFactory::CreateImageIO(PlainNameOf(path).string().c_str(), itk::IOFileModeEnum::WriteMode);
    if (!io)
    {
      throw std::runtime_error("not a known image format, such as .nii.gz, .nrrd, .mha, .tif or .png");
    }
    if (PlainNameOf(path) == path.filename())
    {
      throw std::runtime_error("the file is damaged, or no " + ExtensionOf(path) + " image");
    }
  }
  if (mode == itk::IOFileModeEnum::ReadMode && io->GetNameOfClass() == std::string_view("TIFFImageIO"))
  {
    io = MakeTiffReader();
  }
  io->SetFileName(path.string());
  return io;
}

bool
IsMetaImage(const itk::ImageIOBase & io)
{
  return io.GetNameOfClass() == std::string_view("MetaImageIO");
}

ImageFile
ReadHeader(itk::ImageIOBase & io)
{
  static const std::set<std::string_view> medical{ "GDCMImageIO", "MetaImageIO", "NiftiImageIO", "NrrdImageIO" };

  io.ReadImageInformation();
  ImageFile file{ {},
                  { ToPixelType(io.GetComponentType()), static_cast<int>(io.GetNumberOfComponents()) },
                  io.GetPixelType() };
  file.isInPatientSpace = medical.count(io.GetNameOfClass()) != 0;
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    file.axes.push_back({ io.GetDimensions(axis), io.GetSpacing(axis), io.GetOrigin(axis), io.GetDirection(axis) });
  }
  return file;
}

void
SetHeader(itk::ImageIOBase & io, const ImageFile & header)
{
  io.SetNumberOfDimensions(static_cast<unsigned int>(header.axes.size()));
  for (unsigned int axis = 0; axis < header.axes.size(); ++axis)
  {
    io.SetDimensions(axis, header.axes[axis].size);
    io.SetSpacing(axis, header.axes[axis].spacing);
    io.SetOrigin(axis, header.axes[axis].origin);
    io.SetDirection(axis, header.axes[axis].direction);
  }
  io.SetPixelType(header.pixelKind);
  io.SetComponentType(ComponentOf(header.format.type));
  io.SetNumberOfComponents(header.format.channels);
}

std::string
CauseOf(const std::exception & error)
{
  // That class gives the system's latest error as its reason, which belongs to something else.
  const std::string line = OneLine(error);
  return line.rfind("MetaImageIO: File cannot be read", 0) == 0 ? CutShortOrDamaged : line;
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

void
SelectPart(itk::ImageIOBase & io, std::size_t volume, const Region & region)
{
  itk::ImageIORegion part(io.GetNumberOfDimensions());
  for (int axis = 0; axis < static_cast<int>(io.GetNumberOfDimensions()); ++axis)
  {
    part.SetIndex(axis, axis < 3 ? region.begin[axis] : static_cast<std::int64_t>(volume % io.GetDimensions(axis)));
    part.SetSize(axis, axis < 3 ? region.Size()[axis] : 1);
    volume /= axis < 3 ? 1 : io.GetDimensions(axis);
  }
  io.SetIORegion(part);
}
} // namespace cudafilters::cli
