#ifndef vtkCudaImageBridge_h
#define vtkCudaImageBridge_h

#include "detail/itkCudaImageViews.h"
#include "itkInPlaceImageFilter.h"

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>

/** Internal. What vtkCudaImageFilter needs to know of ITK's image types. */
namespace cudafilters::internal
{
/** An array of the view's pixels. It and its shallow copies keep `owner` alive. */
vtkSmartPointer<vtkDataArray>
ShareWithVtk(const View & view, const itk::Object * owner);

int
ToVtkType(PixelType type);

std::array<int, 6>
ToVtkExtent(const Region & region);

template <typename TImage>
vtkSmartPointer<vtkImageData>
ShareWithVtk(const TImage & image)
{
  std::array<double, 9> direction{ 1, 0, 0, 0, 1, 0, 0, 0, 1 };
  for (unsigned int row = 0; row < TImage::ImageDimension; ++row)
  {
    std::copy_n(image.GetDirection()[row], TImage::ImageDimension, &direction.at(std::size_t{ 3 } * row));
  }
  const auto origin = ToTriple<double>(image.GetOrigin());
  const auto spacing = ToTriple(image.GetSpacing(), 1.0);

  auto shared = vtkSmartPointer<vtkImageData>::New();
  shared->SetExtent(ToVtkExtent(ToRegion(image.GetBufferedRegion())).data());
  shared->SetOrigin(origin.x, origin.y, origin.z);
  shared->SetSpacing(spacing.x, spacing.y, spacing.z);
  shared->SetDirectionMatrix(direction.data());
  shared->GetPointData()->SetScalars(ShareWithVtk(ViewOf(image), image.GetPixelContainer()));
  return shared;
}

class VtkBridge
{
public:
  VtkBridge() = default;
  ITK_DISALLOW_COPY_AND_MOVE(VtkBridge);
  virtual ~VtkBridge() = default;

  virtual itk::ProcessObject &
  Filter() const = 0;
  virtual int
  Dimension() const = 0;

  /** With no channels if any number will do. */
  virtual Format
  InputFormat() const = 0;

  /** Gives the filter this input. With a view that has no data, it can only be described. */
  virtual void
  Connect(const View & input, const Grid & grid) const = 0;

  struct Output
  {
    Format format;
    Grid   grid;

    /** Whether its indices lie where the input's do. */
    bool isInPlace;
  };

  virtual Output
  DescribeOutput() const = 0;

  virtual vtkSmartPointer<vtkDataArray>
  Update() const = 0;

  virtual void
  Disconnect() const = 0;
};

template <typename TFilter>
class TypedVtkBridge final : public VtkBridge
{
public:
  using InputImage = typename TFilter::InputImageType;
  using OutputImage = typename TFilter::OutputImageType;
  static_assert(InputImage::ImageDimension == 2 || InputImage::ImageDimension == 3, "VTK's images are 2-D or 3-D");

  explicit TypedVtkBridge(TFilter * filter)
    : m_Filter(filter)
  {}

  itk::ProcessObject &
  Filter() const override
  {
    return *m_Filter;
  }

  int
  Dimension() const override
  {
    return InputImage::ImageDimension;
  }

  Format
  InputFormat() const override
  {
    return FormatOf(*InputImage::New());
  }

  void
  Connect(const View & input, const Grid & grid) const override
  {
    const auto image = InputImage::New();
    Place(*image, grid);
    image->SetRegions(image->GetLargestPossibleRegion());
    image->SetNumberOfComponentsPerPixel(input.format.channels);
    AdoptPixels(*image, Block(input.data, [](std::byte *) {}));
    m_Filter->SetInput(image);
    if constexpr (std::is_base_of_v<itk::InPlaceImageFilter<InputImage, OutputImage>, TFilter>)
    {
      m_Filter->InPlaceOff(); // The pixels belong to the algorithm upstream.
    }
  }

  Output
  DescribeOutput() const override
  {
    m_Filter->UpdateOutputInformation();
    const Grid input = GridOf(*m_Filter->GetInput());
    const Grid output = GridOf(*m_Filter->GetOutput());
    return { FormatOf(*m_Filter->GetOutput()),
             output,
             output.spacing == input.spacing && output.placement == input.placement };
  }

  vtkSmartPointer<vtkDataArray>
  Update() const override
  {
    m_Filter->UpdateLargestPossibleRegion();
    return ShareWithVtk(ViewOf(*m_Filter->GetOutput()), m_Filter->GetOutput()->GetPixelContainer());
  }

  void
  Disconnect() const override
  {
    m_Filter->GetOutput()->ReleaseData(); // Or the next run would overwrite what VTK holds.
    m_Filter->SetInput(nullptr);
  }

private:
  typename TFilter::Pointer m_Filter;
};
} // namespace cudafilters::internal

#endif
