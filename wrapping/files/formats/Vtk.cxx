// VTK's legacy structured points.
#include "itkVTKImageIO.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/ThroughItk.h"
#include "wrapping/files/formats/VtkHeader.h"

#include <charconv>

namespace cudafilters::files
{
namespace
{
/** For each of a tensor's 9 stored entries, its place among the image's 6; and the other way round. */
const std::vector<std::size_t> TensorFromTriangle{ 0, 1, 2, 1, 3, 4, 2, 4, 5 };
const std::vector<std::size_t> TriangleFromTensor{ 0, 1, 2, 4, 5, 8 };

/** Pixels with these of the given pixels' `count` components. */
Block
PickComponents(const Block & pixels, const ImageFile & image, std::size_t count, const std::vector<std::size_t> & picks)
{
  const std::size_t size = SizeOf(image.format.type);
  const std::size_t total = image.SampleCount() / image.format.channels * picks.size();
  Block             picked = AllocateBytes(total * size);
  for (std::size_t i = 0; i < total; ++i)
  {
    std::copy_n(
      pixels.get() + (i / picks.size() * count + picks[i % picks.size()]) * size, size, picked.get() + i * size);
  }
  return picked;
}

Block
ReadVtkText(const StoredPixels & stored)
{
  std::ifstream file(stored.shares.front().path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(stored.shares.front().offset));
  Block samples = AllocateBytes(static_cast<std::size_t>(stored.bytes));
  VisitPixelType(stored.type, [&](auto zero) {
    std::string word;
    std::for_each_n(reinterpret_cast<decltype(zero) *>(samples.get()),
                    static_cast<std::size_t>(stored.bytes) / sizeof(zero),
                    [&](auto & sample) {
                      file >> word;
                      const auto [end, error] =
                        std::from_chars(word.data() + (word.front() == '+' ? 1 : 0), word.data() + word.size(), sample);
                      Require(!file.fail() && error == std::errc(),
                              "'" + word.substr(0, 20) + "' is no value of its array's type");
                    });
  });
  return samples;
}

void
WriteVtkText(const Block & samples, PixelType type, std::size_t count, OutputFile & file)
{
  constexpr std::size_t perLine = 9;
  VisitPixelType(type, [&](auto zero) {
    std::array<char, 32> word{};
    for (std::size_t i = 0; i < count; ++i)
    {
      word[0] = i % perLine == 0 ? '\n' : ' ';
      const char * end =
        std::to_chars(&word[1], word.data() + word.size(), reinterpret_cast<const decltype(zero) *>(samples.get())[i])
          .ptr;
      const char * begin = &word[i == 0 ? 1 : 0];
      file.Write({ begin, static_cast<std::size_t>(end - begin) });
    }
  });
}

void
WriteUnderHeader(const ImageFile & image, const VtkHeader & header, const Path & path)
{
  const std::size_t components = header.StoredComponents();
  const std::size_t count = image.SampleCount() / image.format.channels * components;
  const std::size_t size = SizeOf(image.format.type);
  const Block       samples = components != static_cast<std::size_t>(image.format.channels)
                                ? PickComponents(image.pixels, image, image.format.channels, TensorFromTriangle)
                                : CopyOf(image.PixelBytes());

  OutputFile file(path);
  file.Write(header.HeadFor(image));
  if (header.IsText())
  {
    WriteVtkText(samples, image.format.type, count, file);
  }
  else
  {
    SwapBytes(samples.get(), count, size, Endian::Big);
    file.Write({ reinterpret_cast<const char *>(samples.get()), count * size });
  }
  file.Write(header.Tail());
  file.Close();
}

class Vtk : public FormatWith<VtkHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    Require(InputFile(path).ReadUpTo(5) == "# vtk", NotOfItsFormat(path));
    const auto header = std::make_shared<const VtkHeader>(path);
    OpenFile   file{ header->Describe() };
    file.image.header = header;
    file.readPixels = [header, path](ImageFile & image) {
      const std::size_t  components = header->StoredComponents();
      const double       bytes = image.Bytes() / image.format.channels * static_cast<double>(components);
      const StoredPixels stored{ { { path, header->Offset() } }, image.format.type, bytes, Endian::Big };
      image.pixels = header->IsText() ? ReadVtkText(stored) : stored.Read();
      if (components != static_cast<std::size_t>(image.format.channels))
      {
        image.pixels = PickComponents(image.pixels, image, components, TriangleFromTensor);
      }
    };
    return file;
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & /*path*/) const override
  {
    Require(!image.HeaderAs<VtkHeader>()->HasOtherArrays() || !(image.isRegridded || image.cropOffset || image.turn),
            "the input's other arrays would not lie on the new grid; another format takes the first array alone");
    return !image.isPicked;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.VolumeCount() == 1;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    if (const auto * header = image.HeaderAs<VtkHeader>())
    {
      WriteUnderHeader(image, *header, draft.Main());
      return;
    }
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
