#include "itkCudaBilateralImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCurvatureNDAnisotropicDiffusionFunction.h"
#include "itkOutputWindow.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using BytePlane = itk::Image<std::uint8_t, 2>;
using DoublePlane = itk::Image<double, 2>;
using PlaneDiffusion = itk::CudaGradientAnisotropicDiffusionImageFilter<BytePlane, DoublePlane>;

TEST(Diffusion, KeepsItsAverageInTilesAndInParts)
{
  const AnyImage input = RandomImage({ PixelType::Float64 }, { 40, 30, 50 });
  for (const FilterName filter : { "GradientAnisotropicDiffusion", "CurvatureAnisotropicDiffusion" })
  {
    const Steps    steps{ Call(filter).Set(Key<int>("iterations"), 3).Set(Key<double>("time-step"), 0.0625) };
    const AnyImage whole = FilterWithItk(steps, input);
    SetMemoryLimit(input.GetView().Bytes() / 4);
    for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
    {
      const Pipeline pipeline(steps, input, Classes::Cuda);
      const Region   part{ { 3, 4, 5 }, { 20, 21, 22 } };
      pipeline.SetDeviceMode(mode);
      EXPECT_TRUE(AreEqual(Cropped(pipeline.Update(part), part), Cropped(whole, part))) << mode;
      EXPECT_EQ(pipeline.LastCuda().GetLastRun().tiles > 12, mode == DeviceMode::Gpu);
    }
  }
}

TEST(Diffusion, HaltsWhereItkDoes)
{
  ExpectParentsPixels<PlaneDiffusion>(RandomImageFor<BytePlane>(), [](auto & filter) {
    filter.SetNumberOfIterations(std::numeric_limits<itk::IdentifierType>::max());
    filter.SetMaximumRMSError(0.1);
  });
}

TEST(Diffusion, TakesThousandsOfIterations)
{
  ExpectParentsPixels<itk::CudaCurvatureFlowImageFilter<BytePlane, DoublePlane>>(
    RandomImage({ PixelType::UInt8 }, { 9, 4 }), [](auto & filter) {
      filter.SetNumberOfIterations(MostIterations);
      filter.SetNumberOfWorkUnits(1);
    });
}

TEST(Diffusion, LeavesToItkWhatMayWatchOrChangeAnIteration)
{
  const AnyImage input = RandomImageFor<BytePlane>();
  int            events = 0;
  ExpectParentsPixels<PlaneDiffusion>(
    input,
    [&](auto & filter) { filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) { ++events; }); },
    "observer");
  EXPECT_EQ(events, 2);
  ExpectParentsPixels<PlaneDiffusion>(
    input, [](auto & filter) { filter.ManualReinitializationOn(); }, "reinitialization");
  ExpectParentsPixels<PlaneDiffusion>(
    input,
    [](auto & filter) {
      filter.SetDifferenceFunction(itk::CurvatureNDAnisotropicDiffusionFunction<DoublePlane>::New());
    },
    "difference function");
}

class KeptWarnings : public itk::OutputWindow
{
public:
  using Self = KeptWarnings;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  void
  DisplayText(const char * more) override
  {
    text += more;
  }

  std::string text;
};

TEST(Diffusion, WarnsOfAnUnstableStep)
{
  const itk::OutputWindow::Pointer usual = itk::OutputWindow::GetInstance();
  const OnExit                     restore([&] { itk::OutputWindow::SetInstance(usual); });
  for (const Classes classes : { Classes::Cuda, Classes::Chain })
  {
    for (const double step : { 0.125, 0.126 })
    {
      const auto warnings = KeptWarnings::New();
      itk::OutputWindow::SetInstance(warnings);
      Pipeline({ Call("GradientAnisotropicDiffusion").Set(Key<double>("time-step"), step) },
               RandomImageFor<DoublePlane>(),
               classes)
        .Update();
      EXPECT_EQ(Contains(warnings->text, "unstable time step"), step > 0.125);
    }
  }
}

TEST(Bilateral, TakesAGivenRadiusAndAnotherType)
{
  ExpectParentsPixels<itk::CudaBilateralImageFilter<BytePlane, DoublePlane>>(RandomImageFor<BytePlane>(),
                                                                             [](auto & filter) {
                                                                               filter.AutomaticKernelSizeOff();
                                                                               filter.SetRadius({ 45, 0 });
                                                                             });
}

/** ITK's index can round up to the end of its table. */
TEST(Bilateral, StaysInsideTheRangesWeights)
{
  double sigma = 1;
  while (std::nextafter(4 * sigma, 0) * (100 / (4 * sigma)) < 100)
  {
    sigma += 0.1;
  }
  const Call   bilateral = Call("Bilateral").Set(Key<double>("range-sigma"), sigma);
  const double inside = Filtered<double>(bilateral, RowsOf<double>({ 0, 3.99999 * sigma })).front();
  EXPECT_NEAR(
    Filtered<double>(bilateral, RowsOf<double>({ 0, std::nextafter(4 * sigma, 0) })).front(), inside, inside / 1e4);
}
} // namespace
} // namespace cudafilters::test
