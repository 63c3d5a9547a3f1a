#ifndef itkCudaWrapping_h
#define itkCudaWrapping_h

#ifndef ITK_WRAPPING_PARSER
#include "itkCudaChainImageFilter.h"
#else

// SWIG needs every base class wrapped, and ours are internal. So its parser gets an outline of each filter, which
// derives straight from its ITK parent. The code that SWIG writes is compiled against the real classes.
#include "itkFlatStructuringElement.h"
#include "itkImageToImageFilter.h"

#define CUDAFILTERS_OUTLINE_MEMBERS(Class)                                                                             \
public:                                                                                                                \
  static SmartPointer<Class> New();                                                                                    \
  void                       SetDeviceMode(const std::string & name);                                                  \
  std::string                DescribeLastRun() const;                                                                  \
                                                                                                                       \
protected:                                                                                                             \
  Class();                                                                                                             \
  ~Class() override;                                                                                                   \
                                                                                                                       \
public:                                                                                                                \
  Class(const Class &) = delete;                                                                                       \
  using Pointer = SmartPointer<Class>

namespace itk
{
template <typename TInput, typename TOutput>
class CudaChainImageFilter : public ImageToImageFilter<TInput, TOutput>
{
  CUDAFILTERS_OUTLINE_MEMBERS(CudaChainImageFilter);
  void
  AddProcessObject(ProcessObject * filter);
  void
  ClearFilters();
  SizeValueType
  GetNumberOfFilters() const;
};
} // namespace itk

#endif
#endif
