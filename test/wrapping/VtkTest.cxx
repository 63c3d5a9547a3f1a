#include "itkCudaChainImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaResampleImageFilter.h"
#include "test/support/TypedImages.h"
#include "vtkCudaImageFilter.h"

#include <vtkCallbackCommand.h>
#include <vtkExecutive.h>
#include <vtkImageShiftScale.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>

namespace cudafilters::test
{
namespace
{
using Volume3 = itk::Image<float, 3>;
using Median = itk::CudaMedianImageFilter<Volume3, Volume3>;

AnyImage
AsAny(vtkImageData & image, const AnyImage & like)
{
  const int * extent = image.GetExtent();
  AnyImage    shared = like;
  shared.region = { { extent[0], extent[2], extent[4] }, { extent[1] + 1, extent[3] + 1, extent[5] + 1 } };
  shared.pixels = Block(static_cast<std::byte *>(image.GetScalarPointer()), [](std::byte *) {});
  return shared;
}

class Vtk : public testing::Test
{
protected:
  Vtk()
  {
    m_Input.region = { { -3, 5, 2 }, Index{ -3, 5, 2 } + m_Input.region.Size() };
    m_Input.spacing = { 0.5, 1, 3 };
    m_Image = ToItk<Volume3>(m_Input);
    m_Algorithm->SetInputITKImage(m_Image.GetPointer());
    m_Algorithm->SetFilter(m_Median);
    On(vtkCommand::StartEvent, [this](void *) { ++m_Runs; });
    On(vtkCommand::ErrorEvent, [this](void * text) { m_Error = static_cast<const char *>(text); });
    m_Algorithm->GetExecutive()->AddObserver(vtkCommand::ErrorEvent, vtkNew<vtkCallbackCommand>());
  }

  void
  On(unsigned long event, std::function<void(void *)> handler)
  {
    const vtkNew<vtkCallbackCommand> command;
    command->SetClientData(&m_Handlers.emplace_back(std::move(handler)));
    command->SetCallback([](vtkObject *, unsigned long, void * function, void * data) {
      (*static_cast<std::function<void(void *)> *>(function))(data);
    });
    m_Algorithm->AddObserver(event, command);
  }

  testing::AssertionResult
  Gives(const Steps & steps, const AnyImage & input)
  {
    m_Algorithm->Update();
    return m_Error.empty() ? AreEqual(AsAny(*m_Algorithm->GetOutput(), input), FilterWithItk(steps, input))
                           : testing::AssertionFailure() << m_Error;
  }

  std::list<std::function<void(void *)>> m_Handlers;
  AnyImage                               m_Input = RandomImageFor<Volume3>(1, Values::Bytes);
  Volume3::Pointer                       m_Image;
  const Median::Pointer                  m_Median = Median::New();
  vtkNew<vtkCudaImageFilter>             m_Algorithm;
  int                                    m_Runs = 0;
  std::string                            m_Error;
};

TEST_F(Vtk, KeepsGeometryAndCopiesNoPixels)
{
  Volume3::DirectionType oblique;
  std::copy_n(std::array{ 0.6, -0.8, 0.0, 0.8, 0.6, 0.0, 0.0, 0.0, 1.0 }.begin(), 9, oblique[0]);
  m_Image->SetDirection(oblique);
  m_Image->SetOrigin(itk::MakePoint(1.0, -2.0, 3.5));
  m_Algorithm->SetInputITKImage(m_Image.GetPointer());

  const void * read = nullptr;
  const void * written = nullptr;
  m_Median->AddObserver(itk::EndEvent(), [&](const itk::EventObject &) {
    read = m_Median->GetInput()->GetBufferPointer();
    written = m_Median->GetOutput()->GetBufferPointer();
  });
  ASSERT_TRUE(Gives({ { "Median" } }, m_Input));
  EXPECT_TRUE(m_Median->GetLastRun().ranOnGpu);

  vtkImageData & output = *m_Algorithm->GetOutput();
  EXPECT_EQ(read, m_Input.pixels.get());
  EXPECT_EQ(written, output.GetScalarPointer());
  for (const itk::Index<3> & index : { itk::Index<3>{ 0, 0, 0 }, itk::Index<3>{ 7, 9, 4 } })
  {
    Volume3::PointType point;
    output.TransformIndexToPhysicalPoint(index[0], index[1], index[2], point.GetDataPointer());
    EXPECT_LT(point.EuclideanDistanceTo(m_Image->TransformIndexToPhysicalPoint<double>(index)), 1e-12);
  }
}

TEST_F(Vtk, TakesTheGridOfAResampler)
{
  m_Input.placement = { { 1, -2, 3.5 }, { { 0.6, 0.8, 0 }, { -0.8, 0.6, 0 }, { 0, 0, 1 } } };
  m_Algorithm->SetInputITKImage(ToItk<Volume3>(m_Input).GetPointer());
  const Grid grid{ { {}, { 20, 21, 22 } }, { 0.75, 1.25, 2 }, { { -9, 2, 11 }, IdentityMatrix } };
  const auto reference = Volume3::New();
  Place(*reference, grid);
  const auto resampler = itk::CudaResampleImageFilter<Volume3, Volume3>::New();
  resampler->SetOutputParametersFromImage(reference);
  m_Algorithm->SetFilter(resampler);
  ASSERT_TRUE(Gives({ Call("Resample").Set(key::Like, { 3, grid }).Set(key::Interpolation, { "linear" }) }, m_Input));

  std::array<double, 3> point{};
  m_Algorithm->GetOutput()->TransformIndexToPhysicalPoint(4, 4, 4, point.data());
  EXPECT_EQ(point, (std::array{ -6.0, 7.0, 19.0 }));
}

TEST_F(Vtk, RunsAgainOnlyAfterAChangeToTheInputOrAParameter)
{
  const vtkNew<vtkImageShiftScale> upstream;
  upstream->SetInputData(m_Algorithm->GetInput());
  m_Algorithm->SetInputConnection(upstream->GetOutputPort());
  m_Algorithm->Update();
  m_Algorithm->Update();
  EXPECT_EQ(m_Runs, 1);

  m_Median->SetRadius(2);
  const Steps wider{ WithRadius("Median", { 2, 2, 2 }) };
  EXPECT_TRUE(Gives(wider, m_Input));
  upstream->SetShift(7);
  upstream->Update();
  EXPECT_TRUE(Gives(wider, AsAny(*upstream->GetOutput(), m_Input)));
  m_Algorithm->Update();
  EXPECT_EQ(m_Runs, 3);
}

TEST_F(Vtk, AnOutputOutlivesItsAlgorithmAndLaterRuns)
{
  m_Algorithm->Update();
  const vtkNew<vtkImageData> kept;
  kept->ShallowCopy(m_Algorithm->GetOutput());
  m_Median->SetRadius(2);
  m_Algorithm->Update();
  m_Algorithm.Reset();
  ReleaseMemory();
  EXPECT_TRUE(AreEqual(AsAny(*kept, m_Input), FilterWithItk({ { "Median" } }, m_Input)));

  kept->Initialize();
  ReleaseMemory();
  EXPECT_EQ(GetMemoryUsage().pinnedBytes, 0U);
}

TEST_F(Vtk, RunsAChainOnComponentsOnEitherDevice)
{
  using Vectors = itk::VectorImage<float, 3>;
  const AnyImage colors = RandomImageFor<Vectors>(3);
  const auto     mean = itk::CudaMeanImageFilter<Volume3, Volume3>::New();
  const auto     chain = itk::CudaChainImageFilter<Vectors>::New();
  chain->AddFilter(m_Median);
  chain->AddFilter(mean);
  m_Algorithm->SetFilter(chain);
  m_Algorithm->SetInputITKImage(ToItk<Vectors>(colors).GetPointer());
  for (const int radius : { 1, 2 })
  {
    chain->SetDeviceMode(radius == 1 ? DeviceMode::Gpu : DeviceMode::Cpu);
    mean->SetRadius(radius);
    EXPECT_TRUE(Gives({ { "Median" }, WithRadius("Mean", { radius, radius, radius }) }, colors));
    m_Algorithm->Update();
    EXPECT_EQ(m_Runs, radius);
  }
}

TEST_F(Vtk, FollowsAKernelAndShrinksToTheValidRegion)
{
  const AnyImage kernel = Flat({ 3, 5, 3 }, 1.0F);
  const auto     kernelImage = ToItk<Volume3>(kernel);
  const auto     convolution = itk::CudaConvolutionImageFilter<Volume3>::New();
  convolution->SetKernelImage(kernelImage);
  convolution->SetOutputRegionModeToValid();
  m_Algorithm->SetFilter(convolution);
  for (const float weight : { 1.0F, 4.0F })
  {
    *kernel.Data<float>() = weight;
    kernelImage->Modified();
    Call settings =
      WithKernel("Convolution", Kernel{ { 3, 5, 3 }, PixelsOf<double>(Converted(kernel, PixelType::Float64)) });
    settings.Set(key::Valid, true);
    EXPECT_TRUE(Gives({ settings }, m_Input));
  }
}

TEST_F(Vtk, UsesSpacingAndNeverOverwritesItsInput)
{
  const AnyImage original = Cropped(m_Input, m_Input.region);
  const auto     blur = itk::CudaRecursiveGaussianImageFilter<Volume3, Volume3>::New();
  blur->InPlaceOn();
  blur->SetDeviceMode(DeviceMode::Cpu);
  m_Algorithm->SetFilter(blur);
  EXPECT_TRUE(Gives({ { "RecursiveGaussian" } }, original));
  EXPECT_TRUE(AreEqual(m_Input, original));
}

TEST_F(Vtk, FiltersOneSliceInTwoDimensionsAndChangesType)
{
  using Slice = itk::Image<std::uint8_t, 2>;
  m_Algorithm->SetFilter(itk::CudaMeanImageFilter<Slice, itk::Image<float, 2>>::New());
  const vtkNew<vtkImageData> slice;
  slice->SetExtent(0, 1, 0, 0, 5, 5);
  slice->AllocateScalars(VTK_UNSIGNED_CHAR, 1);
  std::copy_n(std::array{ 0, 1 }.begin(), 2, static_cast<std::uint8_t *>(slice->GetScalarPointer()));
  m_Algorithm->SetInputData(slice);
  m_Algorithm->Update();
  EXPECT_EQ(m_Algorithm->GetOutput()->GetScalarComponentAsFloat(0, 0, 5, 0), 1.0F / 3);

  slice->SetExtent(0, 1, 0, 0, 5, 6);
  slice->AllocateScalars(VTK_UNSIGNED_CHAR, 1);
  m_Algorithm->Update();
  EXPECT_PRED2(Contains, m_Error, "the filter is 2-D");
}

TEST_F(Vtk, NamesWhatDoesNotFit)
{
  const auto errorFor = [this](int type, int components) {
    const vtkNew<vtkImageData> image;
    image->SetDimensions(4, 4, 4);
    if (components > 0)
    {
      image->AllocateScalars(type, components);
    }
    m_Algorithm->SetInputData(image);
    m_Algorithm->Update();
    EXPECT_NE(m_Algorithm->GetErrorCode(), 0U);
    return std::exchange(m_Error, "");
  };
  EXPECT_PRED2(Contains, errorFor(VTK_INT, 1), "scalars are int, and the filter takes float");
  EXPECT_PRED2(Contains, errorFor(VTK_FLOAT, 3), "3 components");
  EXPECT_PRED2(Contains, errorFor(VTK_FLOAT, 0), "needs point scalars");
  m_Algorithm->SetFilter(nullptr);
  EXPECT_PRED2(Contains, errorFor(VTK_FLOAT, 1), "SetFilter");
}

TEST_F(Vtk, AbortsAndThenWorksAgain)
{
  UseSmallBands();
  On(vtkCommand::ProgressEvent, [this](void *) { m_Algorithm->SetAbortExecute(m_Runs == 1 ? 1 : 0); });
  m_Algorithm->Update();
  EXPECT_EQ(m_Algorithm->GetOutput()->GetPointData()->GetScalars(), nullptr);
  m_Algorithm->AbortExecuteOff();
  EXPECT_TRUE(Gives({ { "Median" } }, m_Input));
}
} // namespace
} // namespace cudafilters::test
