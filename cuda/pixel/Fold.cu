#include "cuda/pixel/Fold.h"

#include "cuda/device/Items.cuh"
#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
/** About what the kernels' tiles span. */
constexpr std::int64_t UsualTileWidth = 128;
constexpr std::int64_t UsualTileHeight = 16;

constexpr std::int64_t FoldedWidth = 8 * UsualTileWidth;
constexpr std::int64_t FoldedHeight = 8 * UsualTileHeight;

int
LengthAxisOf(const Extent & size)
{
  return size.z >= size.y ? 2 : 1;
}

/** Where the pieces of a launch's output lie in the folded image. */
struct Folding
{
  int axis;

  /** The number of pieces along x and y of the folded image, and the distance between them. */
  Int3 pieces;
  Int3 pitch;

  /** 2^31 divided by the pitch, to divide by multiplying. It is zero along an axis with one piece. */
  Triple<unsigned int> inverse;

  /** The size of one piece, and of its halo. */
  Int3 size;
  Int3 radius;

  /** Neighbouring pieces share their border along the axes where `sharesBorder` is 1. */
  Folding(int            lengthAxis,
          const Extent & counts,
          const Extent & output,
          const Extent & reach,
          const Extent & sharesBorder)
    : axis(lengthAxis)
    , pieces(Convert<int>(counts))
    , size(Convert<int>(output))
    , radius(Convert<int>(reach))
  {
    size[axis] = DivideUp(size[axis], Volume(pieces));
    pitch = size + radius + radius - radius * Convert<int>(sharesBorder);
    for (int along = 0; along < 2; ++along)
    {
      inverse[along] = pieces[along] > 1 ? DivideUp<unsigned int>(1U << 31, pitch[along]) : 0;
    }
  }

  /** The output region of the folded image. Its width is a multiple of QuadSize. */
  Region
  Output() const
  {
    const Int3 end = (pieces - Int3{ 1, 1, 1 }) * pitch + size;
    return { {}, { RoundUp(end.x, QuadSize), end.y, end.z } };
  }

  Region
  Input() const
  {
    return Output().Padded({ RoundUp(radius.x, QuadSize), radius.y, radius.z });
  }

  __device__ Int3
  Unfold(const Int3 & folded) const
  {
    const auto pieceAlong = [&](int along) {
      return std::min<int>(__umulhi(2 * std::max(folded[along] + radius[along], 0), inverse[along]), pieces[along] - 1);
    };
    const Int3 piece{ pieceAlong(0), pieceAlong(1) };
    return folded - piece * pitch + Along(axis) * size * Int3{ 0, piece.x, piece.x + pieces.x * piece.y };
  }

  __device__ Int3
  Fold(const Int3 & at) const
  {
    const int number = at[axis] / size[axis];
    return at - Along(axis) * size * Int3{ 0, number, number } + pitch * Int3{ number % pieces.x, number / pieces.x };
  }
};

template <typename TBits>
struct ReadUnfolded
{
  Pixels  input;
  Folding folding;
  Int3    corner;
  bool    clamps;
  TBits   constant;

  __device__ TBits
  operator()(const Int3 & folded) const
  {
    const Int3  at = folding.Unfold(corner + folded);
    const TBits nearest = input.At<TBits>(input.Clamp(at));
    return clamps || input.Has(at) ? nearest : constant;
  }
};

template <typename TBits>
struct ReadFolded
{
  Pixels  folded;
  Folding folding;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    return folded.At<TBits>(folding.Fold(at));
  }
};

/** Takes the folded input and the folded output from the scratch memory. */
std::pair<View, View>
CarveFolded(Scratch & scratch, const Folding & folding, PixelType input, PixelType output)
{
  const auto carve = [&](PixelType type, const Region & region) {
    return View::Planar(
      scratch.Take<std::byte>(Volume(region.Size()) * static_cast<std::int64_t>(SizeOf(type))), { type }, region);
  };
  return { carve(input, folding.Input()), carve(output, folding.Output()) };
}

void
EnqueueFolded(const Operands &                              operands,
              const Folding &                               folding,
              const Border &                                border,
              const std::function<void(const Operands &)> & enqueue)
{
  Scratch  scratch(operands.scratch);
  Operands folded = operands;
  std::tie(folded.input, folded.output) =
    CarveFolded(scratch, folding, operands.input.format.type, operands.output.format.type);
  VisitPixelBits(operands.input.format.type, [&](auto zero) {
    using Bits = decltype(zero);
    const ReadUnfolded<Bits> read{ Pixels(operands.input, operands.output),
                                   folding,
                                   Convert<int>(folded.input.region.begin),
                                   border.kind == Border::Kind::Clamp,
                                   border.constant.As<Bits>() };
    LaunchPerPixel(AsBits(folded.input), operands.stream, read);
  });
  enqueue(folded);
  VisitPixelBits(operands.output.format.type, [&](auto zero) {
    LaunchPerPixel<4>(
      AsBits(operands.output), operands.stream, ReadFolded<decltype(zero)>{ Pixels(folded.output), folding });
  });
}
} // namespace

double
TileFill(const Extent & imageSize)
{
  constexpr std::int64_t shortest = 1024;
  const int              axis = LengthAxisOf(imageSize);
  const Extent           tile{ UsualTileWidth, axis == 2 ? UsualTileHeight : 1, 1 };
  return imageSize[axis] < shortest
           ? 1
           : static_cast<double>(Volume(Min(imageSize, tile))) / static_cast<double>(Volume(tile));
}

Launcher
Folded(Launcher       launcher,
       const Extent & imageSize,
       const Extent & radius,
       const Border & border,
       PixelType      input,
       PixelType      output)
{
  // Pieces should be long beside their halos.
  const int          axis = LengthAxisOf(imageSize);
  const std::int64_t mostPieces = std::max<std::int64_t>(imageSize[axis] / (8 * radius[axis] + 8), 1);
  const Extent       padded = imageSize + radius + radius;
  Extent             pieces{ std::clamp<std::int64_t>(FoldedWidth / padded.x, 1, mostPieces), 1, 1 };
  pieces.y = axis == 2 ? std::clamp<std::int64_t>(FoldedHeight / padded.y, 1, mostPieces / pieces.x) : 1;

  constexpr double copies = 2; // The cost of folding and unfolding, relative to the cheapest kernels.
  const double     growth = static_cast<double>(Volume(Folding(axis, pieces, imageSize, radius, {}).Input().Size())) /
                            static_cast<double>(Volume(imageSize));
  if (launcher.scratchBytes || (growth + copies) * TileFill(imageSize) >= 1)
  {
    return launcher;
  }

  launcher.algorithm += " on folded pieces";
  launcher.cost = growth * (launcher.cost + 2 * PerPixelCost);
  launcher.granule = { 1, 1, 1 };
  launcher.granule[axis] = Volume(pieces) * (2 * radius[axis] + 1);
  launcher.block = padded;
  launcher.block[axis] = launcher.granule[axis];
  launcher.scratchBytes = [=](const Extent & size) {
    Scratch scratch;
    CarveFolded(scratch, { axis, pieces, size, radius, {} }, input, output);
    return scratch.Bytes();
  };
  launcher.enqueue = [=, enqueue = std::move(launcher.enqueue)](const Operands & operands) {
    const Region & from = operands.input.region;
    const Region & to = operands.output.region;
    const auto     endsWithin = [&](int along) {
      return border.kind == Border::Kind::Constant && from.begin[along] >= to.begin[along] &&
             from.end[along] <= to.end[along];
    };
    EnqueueFolded(operands, { axis, pieces, to.Size(), radius, { endsWithin(0), endsWithin(1), 0 } }, border, enqueue);
  };
  return launcher;
}
} // namespace cudafilters::internal
