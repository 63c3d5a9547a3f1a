#include "wrapping/files/formats/ThroughItk.h"

#include "wrapping/files/bytes/Damage.h"

namespace cudafilters::files
{
namespace
{
using Component = itk::IOComponentEnum;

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
SetHeader(itk::ImageIOBase & io, const ImageFile & image)
{
  const auto count = static_cast<unsigned int>(image.SpaceAxisCount());
  io.SetNumberOfDimensions(count);
  for (unsigned int i = 0; i < count; ++i)
  {
    io.SetDimensions(i, image.axes[i].size);
    io.SetSpacing(i, image.axes[i].spacing);
    io.SetOrigin(i, image.origin[i]);
    io.SetDirection(i, std::vector(image.axes[i].direction.begin(), image.axes[i].direction.begin() + count));
  }
  io.SetPixelType(image.pixelKind);
  io.SetComponentType(ComponentOf(image.format.type));
  io.SetNumberOfComponents(image.format.channels);
}
} // namespace

OpenFile
OpenWithItk(const itk::ImageIOBase::Pointer & io, const Path & path)
{
  io->SetFileName(path.string());
  io->ReadImageInformation();
  OpenFile file{
    { {}, { ToPixelType(io->GetComponentType()), static_cast<int>(io->GetNumberOfComponents()) }, io->GetPixelType() }
  };
  const unsigned int count = io->GetNumberOfDimensions();
  for (unsigned int i = 0; i < count; ++i)
  {
    Axis & axis = file.image.axes.emplace_back(
      Axis{ io->GetDimensions(i), i < 3 ? Axis::Kind::Space : Axis::Kind::Other, std::abs(io->GetSpacing(i)) });
    if (i < 3)
    {
      std::copy_n(io->GetDirection(i).begin(), std::min(count, 3U), axis.direction.begin());
      axis.direction *= std::copysign(1.0, io->GetSpacing(i));
      file.image.origin[i] = io->GetOrigin(i);
    }
  }
  file.readPixels = [io](ImageFile & image) {
    image.Allocate();
    SelectAllPixels(*io);
    io->Read(image.pixels.get());
  };
  return file;
}

ImageFile
WriteWithItk(itk::ImageIOBase::Pointer io, const ImageFile & image, const Draft & draft, const FileFormat & format)
{
  try
  {
    io->SetFileName(draft.Main().string());
    SetHeader(*io, image);
    SelectAllPixels(*io);
    io->Write(image.pixels.get());
    io = nullptr;

    const OpenFile written = format.Open(draft.Main(), {});
    Require(written.image.format.type == image.format.type && written.image.format.channels >= image.format.channels &&
              written.image.VolumeAt(0).region == image.VolumeAt(0).region,
            "this format cannot hold " + image.Describe() + "; .nrrd and .mha can");
    return written.image;
  }
  catch (const std::exception &)
  {
    draft.ProbeDisk();
    throw;
  }
}
} // namespace cudafilters::files
