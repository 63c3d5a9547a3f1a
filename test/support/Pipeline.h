#ifndef cudafilters_test_Pipeline_h
#define cudafilters_test_Pipeline_h

#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/Table.h"
#include "wrapping/catalog/cpu/ItkClasses.h"

/** The public classes, connected as a program of ITK's connects them. */
namespace cudafilters::test
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** In ITK's units. A mask is an argument, with its pixels. */
using Steps = std::vector<Call>;

enum class Classes : std::uint8_t
{
  Itk,  ///< ITK's own filters, one after another, whatever factory is registered.
  Cuda, ///< Their CUDA subclasses, one after another.
  Chain ///< One CudaChainImageFilter, which must keep the pixel type; the only choice for several channels.
};

/** Of at least one step, on one image. */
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

  /** Of the last step, after an update. */
  Measures
  Measure() const
  {
    return m_Steps.back().measure();
  }

  void
  SetDeviceMode(DeviceMode mode) const;

  /** Makes at least `region` of the output, or else all of it. Another update may reuse the pixels. */
  AnyImage
  Update(const std::optional<Region> & region = std::nullopt) const;

private:
  Classes                 m_Classes;
  std::vector<MadeFilter> m_Steps;
  std::vector<MadeFilter> m_Connected;
};

/** Through the plan of the table's entry, as the command and Python run it. */
Outcome
FilterWithEntry(const Call & call, const AnyImage & input);

/** The reference: ITK's own filters, on each channel by itself. */
AnyImage
FilterWithItk(const Steps & steps, const AnyImage & input);
} // namespace cudafilters::test

#endif
