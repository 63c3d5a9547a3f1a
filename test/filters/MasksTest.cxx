// What the random cases of the mask filters do not reach: other image types, errors, and ITK's known roundings.
#include "itkCudaChainImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"
#include "test/support/RandomCase.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using ByteMask = itk::Image<std::uint8_t, 2>;
using SignedLabels = itk::Image<std::int8_t, 2>;

AnyImage
Dots(std::int64_t count)
{
  return ImageOf<std::uint8_t>({ 2 * count, 1 }, [](const Index & at, int) { return at.x % 2; });
}

TEST(Masks, TheDistanceKeepsItksWrongSite)
{
  const AnyImage three = ImageOf<std::uint8_t>({ 373, 373 }, [](const Index & at, int) {
    return at == Index{ 233, 0 } || at == Index{ 234, 1 } || at == Index{ 300, 372 };
  });
  const Call     squared = Call("SignedMaurerDistanceMap").Set(Key<bool>("squared"), true);
  EXPECT_EQ(Filtered<float>(squared, three)[234 * 373], 109045); // The true distance is one less.
}

TEST(Masks, TheDistanceComesInDoubleToo)
{
  AnyImage mask = RandomImage({ PixelType::UInt8 }, { 90, 70 }, Values::Labels);
  mask.spacing = { 0.7, 1.3, 1 };
  ExpectParentsPixels<itk::CudaSignedMaurerDistanceMapImageFilter<ByteMask, itk::Image<double, 2>>>(
    mask, [](auto & filter) { filter.SetBackgroundValue(1); });
}

TEST(Masks, EmptyAndFullOnesGiveItksAnswer)
{
  for (const FilterName filter : FilterNames())
  {
    for (const std::uint8_t value : { 0, 1 })
    {
      const AnyImage mask = Flat({ 37, 5, 4 }, value);
      EXPECT_TRUE(!IsForMasks(filter) || EqualsItk({ TypicalCall(filter, {}, mask) }, mask)) << filter;
    }
  }
}

TEST(Masks, AWindingPathIsFollowedToItsEnd)
{
  const auto     isPath = [](const Index & at) { return at.y % 2 == 0 || at.x == (at.y % 4 == 1 ? 149 : 0); };
  const AnyImage path = ImageOf<std::uint8_t>({ 150, 141 }, [&](const Index & at, int) { return isPath(at) ? 9 : 0; });
  const AnyImage end =
    ImageOf<std::uint8_t>({ 150, 141 }, [](const Index & at, int) { return at == Index{ 149, 140 } ? 9 : 0; });
  EXPECT_TRUE(AreEqual(FilterOnDevice({ Call("ReconstructionByDilation").Set(LimitKey, path) }, end).image, path));
  EXPECT_TRUE(EqualsItk({ Call("ConnectedComponent") }, path));
}

TEST(Masks, NumbersSkipTheBackgroundUntilTheTypeIsFull)
{
  using Components = itk::CudaConnectedComponentImageFilter<ByteMask, SignedLabels>;
  for (const std::int8_t background : { 0, 5, -1 })
  {
    ExpectParentsPixels<Components>(Dots(127), [=](auto & filter) { filter.SetBackgroundValue(background); });
  }
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const auto filter = Components::New();
    filter->SetInput(ToItk<ByteMask>(Dots(128)));
    filter->SetDeviceMode(mode);
    EXPECT_THROW(filter->Update(), itk::ExceptionObject);
  }
}

TEST(Masks, RelabelAnswersThroughItsParentAndInAChain)
{
  using Relabel = itk::CudaRelabelComponentImageFilter<ByteMask, ByteMask>;
  AnyImage labels = RowsOf<std::uint8_t>({ 7, 7, 0, 3, 9, 9, 9 });
  labels.spacing = { 0.5, 3, 1 };
  const auto relabel = Relabel::New();
  const auto chain = itk::CudaChainImageFilter<ByteMask>::New();
  relabel->SetMinimumObjectSize(2);
  chain->AddFilter(relabel);
  chain->SetInput(ToItk<ByteMask>(labels));
  chain->Update();

  const Relabel::Superclass & parent = *relabel;
  EXPECT_EQ(parent.GetOriginalNumberOfObjects(), 3U);
  EXPECT_EQ(parent.GetSizeOfObjectInPixels(1), 3U);
  EXPECT_EQ(parent.GetSizeOfObjectInPhysicalUnits(2), 3.0F);
  EXPECT_EQ(parent.GetSizeOfObjectInPixels(3), 0U);

  // Filling the getters leaves the filter as it was, and up to date.
  EXPECT_EQ(relabel->GetMinimumObjectSize(), 2U);
  EXPECT_EQ(relabel->GetInput(), nullptr);
  const itk::ModifiedTimeType updated = chain->GetOutput()->GetUpdateMTime();
  chain->Update();
  EXPECT_EQ(chain->GetOutput()->GetUpdateMTime(), updated);

  relabel->SetInput(chain->GetInput());
  relabel->SetMinimumObjectSize(3);
  relabel->Update();
  const itk::ModifiedTimeType alone = relabel->GetOutput()->GetUpdateMTime();
  relabel->Update();
  EXPECT_EQ(relabel->GetOutput()->GetUpdateMTime(), alone);
  EXPECT_EQ(parent.GetNumberOfObjects(), 1U);
  EXPECT_EQ(parent.GetSizeOfObjectInPixels(2), 0U);
  EXPECT_EQ(PixelsOf<std::uint8_t>(AsAny(*relabel->GetOutput())), (std::vector<std::uint8_t>{ 0, 0, 0, 0, 1, 1, 1 }));
}

TEST(Masks, RelabelThrowsForMoreLabelsThanItsTypeNumbers)
{
  const auto relabel = itk::CudaRelabelComponentImageFilter<ByteMask, SignedLabels>::New();
  relabel->SetInput(ToItk<ByteMask>(ImageOf<std::uint8_t>({ 129, 1 }, [](const Index & at, int) { return at.x; })));
  EXPECT_PRED2(Contains, ErrorOf([&] { relabel->Update(); }), "there are 128 objects");
}

TEST(Masks, AMarkerBeyondItsMaskThrowsOnEitherDevice)
{
  const AnyImage mask = RowsOf<std::int16_t>({ 1, 5, -3 });
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    SetDefaultDeviceMode(mode);
    const auto errorOf = [&](const Call & call) {
      return ErrorOf([&] { FilterOnDevice({ call }, RowsOf<std::int16_t>({ 1, 4, -2 })); });
    };
    EXPECT_PRED2(Contains, errorOf(Call("ReconstructionByDilation").Set(LimitKey, mask)), "the marker lies above");
    EXPECT_PRED2(Contains, errorOf(Call("ReconstructionByErosion").Set(LimitKey, mask)), "the marker lies below");
    EXPECT_PRED2(Contains, errorOf(Call("HMaxima").Set(key::Height, -1)), "the marker lies above");
  }
}

/** ITK shifts in double, which may round a 64-bit pixel past itself. */
template <typename T>
void
ExpectItksPixelsOrErrorForShifted(T pixel)
{
  const AnyImage image = RowsOf<T>({ 7, pixel, 9, pixel, pixel });
  for (const FilterName filter : { "HMaxima", "HMinima" })
  {
    for (const int height : { 0, 2, 5000 })
    {
      const Call call = Call(filter).Set(key::Height, height);
      SCOPED_TRACE(testing::Message() << filter << " of " << pixel << " by " << height);
      if (Contains(ErrorOf([&] { FilterWithItk({ call }, image); }), "Marker pixels must be"))
      {
        EXPECT_PRED2(Contains, ErrorOf([&] { FilterOnDevice({ call }, image); }), "the marker lies");
      }
      else
      {
        EXPECT_TRUE(EqualsItk({ call }, image));
      }
    }
  }
}

TEST(Masks, HeightsRoundAsItksOnPixelsThatDoubleCannotHold)
{
  if (!IsBuilt(PixelType::Int64) || !IsBuilt(PixelType::UInt64))
  {
    GTEST_SKIP() << "the build lacks 64-bit integers";
  }
  for (const std::uint64_t base : { std::uint64_t{ 1 } << 60, std::uint64_t{ 1 } << 63, std::uint64_t{ 0 } })
  {
    for (const int offset : { -3000, -100, -1, 0, 1, 100 })
    {
      ExpectItksPixelsOrErrorForShifted(base + offset);
      ExpectItksPixelsOrErrorForShifted(static_cast<std::int64_t>(base + offset));
    }
  }
}
} // namespace
} // namespace cudafilters::test
