#ifndef cudafilters_Pipeline_h
#define cudafilters_Pipeline_h

#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
using Steps = std::vector<FilterSettings>;

enum class Classes : std::uint8_t
{
  Itk,  ///< ITK's own filters, one after another, whatever factory is registered.
  Cuda, ///< Their CUDA subclasses, one after another.
  Chain ///< One CudaChainImageFilter; the only choice for an image with several channels.
};

/** Whether this build has the filters for a pixel type. */
bool
IsInCatalog(PixelType type);

/** Null if this build leaves out the pixel type. */
const TypedCatalog *
FindCatalog(PixelType type, int dimension);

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

  /** What the last CUDA filter or chain would run on the GPU for the whole of `input`, whose pixels it ignores.
   * Throws GpuUnavailable if that would fall back. */
  Plan
  MakePlan(const AnyImage & input) const;

  /** The largest region of the output. The input needs no pixels for this. */
  Region
  OutputRegion() const;

  /** How far from an output pixel MakePlan's steps read; -1 where they need the whole axis. */
  Extent
  Reach(const AnyImage & input) const;

  /** Lets the last filter write into these pixels, which must cover its output. It may choose others. */
  void
  OfferOutput(const AnyImage & image) const;

  /** Makes at least `region` of the output, or else all of it. Another update may reuse the pixels. */
  AnyImage
  Update(const std::optional<Region> & region = std::nullopt) const;

private:
  const TypedCatalog *    m_Catalog;
  Classes                 m_Classes;
  std::vector<MadeFilter> m_Steps;
  std::vector<MadeFilter> m_Connected;
};

/** The reference: ITK's own filters, on each channel by itself. */
AnyImage
FilterWithItk(const Steps & steps, const AnyImage & input);
} // namespace cudafilters::catalog

#endif
