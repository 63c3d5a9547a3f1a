#include "cuda/runtime/System.h"
#include "test/support/RandomCase.h"

#include <cstring>

namespace cudafilters::test
{
namespace
{
/** Reaches a few pixels along every axis. */
Call
SmallSettings(FilterName filter, const AnyImage & image)
{
  return TypicalCall(filter, { 2, 1, image.dimension == 3 ? 1 : 0 }, image)
    .Offer(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::BASIC);
}

class HugeImage : public testing::TestWithParam<FilterName>
{};

TEST_P(HugeImage, IsTenTimesTheDeviceMemoryLimit)
{
  const AnyImage input = RandomImage({ TypeFor(GetParam(), PixelType::Int16) },
                                     IsEmulated() ? Extent{ 90, 70, 60 } : Extent{ 260, 250, 130 },
                                     Values::Labels);
  const Steps    steps{ SmallSettings(GetParam(), input) };
  ReleaseMemory();
  SetMemoryLimit(input.GetView().Bytes() / 10);
  if (IsGlobal(GetParam()))
  {
    EXPECT_PRED2(Contains, ErrorOf([&] { FilterOnDevice(steps, input); }), "takes the whole image at once");
    SetDefaultDeviceMode(DeviceMode::Auto);
    EXPECT_FALSE(FilterOnDevice(steps, input).report.ranOnGpu);
    return;
  }
  const auto [image, report, measures] = FilterOnDevice(steps, input);
  EXPECT_TRUE(AreEqual(image, FilterWithItk(steps, input)));
  EXPECT_GE(report.tiles, 20U);
  EXPECT_LE(GetMemoryUsage().deviceBytes, GetMemoryLimit());
}

TEST_P(HugeImage, HasAnAxisOf600000)
{
  if (IsEmulated())
  {
    GTEST_SKIP() << "needs a real card";
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    const AnyImage input = RandomImage({ TypeFor(GetParam(), PixelType::UInt8) },
                                       SwapAxes(Extent{ 600'000, 4, axis == 2 ? 4 : 0 }, 0, axis),
                                       Values::Labels);
    EXPECT_TRUE(EqualsItk({ SmallSettings(GetParam(), input) }, input));
  }
}

/** ITK would take too long. But if the slices repeat, so do the result's, and ITK can filter a short stack of them.
 * The period does not divide 2^32, so an offset that wraps gives other pixels. */
TEST_P(HugeImage, HasMoreThanTwoToThe32Voxels)
{
  if (IsEmulated() || UsableMemoryBytes() < std::size_t{ 48 } << 30)
  {
    GTEST_SKIP() << "needs a real card and 48 GiB of memory";
  }
  if (GetParam() == "ConnectedComponent")
  {
    GTEST_SKIP() << "its numbers do not repeat; HugeLabels tests it";
  }
  if (Call(GetParam()).Takes(key::Lines) || Contains(std::string(GetParam()), "Regional"))
  {
    GTEST_SKIP() << "the GPU takes fewer than 2^31 pixels";
  }
  if (!RunsOnGpu(GetParam(), PixelType::UInt8) && (Call(GetParam()).Takes(key::Sigma) || GetParam() == "Vesselness"))
  {
    GTEST_SKIP() << "its terms would not fit the host's memory";
  }
  constexpr std::int64_t side = 256;
  constexpr std::int64_t period = 11;
  constexpr std::int64_t depth = 6000 * period;
  constexpr std::int64_t shortDepth = 30 * period; // Even a recursion forgets the ends within half of this.
  static_assert(side * side * depth > std::int64_t{ 1 } << 32);

  const auto sliceOf = [](const AnyImage & image, std::int64_t z) { return image.GetView().AddressOf({ 0, 0, z }); };
  const auto repeated = [&](std::int64_t slices) {
    const AnyImage unit =
      RandomImage({ TypeFor(GetParam(), PixelType::UInt8) }, { side, side, period }, Values::Labels);
    AnyImage stack = NewImage(unit.format, { side, side, slices });
    for (std::int64_t z = 0; z < slices; z += period)
    {
      std::memcpy(sliceOf(stack, z), unit.pixels.get(), unit.GetView().Bytes());
    }
    return stack;
  };
  const AnyImage shortStack = repeated(shortDepth);
  const AnyImage stack = repeated(depth);
  const auto     on = [&](const AnyImage & image) {
    Call call = SmallSettings(GetParam(), GetParam() == "Resample" ? image : shortStack);
    call.Offer(Key<double>("fixed-average-gradient-magnitude"), 1); // The average depends on the depth.
    return Steps{ (GetParam() == "Mask" ? call.Set(key::Mask, image) : call).Offer(LimitKey, image) };
  };
  const AnyImage expected = FilterWithItk(on(shortStack), shortStack);
  const AnyImage actual = FilterOnDevice(on(stack), stack).image;

  std::int64_t wrongSlices = 0;
  for (std::int64_t z = 0; z < depth; ++z)
  {
    constexpr std::int64_t half = shortDepth / 2;
    const std::int64_t     alike = z < half ? z : z >= depth - half ? z - depth + shortDepth : half + z % period;
    wrongSlices +=
      std::memcmp(sliceOf(actual, z), sliceOf(expected, alike), side * side * actual.format.Bytes()) != 0 ? 1 : 0;
  }
  EXPECT_EQ(wrongSlices, 0);
}

INSTANTIATE_TEST_SUITE_P(, HugeImage, AllFilters(), NameOfTest);

/** Every second slice is one object, and the others have a pixel between them that joins each two. */
TEST(HugeLabels, HaveMoreThanTwoToThe32Voxels)
{
  if (IsEmulated() || UsableMemoryBytes() < std::size_t{ 48 } << 30)
  {
    GTEST_SKIP() << "needs a real card and 48 GiB of memory";
  }
  constexpr Extent       size{ 1000, 1000, 4400 };
  constexpr std::int64_t slice = size.x * size.y;
  const AnyImage         mask = NewImage({ PixelType::UInt8 }, size);
  for (std::int64_t z = 0; z < size.z; ++z)
  {
    std::memset(mask.Data<std::uint8_t>() + z * slice, z % 2 == 0 ? 1 : 0, slice);
    mask.Data<std::uint8_t>()[z * slice + 5] = z % 4 != 3 ? 1 : 0;
  }
  const Pipeline components({ Call("ConnectedComponent") }, mask, Classes::Cuda);
  const AnyImage labels = components.Update();
  EXPECT_EQ(components.Measure().at("ObjectCount").front(), size.z / 4);
  std::int64_t wrong = 0;
  for (std::int64_t z = 0; z < size.z; ++z)
  {
    for (std::int64_t pixel = z * slice; pixel < (z + 1) * slice; ++pixel)
    {
      wrong += labels.Data<std::uint32_t>()[pixel] != mask.Data<std::uint8_t>()[pixel] * (z / 4 + 1) ? 1 : 0;
    }
  }
  EXPECT_EQ(wrong, 0);
}
} // namespace
} // namespace cudafilters::test
