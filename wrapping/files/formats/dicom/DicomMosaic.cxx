#include "wrapping/files/formats/dicom/DicomMosaic.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
/** The numbers in a field of Siemens' CSA header. GDCM's reader asserts on counts of items that are no multiple of 6.
 */
std::vector<double>
CsaNumbers(std::string_view bytes, std::string_view name)
{
  const auto take = [&](std::size_t count) {
    const std::string_view first = bytes.substr(0, count);
    bytes.remove_prefix(first.size());
    return first;
  };
  const auto takeNumber = [&] { return FromBytes(take(4), Endian::Little); };
  const auto upToNull = [](std::string_view text) { return text.substr(0, text.find('\0')); };

  // The older form has no signature, and adds the first field's count of items to every length.
  const bool                   isOld = !StartsWith(bytes, "SV10");
  std::optional<std::uint64_t> excess;
  take(isOld ? 8 : 16);
  while (!bytes.empty())
  {
    const bool isWanted = upToNull(take(64)) == name;
    take(12);
    const std::uint64_t items = takeNumber();
    excess = excess.value_or(isOld ? items : 0);
    take(4);

    std::vector<double> numbers;
    for (std::uint64_t item = 0; item < items && !bytes.empty(); ++item)
    {
      const std::uint64_t length = takeNumber() - *excess;
      take(12);
      if (const std::optional<double> number = ToNumber(Trimmed(upToNull(take(length)))))
      {
        numbers.push_back(*number);
      }
      take(-length % 4);
    }
    if (isWanted)
    {
      return numbers;
    }
  }
  return {};
}

std::vector<Vector>
PositionsInGrid(const gdcm::DataSet & tags)
{
  std::vector<Vector> positions;
  for (const gdcm::DataSet & tile : ItemsOf(tags, PrivateTagIn(tags, 0x0065, 0x51, "Image Private Header")))
  {
    if (const std::vector<double> position = NumbersOf(tile, ImagePosition); position.size() == 3)
    {
      positions.emplace_back(position.data());
    }
  }
  return positions;
}

std::size_t
SideOfSquareFor(std::size_t count)
{
  return static_cast<std::size_t>(std::ceil(std::sqrt(count)));
}

/** The picture's position is that of a slice of its whole size, around the middle of the first tile's. */
Mosaic
FindSiemensMosaic(const gdcm::DataSet & tags, const Frame & whole)
{
  const std::string_view    header = BytesOf(tags, PrivateTagIn(tags, 0x0029, 0x10, "SIEMENS CSA HEADER"));
  const std::vector<double> count = CsaNumbers(header, "NumberOfImagesInMosaic");
  const std::vector<double> normal = CsaNumbers(header, "SliceNormalVector");
  const std::vector<double> step =
    NumbersOf(tags, TextOf(tags, SpacingBetweenSlices).empty() ? SliceThickness : SpacingBetweenSlices);
  Require(!count.empty() && count[0] >= 1 && count[0] <= 1 << 16 && normal.size() >= 3 && !step.empty(),
          "it is a mosaic, and lacks the CSA header that says where its slices lie");

  const std::size_t side = SideOfSquareFor(static_cast<std::size_t>(count[0]));
  Vector            first = whole.position;
  for (const Axis & axis : whole.axes)
  {
    first += axis.Step() * (static_cast<double>(axis.size) * (1 - 1 / static_cast<double>(side)) / 2);
  }
  Mosaic mosaic{ side, side, std::vector<Vector>(static_cast<std::size_t>(count[0])) };
  for (std::size_t tile = 0; tile < mosaic.positions.size(); ++tile)
  {
    mosaic.positions[tile] = first + Vector(normal.data()) * (std::abs(step[0]) * static_cast<double>(tile));
  }
  return mosaic;
}
} // namespace

bool
IsMosaic(const Instance & instance)
{
  return instance.frameCount == 1 && (TextOf(instance.Tags(), ImageType).find("\\MOSAIC") != std::string::npos ||
                                      PositionsInGrid(instance.Tags()).size() > 1);
}

Mosaic
FindMosaic(const Instance & instance, const Frame & whole)
{
  const std::vector<Vector> positions = PositionsInGrid(instance.Tags());
  const std::size_t         across = SideOfSquareFor(positions.size());
  Mosaic mosaic = positions.empty() ? FindSiemensMosaic(instance.Tags(), whole)
                                    : Mosaic{ across, DivideUp(positions.size(), across), positions };
  Require(instance.columns % mosaic.across == 0 && instance.rows % mosaic.down == 0,
          "it is a mosaic, and its size is no whole number of tiles");
  return mosaic;
}

std::vector<Frame>
TilesOf(const Mosaic & mosaic, Frame whole)
{
  whole.axes[0].size /= mosaic.across;
  whole.axes[1].size /= mosaic.down;
  std::vector<Frame> tiles(mosaic.positions.size(), whole);
  for (std::size_t tile = 0; tile < tiles.size(); ++tile)
  {
    tiles[tile].position = mosaic.positions[tile];
  }
  return tiles;
}

Block
Untiled(const Block & picture, const Instance & instance)
{
  if (!instance.mosaic)
  {
    return picture;
  }
  const std::size_t across = instance.mosaic->across;
  const std::size_t down = instance.mosaic->down;
  return Permuted(picture,
                  instance.stored.type,
                  { instance.columns / across * instance.stored.channels, across, instance.rows / down, down },
                  { 0, 2, 1, 3 });
}

AnyImage
Tiled(const std::vector<AnyImage> & tiles, const Mosaic & mosaic)
{
  const Extent size = tiles.front().region.Size();
  const auto   across = static_cast<std::int64_t>(mosaic.across);
  AnyImage     picture{ tiles.front().format,
                        2,
                        { {}, size * Extent{ across, static_cast<std::int64_t>(mosaic.down), 1 } } };
  picture.pixels = AllocateBytes(picture.GetView().Bytes());
  std::int64_t number = 0;
  for (AnyImage tile : tiles)
  {
    const Index corner = size * Index{ number % across, number / across, 0 };
    tile.region = { corner, corner + size };
    CopyOnHost(tile.GetView(), picture.GetView());
    ++number;
  }
  return picture;
}
} // namespace cudafilters::files::dicom
