#ifndef itkCudaImageViews_h
#define itkCudaImageViews_h

#include "cuda/runtime/Memory.h"
#include "itkCudaFilterBase.h"
#include "itkImage.h"
#include "itkRGBAPixel.h"
#include "itkRGBPixel.h"
#include "itkVectorImage.h"

namespace itk
{
template <typename TComponent, unsigned int VDimension>
class SymmetricSecondRankTensor; // Its header includes Eigen.
} // namespace itk

/** Internal. ITK's images and their geometry, as the kernel library sees them.
 *
 * All of it compiles for any image type, and throws GpuUnavailable for those that the GPU lacks. */
namespace cudafilters::internal
{
/** Declared only: the number type of a pixel's channels. */
template <typename T>
T
ComponentOfPixel(const T *);
template <typename T>
T
ComponentOfPixel(const itk::RGBPixel<T> *);
template <typename T>
T
ComponentOfPixel(const itk::RGBAPixel<T> *);
template <typename T, unsigned int VLength>
T
ComponentOfPixel(const itk::Vector<T, VLength> *);
template <typename T, unsigned int VLength>
T
ComponentOfPixel(const itk::CovariantVector<T, VLength> *);
template <typename T, unsigned int VDimension>
T
ComponentOfPixel(const itk::SymmetricSecondRankTensor<T, VDimension> *);

template <typename TImage>
using ImageUnder = itk::Image<typename TImage::PixelType, TImage::ImageDimension>;

/** Declared only: it takes no function of a subclass. */
template <typename TImage>
void
OfImageItself(typename TImage::PixelType * (TImage::*)());

/** An adaptor's buffer does not hold its pixels. Nor need that of a subclass of itk::Image that changes the access. */
template <typename TImage, typename = void>
constexpr bool IsPlainImage = false;
template <typename TImage>
inline constexpr bool IsPlainImage<TImage, decltype(OfImageItself<ImageUnder<TImage>>(&TImage::GetBufferPointer))> =
  std::is_same_v<typename TImage::AccessorType, typename ImageUnder<TImage>::AccessorType>;

template <typename TPixel, unsigned int VDimension>
inline constexpr bool IsPlainImage<itk::VectorImage<TPixel, VDimension>> = true;

template <typename TImage>
using ComponentOf = decltype(ComponentOfPixel(std::declval<typename TImage::InternalPixelType *>()));

template <typename TImage>
constexpr bool IsScalarImage = IsPixelType<typename TImage::PixelType>;

/** Whether ViewOf gives one channel of each of these images. */
template <typename... TImage>
constexpr bool HaveScalarViews =
  ((IsPlainImage<TImage> && IsScalarImage<TImage> && TImage::ImageDimension <= 3) && ...);

template <typename TImage>
PixelType
PixelTypeOfImage()
{
  if constexpr (!IsPlainImage<TImage>)
  {
    throw GpuUnavailable("the GPU takes only itk::Image, its plain subclasses and itk::VectorImage");
  }
  else if constexpr (!IsPixelType<ComponentOf<TImage>>)
  {
    throw GpuUnavailable("the GPU takes only pixels made of integers, float or double");
  }
  else
  {
    return PixelTypeOf<ComponentOf<TImage>>();
  }
}

/** The elements of an ITK size, index or array, with `fill` on the axes that it lacks. */
template <typename T, typename TArray>
Triple<T>
ToTriple(const TArray & array, T fill = {})
{
  if (array.size() > 3)
  {
    throw GpuUnavailable("the GPU takes at most three dimensions");
  }
  Triple<T> triple{ fill, fill, fill };
  for (unsigned int axis = 0; axis < array.size(); ++axis)
  {
    triple[static_cast<int>(axis)] = static_cast<T>(array[axis]);
  }
  return triple;
}

/** An ITK array of at most three real numbers. */
template <typename TArray>
TArray
ToFixedArray(const Triple<double> & values)
{
  TArray array;
  std::copy_n(
    std::array{ values.x, values.y, values.z }.begin(), std::min<std::size_t>(array.size(), 3), array.begin());
  return array;
}

/** Pads a smaller matrix with the identity. */
template <unsigned int VDimension>
Matrix
ToMatrix(const itk::Matrix<double, VDimension, VDimension> & matrix)
{
  Matrix converted = IdentityMatrix;
  ForEachIndex({ {}, Min(Extent{ VDimension, VDimension, 1 }, { 3, 3, 1 }) }, [&](const Index & at) {
    converted[static_cast<int>(at.x)][static_cast<int>(at.y)] = matrix(at.y, at.x);
  });
  return converted;
}

template <unsigned int VDimension>
itk::Matrix<double, VDimension, VDimension>
ToItkMatrix(const Matrix & matrix)
{
  auto converted = itk::Matrix<double, VDimension, VDimension>::GetIdentity();
  ForEachIndex({ {}, Min(Extent{ VDimension, VDimension, 1 }, { 3, 3, 1 }) }, [&](const Index & at) {
    converted(at.y, at.x) = matrix[static_cast<int>(at.x)][static_cast<int>(at.y)];
  });
  return converted;
}

template <unsigned int VDimension>
Placement
ToPlacement(const itk::Point<double, VDimension> &              origin,
            const itk::Matrix<double, VDimension, VDimension> & direction)
{
  return { ToTriple<double>(origin), ToMatrix(direction) };
}

/** Kernels count a window's pixels in 64 bits, and coordinates in 32. */
template <unsigned int VDimension>
Extent
ToRadius(const itk::Size<VDimension> & radius)
{
  constexpr itk::SizeValueType largest = (1 << 20) - 1;
  if (*std::max_element(radius.begin(), radius.end()) > largest)
  {
    throw GpuUnavailable("the GPU takes a radius of at most " + std::to_string(largest));
  }
  return ToTriple<std::int64_t>(radius);
}

template <unsigned int VDimension>
Region
ToRegion(const itk::ImageRegion<VDimension> & region)
{
  const auto begin = ToTriple<std::int64_t>(region.GetIndex());
  return { begin, begin + ToTriple<std::int64_t>(region.GetSize(), 1) };
}

template <unsigned int VDimension>
itk::ImageRegion<VDimension>
ToImageRegion(const Region & region)
{
  itk::ImageRegion<VDimension> converted;
  for (int axis = 0; axis < std::min<int>(VDimension, 3); ++axis)
  {
    converted.SetIndex(axis, region.begin[axis]);
    converted.SetSize(axis, region.Size()[axis]);
  }
  return converted;
}

template <unsigned int VDimension>
Grid
GridOf(const itk::ImageBase<VDimension> & image)
{
  return { ToRegion(image.GetLargestPossibleRegion()),
           ToTriple(image.GetSpacing(), 1.0),
           ToPlacement(image.GetOrigin(), image.GetDirection()) };
}

/** Gives an image this grid. Of its regions, only the largest possible one is set. */
template <unsigned int VDimension>
void
Place(itk::ImageBase<VDimension> & image, const Grid & grid)
{
  image.SetLargestPossibleRegion(ToImageRegion<VDimension>(grid.region));
  image.SetSpacing(ToFixedArray<itk::Vector<double, VDimension>>(grid.spacing));
  image.SetOrigin(ToFixedArray<itk::Point<double, VDimension>>(grid.placement.origin));
  image.SetDirection(ToItkMatrix<VDimension>(grid.placement.axes));
}

template <typename TPixel>
PixelValue
ToPixelValue([[maybe_unused]] const TPixel & pixel)
{
  if constexpr (IsPixelType<TPixel>)
  {
    return PixelValue::Of(pixel);
  }
  else
  {
    throw GpuUnavailable("a constant of this filter must be a single number on the GPU");
  }
}

template <typename TImage>
Format
FormatOf(const TImage & image)
{
  return { PixelTypeOfImage<TImage>(), static_cast<int>(image.GetNumberOfComponentsPerPixel()) };
}

inline Plan
CheckedSource(Format format, const Grid & grid)
{
  constexpr std::int64_t longestAxis = 1 << 30;
  const Extent           size = grid.region.Size();
  if (std::max({ size.x, size.y, size.z }) > longestAxis)
  {
    throw GpuUnavailable("the GPU takes at most " + std::to_string(longestAxis) + " pixels along an axis");
  }
  return Source(format, grid.region, grid.spacing, grid.placement);
}

template <typename TImage>
Plan
SourceOf(const TImage & image)
{
  const Grid grid = GridOf(image);
  return CheckedSource(FormatOf(image), grid);
}

/** The buffered pixels. Views do not track constness, and nothing writes to an input's. */
template <typename TImage>
View
ViewOf(const TImage & image)
{
  const void * pixels = nullptr;
  if constexpr (IsPlainImage<TImage>)
  {
    pixels = image.GetBufferPointer();
  }
  return View::Interleaved(const_cast<void *>(pixels), FormatOf(image), ToRegion(image.GetBufferedRegion()));
}

/** A list with this image, or an empty one if it is null. */
template <typename TImage>
std::vector<OtherInput>
OtherInputsOf(const TImage * image)
{
  std::vector<OtherInput> inputs;
  if (image != nullptr)
  {
    inputs.push_back({ SourceOf(*image), ViewOf(*image), image });
  }
  return inputs;
}

template <typename TImage>
void
DemandScalars()
{
  if (!IsScalarImage<TImage>)
  {
    throw GpuUnavailable(
      "this filter takes only scalar pixels on the GPU; CudaChainImageFilter filters channels one by one");
  }
}

/** A pixel container that shares the ownership of its memory. */
template <typename TElement>
class SharedContainer : public itk::ImportImageContainer<itk::SizeValueType, TElement>
{
public:
  using Self = SharedContainer;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  void
  Adopt(Block block, std::size_t bytes)
  {
    this->SetImportPointer(reinterpret_cast<TElement *>(block.get()), bytes / sizeof(TElement), false);
    m_Block = std::move(block);
  }

private:
  Block m_Block;
};

/** Makes `block` the buffer of an image whose buffered region is set. */
template <typename TImage>
void
AdoptPixels([[maybe_unused]] TImage & image, [[maybe_unused]] Block block)
{
  if constexpr (IsPlainImage<TImage>)
  {
    const auto container = SharedContainer<typename TImage::InternalPixelType>::New();
    container->Adopt(std::move(block), ViewOf(image).Bytes());
    image.SetPixelContainer(container);
  }
}

/** Buffers the requested region in pooled, pinned memory, so that a download lands in the image itself.
 * A buffer that is large enough stays, since it may be grafted from an enclosing filter; but never the input's. */
template <typename TImage>
View
AllocatePooled(TImage & image, const View & input)
{
  image.SetBufferedRegion(image.GetRequestedRegion());
  const View present = ViewOf(image);
  if constexpr (IsPlainImage<TImage>)
  {
    const std::size_t capacity = image.GetPixelContainer()->Capacity() * sizeof(typename TImage::InternalPixelType);
    if (capacity >= present.Bytes() && present.data != input.data)
    {
      image.Allocate();
    }
    else
    {
      AdoptPixels(image, AllocateImageMemory(present.Bytes()));
    }
  }
  return ViewOf(image);
}
} // namespace cudafilters::internal

#endif
