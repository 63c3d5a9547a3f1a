// Planning is plain C++, so none of this needs a device.
#include "cuda/core/Errors.h"
#include "cuda/linear/Linear.h"
#include "cuda/plan/Schedule.h"
#include "cuda/plan/Wavefront.h"

#include <gtest/gtest.h>

namespace cudafilters::internal
{
namespace
{
constexpr Region Whole{ {}, { 64, 64, 64 } };

/** The outputs of the launches so far, each with its step's name. */
using Launches = std::vector<std::pair<std::string, Region>>;

Plan
Finished(Step step, const std::string & name = "step", Launches * launches = nullptr)
{
  step.prepare = [=](const DeviceLimits &) {
    return Launcher{ name, 1, { 1, 1, 1 }, [=](const Operands & operands) {
                      launches->emplace_back(name, operands.output.region);
                    } };
  };
  return ToPlan(std::move(step));
}

Plan
Bytes()
{
  return Source({ PixelType::UInt8 }, Whole, { 1, 1, 1 });
}

Plan
Blur(const Plan & input, std::int64_t reach = 1)
{
  return Finished(StepAfter(input, { reach, reach, reach }));
}

Plan
Join(const Plan & a, const Plan & b)
{
  Step step = StepAfter(a);
  step.inputs.push_back(b);
  return Finished(step);
}

Step
Global(const Plan & input)
{
  Step step = StepAfter(input);
  step.scope = Scope::Global;
  return step;
}

TiledStage
FirstStage(const Graph & graph, std::size_t budget)
{
  const Target target{ {}, {}, [](const Plan & input) { return Blur(input, 0); } };
  return ChooseStage(graph, graph.NeededRegions(graph.WholeResults()), graph.SourceCount(), target, budget);
}

constexpr std::size_t ImageBytes = Volume(Whole.Size());
constexpr Region      Middle{ { 30, 30, 30 }, { 32, 32, 32 } };

TEST(Graph, RunsASharedStepOnceAndBeforeItsReaders)
{
  const Plan  source = Bytes();
  const Plan  shared = Blur(source);
  const Graph graph({ source }, { Join(Blur(shared), shared) });
  ASSERT_EQ(graph.Size(), 4U);
  EXPECT_EQ(graph[1].step, shared);
  EXPECT_EQ(graph[1].lastReader, 3U);
  EXPECT_EQ(graph[3].inputs, (std::vector<std::size_t>{ 2, 1 }));
}

TEST(Graph, RefusesAResultThatNeedsAnotherSource)
{
  EXPECT_THROW(Graph({ Bytes() }, { Blur(Bytes()) }), std::logic_error);
}

TEST(Graph, AsksEachSourceForWhatItsLongestBranchReads)
{
  const Plan    image = Bytes();
  const Plan    mask = Bytes();
  const Regions needed =
    Graph({ image, mask }, { Join(Join(Blur(Blur(image, 2), 3), image), mask) }).NeededRegions({ Middle });
  EXPECT_EQ(needed[0], Middle.Padded({ 5, 5, 5 }));
  EXPECT_EQ(needed[1], Middle);
}

TEST(Graph, AGlobalStepAndAScalarNeedAllOfTheirInput)
{
  const Plan source = Bytes();
  for (const Step & step : { Global(source), ScalarStep({ source }, { PixelType::Int64 }) })
  {
    EXPECT_EQ(Graph({ source }, { Join(source, Finished(step)) }).NeededRegions({ Middle }).front(), Whole);
  }
}

TEST(Graph, AStepOnAnotherGridReadsThePixelsAroundItsOwn)
{
  const Plan source = Bytes();
  Step       halved = StepAfter(source);
  halved.domain.end = { 32, 32, 32 };
  halved.toInputs = GridMap{ { 0.5, 0.5, 0.5 }, { { 2, 0, 0 }, { 0, 2, 0 }, { 0, 0, 2 } } };
  EXPECT_EQ(Graph({ source }, { Finished(halved) }).NeededRegions({ { { 3, 3, 3 }, { 5, 5, 5 } } }).front(),
            (Region{ { 6, 6, 6 }, { 10, 10, 10 } }));
}

TEST(Stage, AThousandIterationsShareAFewBuffers)
{
  const Plan source = Bytes();
  Plan       plan = source;
  for (int iteration = 0; iteration < 1000; ++iteration)
  {
    plan = Blur(plan);
  }
  const TiledStage tiled = FirstStage(Graph({ source }, { plan }), 4 * ImageBytes);
  EXPECT_EQ(tiled.end, 1001U);
  EXPECT_EQ(Volume(tiled.tiles.counts), 1);
}

TEST(Stage, TilesUpToAGlobalStepAndRefusesOneThatDoesNotFit)
{
  const Plan       source = Bytes();
  const TiledStage tiled = FirstStage(Graph({ source }, { Finished(Global(Blur(source))) }), ImageBytes / 2);
  EXPECT_EQ(tiled.end, 2U);
  EXPECT_GT(Volume(tiled.tiles.counts), 3);
  EXPECT_LE(tiled.layout.bytes, ImageBytes / 2);
  EXPECT_THROW(FirstStage(Graph({ source }, { Finished(Global(source)) }), ImageBytes), OutOfDeviceMemory);
}

TEST(Wavefront, LocalStepsFollowTheUploadAndAGlobalOneWaitsForItsEnd)
{
  Launches         launches;
  const Plan       source = Bytes();
  const Plan       local = Finished(StepAfter(source, { 1, 1, 1 }), "local", &launches);
  const TiledStage tiled =
    FirstStage(Graph({ source }, { Finished(Global(local), "global", &launches) }), 4 * ImageBytes);
  std::vector<std::byte> memory(tiled.layout.bytes);
  Tuning                 tuning;
  tuning.bandBytes = ImageBytes / 4;
  Wavefront wavefront(tiled.stage, tiled.layout, { Whole }, memory.data(), tuning);

  wavefront.Receive(0, ImageBytes / 2);
  while (wavefront.Advance(nullptr) > 0)
  {
  }
  EXPECT_EQ(launches, (Launches{ { "local", { {}, { 64, 64, 31 } } } }));
  wavefront.Receive(0, ImageBytes);
  while (wavefront.Advance(nullptr) > 0)
  {
  }
  EXPECT_EQ(launches.back(), std::pair(std::string("global"), Whole));
  EXPECT_TRUE(wavefront.IsComplete());
}

TEST(AlgorithmList, KeepsANameThatIsPartOfAnother)
{
  AlgorithmList list;
  for (const char * name : { "bit-packed run tables", "run tables", "bit-packed run tables" })
  {
    list.Add(name);
  }
  EXPECT_EQ(list.ToText(), "bit-packed run tables, run tables");
}

TEST(Estimate, ASmallDesktopCardSumsInDoubleMoreSlowlyThanManyCores)
{
  const Region whole{ {}, { 512, 512, 256 } };
  const Plan   source = Source({ PixelType::Float32 }, whole, { 1, 1, 1 });
  const Graph  graph({ source }, { RecursiveFilter(source, 2, {}, {}, PixelType::Float32) });
  const double onDesktop = graph.EstimateDoubleSeconds({ whole }, { 0, 14, true });
  EXPECT_GT(onDesktop, graph.EstimateCpuSeconds({ whole }, 64));
  EXPECT_LT(onDesktop, graph.EstimateCpuSeconds({ whole }, 8));
  EXPECT_LT(graph.EstimateDoubleSeconds({ whole }, { 0, 108, false }), graph.EstimateCpuSeconds({ whole }, 128));
}
} // namespace
} // namespace cudafilters::internal
