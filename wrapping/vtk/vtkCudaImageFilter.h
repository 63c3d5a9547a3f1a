#ifndef vtkCudaImageFilter_h
#define vtkCudaImageFilter_h

#include "vtkCudaImageBridge.h"

#include <vtkImageAlgorithm.h>

/** \class vtkCudaImageFilter
 * \brief Runs a CUDA filter, or a CudaChainImageFilter of several, in a VTK pipeline.
 *
 * Set the parameters on the ITK filter, at any time: a change runs this algorithm again. The input's point scalars must
 * have the filter's pixel type, and for a 2-D filter one slice. No pixel is copied on the host. The output has the
 * input's origin, spacing, direction and whole extent, unless the filter keeps only a valid region.
 *
 * \code
 * auto median = itk::CudaMedianImageFilter<ImageType, ImageType>::New();
 * vtkNew<vtkCudaImageFilter> algorithm;
 * algorithm->SetFilter(median);
 * algorithm->SetInputConnection(reader->GetOutputPort());
 * \endcode
 *
 * \ingroup CudaFilters */
class vtkCudaImageFilter : public vtkImageAlgorithm // NOLINT(readability-identifier-naming)
{
public:
  vtkCudaImageFilter(const vtkCudaImageFilter &) = delete;
  vtkCudaImageFilter &
  operator=(const vtkCudaImageFilter &) = delete;

  static vtkCudaImageFilter *
  New();
  vtkTypeMacro(vtkCudaImageFilter, vtkImageAlgorithm);
  void
  PrintSelf(std::ostream & os, vtkIndent indent) override;

  /** The filter should be in no ITK pipeline meanwhile. */
  template <typename TFilter>
  void
  SetFilter(TFilter * filter)
  {
    this->SetBridge(filter != nullptr ? std::make_unique<cudafilters::internal::TypedVtkBridge<TFilter>>(filter)
                                      : nullptr);
  }
  template <typename TFilter>
  void
  SetFilter(const itk::SmartPointer<TFilter> & filter)
  {
    this->SetFilter(filter.GetPointer());
  }
  void
  SetFilter(std::nullptr_t)
  {
    this->SetBridge(nullptr);
  }

  itk::ProcessObject *
  GetFilter() const;

  /** Takes an ITK image that is up to date as the input, with its geometry. Shares its pixels, and keeps them alive. */
  template <typename TImage>
  void
  SetInputITKImage(const TImage * image)
  {
    this->SetInputData(cudafilters::internal::ShareWithVtk(*image));
  }

  /** Includes changes to the filter, its steps and its kernel. */
  vtkMTimeType
  GetMTime() override;

protected:
  vtkCudaImageFilter();
  ~vtkCudaImageFilter() override;

  int
  RequestInformation(vtkInformation * request, vtkInformationVector ** inputs, vtkInformationVector * outputs) override;

  /** The whole image is filtered at once, so that stepping through slices downstream costs nothing more. */
  int
  RequestUpdateExtent(vtkInformation *        request,
                      vtkInformationVector ** inputs,
                      vtkInformationVector *  outputs) override;

  int
  RequestData(vtkInformation * request, vtkInformationVector ** inputs, vtkInformationVector * outputs) override;

private:
  void
  SetBridge(std::unique_ptr<cudafilters::internal::VtkBridge> bridge);

  /** Turns an exception into VTK's kind of failure. */
  int
  Attempt(const std::function<void()> & work);

  std::unique_ptr<cudafilters::internal::VtkBridge> m_Bridge;
  itk::ModifiedTimeType                             m_SeenFilterTime = 0;
  bool                                              m_IsRunning = false;
};

#endif
