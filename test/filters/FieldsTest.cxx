// The classes of N4 and demons, against their parents. test_accel_fields.py has the random cases of their plans.
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaN4BiasFieldCorrectionImageFilter.h"
#include "test/support/TypedImages.h"
#include "wrapping/catalog/entries/DemonsKeys.h"

namespace cudafilters::test
{
namespace
{
using RealPicture = itk::Image<float, 2>;

AnyImage
Ripples(double phase)
{
  AnyImage image = ImageOf<float>({ 41, 23 }, [phase](const Index & at, int) {
    const Point place = Convert<double>(at);
    return 300 + 2 * place.x + 100 * std::tanh(4 * std::sin(0.3 * place.x + phase) * std::cos(0.4 * place.y));
  });
  image.region = { { -3, 5, 0 }, { 38, 28, 1 } };
  image.spacing = { 0.7, 1.1, 1 };
  image.placement.origin = { 12.5, -3.1, 0 };
  return image;
}

TEST(N4, HasItsParentsPixelsLatticeAndEventsInTwoUpdates)
{
  using Cuda = itk::CudaN4BiasFieldCorrectionImageFilter<RealPicture>;
  const auto run = [](Cuda::Superclass & filter) {
    AnyImage mask = MaskFor(Ripples(0));
    AnyImage confidence = Ripples(2);
    filter.SetInput(ToItk<RealPicture>(Ripples(0)));
    filter.SetMaskImage(ToItk<Cuda::MaskImageType>(mask));
    filter.SetConfidenceImage(ToItk<RealPicture>(confidence));
    filter.SetNumberOfFittingLevels(2);
    filter.SetMaximumNumberOfIterations(itk::Array<unsigned int>(2, 3));

    Images     seen;
    Measures   measures;
    const auto look = [&](const itk::EventObject &) {
      seen.push_back(AsAny(*filter.GetLogBiasFieldControlPointLattice()));
      measures["getters"].insert(measures["getters"].end(),
                                 { static_cast<Number>(filter.GetCurrentLevel()),
                                   static_cast<Number>(filter.GetElapsedIterations()),
                                   filter.GetCurrentConvergenceMeasurement(),
                                   seen.back().placement.origin.x,
                                   seen.back().spacing.y });
    };
    filter.AddObserver(itk::IterationEvent(), look);
    for (int update = 0; update < 2; ++update)
    {
      filter.Modified();
      filter.Update();
      look(itk::EndEvent());
      seen.push_back(AsAny(*filter.GetOutput()));
    }
    filter.RemoveAllObservers();
    return std::pair(seen, measures);
  };

  const auto [expected, expectedMeasures] = run(*Cuda::Superclass::New());
  const auto [actual, actualMeasures] = run(*Cuda::New());
  EXPECT_TRUE(AreEqual(actualMeasures, expectedMeasures));
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i)
  {
    EXPECT_TRUE(AreEqual(actual[i], expected[i])) << i;
  }
}

TEST(Demons, EachClassHasItsParentsFieldAndMetrics)
{
  for (const FilterName name :
       { "Demons", "SymmetricForcesDemons", "FastSymmetricForcesDemons", "DiffeomorphicDemons" })
  {
    const Call call = Call(name).Set(entry::Moving, { Ripples(0.3) }).Set(entry::DemonsIterationCount, 3);
    const auto run = [&](bool isCuda) {
      const MadeFilter made = ItkClassFor(call.GetFilter(), PixelType::Float32, 2).make(call, isCuda);
      made.connect(*made.filter, *made.toItk(Ripples(0)));
      made.filter->SetNumberOfWorkUnits(2);
      made.filter->Update();
      return std::pair(made.fromItk(*made.filter->GetIndexedOutputs().front()), made.measure());
    };
    const auto [field, measures] = run(true);
    EXPECT_TRUE(AreEqual(field, run(false).first)) << name;
    EXPECT_TRUE(AreEqual(measures, run(false).second)) << name;
    EXPECT_EQ(measures.at("Metric").size(), 3U);
  }
}

TEST(Demons, AnObserverSeesTheFieldOfFloatsAndSteers)
{
  using Cuda =
    itk::CudaDiffeomorphicDemonsRegistrationFilter<RealPicture, RealPicture, itk::Image<itk::Vector<float, 2>, 2>>;
  const auto run = [](Cuda::Superclass & filter) {
    Images fields;
    filter.SetFixedImage(ToItk<RealPicture>(Ripples(0)));
    filter.SetMovingImage(ToItk<RealPicture>(Ripples(0.4)));
    filter.SmoothUpdateFieldOn();
    filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
      fields.push_back(AsAny(*filter.GetDisplacementField()));
      filter.SetStandardDeviations(2.0);
      fields.size() == 3 ? filter.StopRegistration() : void();
    });
    filter.Update();
    EXPECT_EQ(filter.GetElapsedIterations(), 3U);
    fields.push_back(AsAny(*filter.GetOutput()));
    return fields;
  };
  const Images expected = run(*Cuda::Superclass::New());
  const Images actual = run(*Cuda::New());
  EXPECT_TRUE(
    std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), [](const auto & a, const auto & b) {
      return AreEqual(a, b);
    }));
}
} // namespace
} // namespace cudafilters::test
