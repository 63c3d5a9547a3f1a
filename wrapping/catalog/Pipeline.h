#ifndef cudafilters_Pipeline_h
#define cudafilters_Pipeline_h

#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
using Steps = std::vector<FilterSettings>;

enum class Classes : std::uint8_t
{
  Itk,  ///< ITK's own filters, one after another.
  Cuda, ///< Their CUDA subclasses, one after another.
  Chain ///< One CudaChainImageFilter; the only choice for an image with several channels.
};

/** Whether this build has the filters for a pixel type. */
bool
IsInCatalog(PixelType type);

/** An ITK pipeline of at least one step, on one image. */
class Pipeline
{
public:
  Pipeline(const Steps & steps, const AnyImage & input, Classes classes);

  itk::ProcessObject &
  Last() const
  {
    return *m_Connected.back().filter;
  }

  /** Not for Classes::Itk. */
  itk::CudaFilterBase &
  LastCuda() const
  {
    return dynamic_cast<itk::CudaFilterBase &>(Last());
  }

  void
  SetDeviceMode(DeviceMode mode) const;

  /** Makes at least `region` of the output, or else all of it. Another update may reuse the pixels. */
  AnyImage
  Update(const std::optional<Region> & region = std::nullopt) const;

private:
  const TypedCatalog *    m_Catalog;
  std::vector<MadeFilter> m_Steps;
  std::vector<MadeFilter> m_Connected;
};

/** The reference: ITK's own filters, on each channel by itself. */
AnyImage
FilterWithItk(const Steps & steps, const AnyImage & input);
} // namespace cudafilters::catalog

#endif
