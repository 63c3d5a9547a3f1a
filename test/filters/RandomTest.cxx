// Seeded comparisons with ITK. CUDAFILTERS_TEST_SEED and CUDAFILTERS_TEST_CASES choose the cases.
#include "cuda/core/Tuning.h"
#include "test/support/RandomCase.h"

namespace cudafilters::test
{
namespace
{
void
ForEachSeed(std::ptrdiff_t salt, const std::function<void(Random &)> & check)
{
  const int first = NumberFromEnvironment("CUDAFILTERS_TEST_SEED", 0);
  const int end = first + NumberFromEnvironment("CUDAFILTERS_TEST_CASES", 50);
  for (int seed = first; seed < end && !testing::Test::HasFailure(); ++seed)
  {
    SCOPED_TRACE("CUDAFILTERS_TEST_SEED=" + std::to_string(seed));
    Random random(std::int64_t{ seed } * 100 + salt);
    EXPECT_NO_THROW(check(random));
  }
}

Region
ChoosePart(const Region & whole, Random & random)
{
  Region part = whole;
  for (int axis = 0; axis < 3; ++axis)
  {
    part.begin[axis] += random.Between(0, static_cast<int>(whole.Size()[axis] - 1) / 2);
    part.end[axis] -= random.Between(0, static_cast<int>(whole.Size()[axis] - 1) / 2);
  }
  return part;
}

/** Updates with random sizes of chunk, band, launch and tile. A limit that no tile fits is raised. */
AnyImage
UpdateInPieces(const Pipeline & pipeline, const Region & region, std::size_t imageBytes, Random & random)
{
  GlobalTuning() = {};
  if (random.OneIn(2))
  {
    GlobalTuning().chunkBytes = 1 + imageBytes / random.Between(1, 40);
    GlobalTuning().bandBytes = 1 + imageBytes / random.Between(1, 20);
  }
  if (random.OneIn(3))
  {
    GlobalTuning().launchInstructions = random.Among({ 1.0, 1e4, 1e6 });
  }
  if (random.OneIn(3))
  {
    GlobalTuning().narrowIndexLimit = 0;
    GlobalTuning().floodTilePixels = random.Among({ 32, 512 });
    GlobalTuning().sliceSeconds = random.Among({ 1e-9, 1e-5 });
  }
  SetPinnedMemoryLimit(random.OneIn(4) ? 0 : std::size_t{ 1 } << 30);
  for (std::size_t limit = random.OneIn(2) ? 0 : 2000 + imageBytes / 2;; limit *= 4)
  {
    SetMemoryLimit(limit);
    try
    {
      return pipeline.Update(region);
    }
    catch (const itk::ExceptionObject & error)
    {
      if (limit == 0 || !Contains(error.what(), "bytes of device memory available"))
      {
        throw;
      }
    }
  }
}

/** A median of radius 0 goes first, so that the filter gets no more input than it asks for. Returns its measures. */
Measures
CheckPart(Steps steps, const AnyImage & input, const AnyImage & expected, DeviceMode mode, Random & random)
{
  Region region = random.OneIn(2) ? expected.region : ChoosePart(expected.region, random);
  if (mode == DeviceMode::Cpu && IsFloatingPoint(input.format.type))
  {
    region = region.Padded({ 2, 2, 2 })
               .CroppedTo(expected.region); // Thin parts take an algorithm that makes infinities finite.
  }
  const bool chained = steps.size() > 1 || input.format.channels > 1;
  if (!chained && random.OneIn(2))
  {
    steps.insert(steps.begin(), WithRadius("Median", {}));
  }
  const Pipeline pipeline(steps, input, chained ? Classes::Chain : Classes::Cuda);
  pipeline.SetDeviceMode(mode);
  const AnyImage    actual = UpdateInPieces(pipeline, region, input.GetView().Bytes(), random);
  const RunReport & report = pipeline.LastCuda().GetLastRun();
  EXPECT_EQ(report.ranOnGpu, mode == DeviceMode::Gpu);
  EXPECT_TRUE(AreEqual(Cropped(actual, region), Cropped(expected, region), chained ? Zeros::MayTie : Zeros::Differ))
    << report << " in " << report.tiles << " tiles";
  return pipeline.Measure();
}

class RandomFilter : public testing::TestWithParam<FilterName>
{};

TEST_P(RandomFilter, EqualsItk)
{
  ForEachSeed(
    std::find(FilterNames().begin(), FilterNames().end(), GetParam()) - FilterNames().begin(), [](Random & random) {
      const RandomCase randomCase(GetParam(), random);
      SCOPED_TRACE(randomCase);
      const Pipeline reference({ randomCase.reference }, randomCase.input, Classes::Itk);
      const AnyImage expected = reference.Update();
      EXPECT_TRUE(AreEqual(CheckPart({ randomCase.call }, randomCase.input, expected, DeviceMode::Gpu, random),
                           reference.Measure()));
      if (random.OneIn(3))
      {
        SetMemoryLimit(0);
        const Outcome ofEntry = FilterWithEntry(randomCase.call, randomCase.input);
        EXPECT_TRUE(AreEqual(ofEntry.image, expected));
        EXPECT_TRUE(AreEqual(ofEntry.measures, reference.Measure()));
      }
      if (random.OneIn(3))
      {
        EXPECT_TRUE(AreEqual(CheckPart({ randomCase.call }, randomCase.input, expected, DeviceMode::Cpu, random),
                             reference.Measure()));
      }
    });
}

INSTANTIATE_TEST_SUITE_P(, RandomFilter, AllFilters(), NameOfTest);

TEST(RandomElement, GetsTheAlgorithmThatItkChooses)
{
  ForEachSeed(98, [](Random & random) {
    const PixelType type = random.Among({ PixelType::UInt8, PixelType::Int16, PixelType::Float32 });
    const AnyImage  image = RandomImage({ type }, { 9, 9, random.Among({ 0, 9 }) });
    for (const FilterName name : { "GrayscaleDilate",
                                   "GrayscaleErode",
                                   "GrayscaleMorphologicalOpening",
                                   "GrayscaleMorphologicalClosing",
                                   "MorphologicalGradient" })
    {
      const Call         call = RandomCase(name, image, random).call.SetArgument(key::Algorithm, {});
      std::ostringstream printed;
      std::ostringstream expected;
      Pipeline({ call }, image, Classes::Itk).Last().Print(printed);
      expected << "Algorithm: " << AlgorithmOf(call, type, image.dimension);
      EXPECT_PRED2(Contains, printed.str(), expected.str());
    }
  });
}

TEST(RandomChain, EqualsItsFiltersOneAfterAnother)
{
  ForEachSeed(99, [](Random & random) {
    const std::vector<PixelType> types = BuiltPixelTypes();
    const Format                 format{ types[random.Bits() % types.size()], random.Between(1, 4) };
    const Extent   size{ random.Between(4, 50), random.Between(4, 30), random.OneIn(2) ? 0 : random.Between(4, 9) };
    const AnyImage input = RandomImage(format, size, Values::Labels, Random(random.Bits()));

    Steps            steps;
    AnyImage         expected = input;
    testing::Message trace;
    for (int count = random.Between(2, 4); count > 0;)
    {
      // BoxMean's rounding and Noise's NaNs would leave ITK without a single answer.
      const auto filter = FilterNames()[random.Bits() % FilterNames().size()];
      if (!RunsOnGpu(filter, format.type) || (format.channels > 1 && Call(filter).Takes(LimitKey)) ||
          (Call(filter).Takes(key::Height) && (IsFloatingPoint(format.type) || SizeOf(format.type) == 8) &&
           !steps.empty()) ||
          (filter == "RelabelComponent" && format.type == PixelType::Int8))
      {
        continue;
      }
      RandomCase step(filter, expected, random);
      if (step.call.GetFilter().DescribeOutput(step.call, { expected }).format.type != format.type ||
          filter == "BoxMean" || (filter == "Noise" && IsFloatingPoint(format.type)))
      {
        continue;
      }
      if (count > 1 && filter == "Resample") // The next filter may need four pixels along each axis.
      {
        Reference like = step.call[key::Like];
        like.grid.region.end = like.grid.region.begin + expected.region.Size();
        step.call.Set(key::Like, like);
        step.reference.Set(key::Like, like);
      }
      if (count > 1)
      {
        step.call.Offer(key::Valid, false);
        step.reference.Offer(key::Valid, false);
      }
      SCOPED_TRACE(step);
      steps.push_back(step.call);
      expected = FilterWithItk({ step.reference }, expected);
      trace << '\n' << step;
      --count;
    }
    SCOPED_TRACE(trace);
    CheckPart(steps, input, expected, random.OneIn(4) ? DeviceMode::Cpu : DeviceMode::Gpu, random);
  });
}
} // namespace
} // namespace cudafilters::test
