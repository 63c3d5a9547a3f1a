#include "itkCudaFilterFactory.h"
#include "test/support/RandomCase.h"

#include <thread>

namespace cudafilters::test
{
namespace
{
/** Whatever the parent's New() gives. */
MadeFilter
NewParent(const FilterSettings & settings, const AnyImage & image)
{
  return FindCatalog(image.format.type, image.dimension)->MakeFilter(settings, false);
}

bool
IsCuda(const MadeFilter & made)
{
  return dynamic_cast<itk::CudaFilterBase *>(made.filter.GetPointer()) != nullptr;
}

class Factory : public testing::TestWithParam<Filter>
{
protected:
  Factory()
  {
    itk::CudaFilterFactory::RegisterOneFactory();
  }

  ~Factory() override
  {
    itk::CudaFilterFactory::UnRegisterOneFactory();
  }

  const AnyImage m_Image = RandomImage({ PixelType::Float32 }, { 30, 20, 9 }, Values::Bytes);
};

TEST_P(Factory, ReplacesTheParentForEveryTypeUntilItIsUndone)
{
  FilterSettings settings{ GetParam() };
  settings.kernel = Kernel{ { 1, 1, 1 }, { 1 } };
  for (const PixelType type : BuiltPixelTypes())
  {
    EXPECT_TRUE(IsCuda(NewParent(settings, NewImage({ type }, { 1, 1 }))));
    EXPECT_TRUE(IsCuda(NewParent(settings, NewImage({ type }, { 1, 1, 1 }))));
  }
  itk::CudaFilterFactory::RegisterOneFactory();
  itk::CudaFilterFactory::UnRegisterOneFactory();
  EXPECT_FALSE(IsCuda(NewParent(settings, m_Image)));
}

TEST_P(Factory, LeavesTheCpuPathAndTheReferenceToItk)
{
  // The default mode is gpu, so any CUDA filter among a parent's parts would take device memory.
  ReleaseMemory();
  Random           random(static_cast<int>(GetParam()));
  const RandomCase randomCase(GetParam(), m_Image, random);
  const Pipeline   onCpu({ randomCase.settings }, m_Image, Classes::Cuda);
  onCpu.SetDeviceMode(DeviceMode::Cpu);
  const AnyImage expected = FilterWithItk({ randomCase.reference }, m_Image);
  EXPECT_TRUE(AreEqual(onCpu.Update(), expected));
  EXPECT_EQ(GetMemoryUsage().deviceBytes, 0U);

  EXPECT_TRUE(AreEqual(FilterOnDevice({ randomCase.settings }, m_Image).image, expected));
  EXPECT_GT(GetMemoryUsage().deviceBytes, 0U);
}

INSTANTIATE_TEST_SUITE_P(, Factory, AllFilters(), FilterName);

using FactoryScope = Factory;

TEST_F(FactoryScope, PausesForOneThreadOnly)
{
  const WithoutFactory withoutFactory;
  EXPECT_FALSE(IsCuda(NewParent({}, m_Image)));
  std::thread([this] { EXPECT_TRUE(IsCuda(NewParent({}, m_Image))); }).join();
}
} // namespace
} // namespace cudafilters::test
