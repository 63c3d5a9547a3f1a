// What the random cases of the watershed and the reconstructions do not reach: their bounds, their errors, other types.
#include "cuda/core/Tuning.h"
#include "itkCudaMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkCudaMorphologicalWatershedImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"
#include "itkCudaValuedRegionalMaximaImageFilter.h"
#include "test/support/RandomReliefs.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using FloatRelief = itk::Image<float, 2>;
using ByteBasins = itk::Image<std::uint8_t, 2>;

constexpr float Infinite = std::numeric_limits<float>::infinity();

AnyImage
Corridor(std::int64_t side, float floor, float wall)
{
  return ImageOf<float>({ side, side }, [=](const Index & at, int) {
    return at.y % 2 == 0 || at.x == (at.y % 4 == 1 ? side - 1 : 0) ? floor : wall;
  });
}

template <typename T>
AnyImage
InTheCorner(std::int64_t side)
{
  return ImageOf<T>({ side, side }, [](const Index & at, int) { return at == Index{}; });
}

Call
FromMarkers(const AnyImage & markers)
{
  return Call("MorphologicalWatershedFromMarkers").Set(MarkersKey, markers);
}

void
ExpectItkToFinish(const Call & call, const AnyImage & input, const std::string & reason)
{
  SetDefaultDeviceMode(DeviceMode::Auto);
  GetDeviceInfo();
  const auto [result, report, measures] = FilterOnDevice({ call }, input);
  EXPECT_FALSE(report.ranOnGpu);
  EXPECT_PRED2(Contains, report.detail, reason);
  EXPECT_TRUE(AreEqual(result, FilterWithItk({ call }, input)));
  SetDefaultDeviceMode(DeviceMode::Gpu);
}

TEST(Flood, ItkFinishesACorridorUnlessTheModeForbidsIt)
{
  constexpr std::int64_t side = 101;
  const Call             watershed = FromMarkers(InTheCorner<std::uint32_t>(side));
  ExpectItkToFinish(watershed, Corridor(side, 0, 1), "too many rounds");
  EXPECT_TRUE(EqualsItk({ watershed }, Corridor(side, 0, 1), "watershed in rounds"));

  const Call reconstruction = Call("ReconstructionByDilation").Set(LimitKey, Corridor(side, 1, 0));
  ExpectItkToFinish(reconstruction, InTheCorner<float>(side), "too many rounds");
  EXPECT_TRUE(EqualsItk({ reconstruction }, InTheCorner<float>(side), "queue in rounds"));
}

TEST(Flood, ARampWithAMarkerInEveryRowKeepsItsOrder)
{
  const AnyImage ramp = ImageOf<std::int16_t>({ 90, 70 }, [](const Index & at, int) { return at.x; });
  const AnyImage rows =
    ImageOf<std::uint32_t>({ 90, 70 }, [](const Index & at, int) { return at.x == 0 ? at.y + 1 : 0; });
  for (const bool hasLines : { false, true })
  {
    EXPECT_TRUE(EqualsItk({ FromMarkers(rows).Set(key::FullyConnected, true).Set(key::Lines, hasLines) }, ramp));
  }
}

TEST(Flood, AnAbortIsHeardWhileTheFrontAdvances)
{
  constexpr std::int64_t side = 4001; // Nobody would wait for its end.
  const auto             filter = itk::CudaMorphologicalWatershedFromMarkersImageFilter<FloatRelief, ByteBasins>::New();
  filter->SetInput(ToItk<FloatRelief>(Corridor(IsEmulated() ? 301 : side, 0, 1)));
  filter->SetMarkerImage(ToItk<ByteBasins>(InTheCorner<std::uint8_t>(IsEmulated() ? 301 : side)));
  GlobalTuning().sliceSeconds = 1e-4;
  int reportsAtRest = 0;
  filter->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    reportsAtRest += filter->GetProgress() == 0 ? 1 : 0;
    filter->SetAbortGenerateData(reportsAtRest >= 20);
  });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  EXPECT_EQ(reportsAtRest, 20);
}

TEST(Flood, ItkTakesImagesWithNaN)
{
  const AnyImage image = RowsOf<float>({ 3, 1, std::nanf(""), 5, 2, 4 }, 3);
  for (const FilterName filter : { "HMaxima", "GrayscaleFillhole", "MorphologicalWatershed" })
  {
    ExpectItkToFinish(filter, image, "NaN");
    EXPECT_PRED2(Contains, ErrorOf([&] { FilterOnDevice({ filter }, image); }), "NaN");
  }
}

TEST(Flood, ExtremaTakeNaNAndAnyValues)
{
  for (int seed = 0; seed < 20; ++seed)
  {
    AnyImage image = RandomRelief(PixelType::Float32, { 41, 13 }, true, Random(seed));
    for (int pixel = seed; pixel < 41 * 13; pixel += 1 + seed)
    {
      image.Data<float>()[pixel] = std::nanf("");
    }
    ExpectParentsPixels<itk::CudaRegionalMinimaImageFilter<FloatRelief, FloatRelief>>(image, [](auto &) {});
    ExpectParentsPixels<itk::CudaValuedRegionalMaximaImageFilter<FloatRelief, FloatRelief>>(
      image, [=](auto & filter) { filter.SetMarkerValue(static_cast<float>(seed % 3)); });
  }
}

TEST(Flood, ARealReconstructionStopsShortWhereItkDoes)
{
  // Only the queue can take a value around both bends. The pixel that is one ulp below its mask then passes none on.
  const float almost = std::nextafter(1.0F, 0.0F);
  AnyImage    marker = InTheCorner<float>(5);
  for (const int pixel : { 12, 11, 10 })
  {
    marker.Data<float>()[pixel] = almost;
  }
  AnyImage mask = Corridor(5, 1, 0);
  EXPECT_EQ(Filtered<float>(Call("ReconstructionByDilation").Set(LimitKey, mask), marker)[24], almost);
  EXPECT_TRUE(EqualsItk({ Call("ReconstructionByDilation").Set(LimitKey, mask) }, marker));
}

TEST(Flood, HeightsMeetInfinitiesAsItks)
{
  EXPECT_TRUE(EqualsItk({ Call("HMaxima") }, RowsOf<float>({ 1, Infinite, 7, Infinite, Infinite }, 3)));
  EXPECT_TRUE(EqualsItk({ Call("HMinima") }, RowsOf<float>({ 1, -Infinite, 7 }, 3)));
  EXPECT_PRED2(Contains,
               ErrorOf([] { FilterOnDevice({ Call("HMaxima") }, RowsOf<float>({ 1, -Infinite })); }),
               "the marker lies above");
}

TEST(Flood, TooManyBasinsAndMarkersOfAnotherSizeThrowOnEitherDevice)
{
  const auto comb = [](std::int64_t teeth) {
    return ImageOf<float>({ 2 * teeth, 2 }, [](const Index & at, int) { return at.x % 2; });
  };
  using Watershed = itk::CudaMorphologicalWatershedImageFilter<FloatRelief, ByteBasins>;
  ExpectParentsPixels<Watershed>(comb(255), [](auto &) {});
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    SetDefaultDeviceMode(mode);
    const auto filter = Watershed::New();
    filter->SetInput(ToItk<FloatRelief>(comb(256)));
    EXPECT_PRED2(Contains, ErrorOf([&] { filter->Update(); }), "objects");
    EXPECT_PRED2(
      Contains, ErrorOf([&] { FilterOnDevice({ FromMarkers(InTheCorner<std::uint32_t>(9)) }, comb(2)); }), "same size");
  }
}

TEST(Flood, OpeningAThinImageByReconstructionIsRightOnEitherDevice)
{
  const AnyImage image = RowsOf<std::uint8_t>({ 0, 9, 0, 5, 7, 5, 5, 0 });
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    SetDefaultDeviceMode(mode);
    EXPECT_EQ(Filtered<std::uint8_t>(WithRadius("OpeningByReconstruction", { 1, 1 }), image),
              (std::vector<std::uint8_t>{ 0, 0, 0, 5, 5, 5, 5, 0 }));
  }
}
} // namespace
} // namespace cudafilters::test
