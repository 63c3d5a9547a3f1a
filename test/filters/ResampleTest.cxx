#include "itkAffineTransform.h"
#include "itkBSplineResampleImageFunction.h"
#include "itkCompositeTransform.h"
#include "itkCudaResampleImageFilter.h"
#include "itkEuler3DTransform.h"
#include "itkNearestNeighborExtrapolateImageFunction.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"
#include "itkWindowedSincInterpolateImageFunction.h"
#include "test/support/TypedImages.h"
#include "wrapping/catalog/Transforms.h"

namespace cudafilters::test
{
namespace
{
using DoubleVolume = itk::Image<double, 3>;
using Resampler = itk::CudaResampleImageFilter<DoubleVolume, DoubleVolume>;
using Transform = itk::Transform<double, 3, 3>;

/** Onto the input's own grid. */
template <typename TCuda = Resampler, typename TSetUp>
void
ExpectResampled(TSetUp setUp, const std::string & reason = "")
{
  AnyImage input = RandomImageFor<typename TCuda::InputImageType>();
  input.spacing = { 0.7, 1.1, 2.3 };
  input.placement.origin = { -11.3, -9.9, -7.1 };
  ExpectParentsPixels<TCuda>(
    input,
    [&](auto & filter) {
      filter.SetReferenceImage(filter.GetInput());
      filter.UseReferenceImageOn();
      setUp(filter);
    },
    reason);
}

TEST(Resample, RoundsAsEachOfItksTransforms)
{
  const auto turn = itk::Euler3DTransform<double>::New();
  turn->SetCenter(itk::MakePoint(1.1, 2.2, 3.3));
  turn->SetRotation(0.1, -0.2, 0.3);
  const auto scale = itk::ScaleTransform<double, 3>::New();
  scale->SetCenter(itk::MakePoint(-0.7, 0.3, 1.9));
  scale->SetScale(itk::MakeVector(0.9, 1.3, 0.7));
  const auto shift = itk::TranslationTransform<double, 3>::New();
  shift->SetOffset(itk::MakeVector(0.35, -1.7, 0.1));
  const auto inner = itk::CompositeTransform<double, 3>::New();
  const auto outer = itk::CompositeTransform<double, 3>::New();
  inner->AddTransform(scale);
  inner->AddTransform(turn);
  outer->AddTransform(inner);
  outer->AddTransform(shift);
  for (const Transform * transform : std::initializer_list<const Transform *>{ turn, scale, shift, outer })
  {
    ExpectResampled([&](auto & filter) { filter.SetTransform(transform); });
  }
}

TEST(Resample, SaturatesInAnotherType)
{
  ExpectResampled<itk::CudaResampleImageFilter<DoubleVolume, itk::Image<std::uint8_t, 3>>>([](auto &) {});
}

template <Transform::TransformCategoryEnum VCategory>
class Bent : public itk::AffineTransform<double, 3>
{
public:
  using Self = Bent;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  OutputPointType
  TransformPoint(const InputPointType & point) const override
  {
    return itk::MakePoint(point[0] + 100 - 100, point[1], point[2]);
  }

  TransformCategoryEnum
  GetTransformCategory() const override
  {
    return VCategory;
  }
};

TEST(Resample, LeavesTheRestToItkAndSaysWhy)
{
  using Category = Transform::TransformCategoryEnum;
  ExpectResampled([](auto & filter) { filter.SetTransform(Bent<Category::BSpline>::New()); }, "only linear transforms");
  ExpectResampled([](auto & filter) { filter.SetTransform(Bent<Category::Linear>::New()); }, "formula of its own");

  ExpectResampled(
    [](auto & filter) { filter.SetInterpolator(itk::BSplineResampleImageFunction<DoubleVolume, double>::New()); },
    "interpolators");
  ExpectResampled(
    [](auto & filter) {
      const auto quadratic = itk::BSplineInterpolateImageFunction<DoubleVolume>::New();
      quadratic->SetSplineOrder(2);
      filter.SetInterpolator(quadratic);
    },
    "cubic");
  ExpectResampled<itk::CudaResampleImageFilter<DoubleVolume, DoubleVolume, float>>([](auto &) {},
                                                                                   "coordinates in double");
}

TEST(Resample, RecognizesTheInterpolatorsOfAnts)
{
  using Lanczos = itk::WindowedSincInterpolateImageFunction<DoubleVolume,
                                                            3,
                                                            itk::Function::LanczosWindowFunction<3>,
                                                            itk::ConstantBoundaryCondition<DoubleVolume>>;
  const auto shift = itk::TranslationTransform<double, 3>::New();
  shift->SetOffset(itk::MakeVector(0.35, -1.7, 0.1));
  const auto gaussian = itk::GaussianInterpolateImageFunction<DoubleVolume>::New();
  gaussian->SetSigma(itk::MakeVector(0.5, 1.5, 1.0));
  gaussian->SetAlpha(2);
  for (const Resampler::InterpolatorPointerType & interpolator :
       std::initializer_list<Resampler::InterpolatorPointerType>{ Lanczos::New(), gaussian })
  {
    ExpectResampled([&](auto & filter) {
      filter.SetTransform(shift);
      filter.SetInterpolator(interpolator);
    });
  }
}

TEST(Resample, TakesVectorsThroughAField)
{
  using Field = itk::Image<itk::Vector<double, 3>, 3>;
  const AnyImage displacements =
    Converted(RandomImage({ PixelType::UInt8, 3 }, { 9, 8, 7 }, Values::Labels), PixelType::Float64);
  const auto transform = NewField(displacements);
  for (const bool extrapolates : { false, true })
  {
    ExpectParentsPixels<itk::CudaResampleImageFilter<Field, Field>>(RandomImageFor<Field>(3), [&](auto & filter) {
      filter.SetSize({ 40, 20, 11 });
      filter.SetOutputSpacing(0.9);
      filter.SetTransform(dynamic_cast<const Transform *>(transform.GetPointer()));
      filter.SetDefaultPixelValue(itk::MakeVector(1.0, 2.0, 3.0));
      filter.SetExtrapolator(extrapolates ? itk::NearestNeighborExtrapolateImageFunction<Field, double>::New()
                                          : nullptr);
    });
  }
}

TEST(Resample, KeepsItksPrefilterFromRunning)
{
  const auto spline = itk::BSplineInterpolateImageFunction<DoubleVolume>::New();
  const auto resampler = Resampler::New();
  resampler->SetInput(ToItk<DoubleVolume>(RandomImageFor<DoubleVolume>()));
  resampler->SetSize({ 5, 5, 5 });
  resampler->SetInterpolator(spline);
  resampler->Update();
  EXPECT_EQ(spline->GetInputImage(), nullptr);
}
} // namespace
} // namespace cudafilters::test
