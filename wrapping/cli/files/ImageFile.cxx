#include "wrapping/cli/files/ImageFile.h"

#include "cuda/runtime/System.h"

#include <cmath>

namespace cudafilters::cli
{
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
  image.pixels = pixels ? Block(pixels, pixels.get() + index * image.GetView().Bytes()) : nullptr;
  return image;
}

ImageFile
ImageFile::CroppedTo(const Region & region) const
{
  ImageFile part{ axes, format, pixelKind, nullptr, isInPatientSpace };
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

double
ImageFile::Bytes() const
{
  auto bytes = static_cast<double>(format.Bytes());
  for (const Axis & axis : axes)
  {
    bytes *= static_cast<double>(axis.size);
  }
  return bytes;
}

std::string
ImageFile::Describe() const
{
  std::string size;
  for (const Axis & axis : axes)
  {
    size += (size.empty() ? "" : "x") + std::to_string(axis.size);
  }
  return size + " pixels of " + (format.channels > 1 ? std::to_string(format.channels) + " " : "") +
         NameOf(format.type);
}

void
ImageFile::Allocate()
{
  if (Bytes() > static_cast<double>(UsableMemoryBytes()))
  {
    throw std::runtime_error(Describe() + " do not fit into this machine's memory");
  }
  pixels = Block(new std::byte[static_cast<std::size_t>(Bytes())], std::default_delete<std::byte[]>());
}
} // namespace cudafilters::cli
