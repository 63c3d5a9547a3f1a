#ifndef itkCudaFilterBase_h
#define itkCudaFilterBase_h

#include "cuda/core/Errors.h"
#include "cuda/plan/Graph.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Settings.h"
#include "itkCudaRunReport.h"
#include "itkProcessObject.h"

#include <optional>
#include <typeinfo>

namespace cudafilters::internal
{
namespace plans
{
}

class Link;

/** Calls a function when its scope ends, by an exception too. */
class OnExit
{
public:
  explicit OnExit(std::function<void()> function)
    : m_Function(std::move(function))
  {}
  ITK_DISALLOW_COPY_AND_MOVE(OnExit);
  ~OnExit()
  {
    m_Function();
  }

private:
  std::function<void()> m_Function;
};

/** While one exists, CudaFilterFactory leaves this thread's calls of New() alone. Parents make their parts that way,
 * and the CPU path must not find GPU filters among them. */
class WithoutFactory
{
public:
  WithoutFactory();
  ITK_DISALLOW_COPY_AND_MOVE(WithoutFactory);
  ~WithoutFactory();

  static bool
  IsInForce();
};

/** Throws itk::InvalidArgumentError, for an input that has no valid result. */
[[noreturn]] void
RefusePixels(const std::string & filter, const std::string & cause);

/** An image that a plan reads besides a filter's first, such as a mask. */
struct OtherInput
{
  Plan                    source;
  View                    pixels;
  const itk::DataObject * image = nullptr;
};

/** A filter's first input and its output, without their types. Throws GpuUnavailable for types that the GPU lacks. */
class Ports
{
public:
  Ports() = default;
  ITK_DISALLOW_COPY_AND_MOVE(Ports);
  virtual ~Ports() = default;

  virtual itk::ProcessObject &
  Filter() const = 0;
  virtual const std::type_info &
  InputType() const = 0;
  virtual const std::type_info &
  OutputType() const = 0;
  virtual Plan
  DescribeInput() const = 0;
  virtual PixelType
  OutputPixelType() const = 0;
  virtual Region
  RequestedOutput() const = 0;
  virtual void
  WidenRequestedInput(const Region & region) const = 0;
  virtual View
  ViewInput() const = 0;
  virtual View
  AllocateOutput() const = 0;

  /** Updates the filter on `input`, an image of its input type, and leaves its connections as they were. */
  virtual itk::DataObject::Pointer
  FilterImage(const itk::DataObject & input) const = 0;
};
} // namespace cudafilters::internal

namespace itk
{
namespace CudaDetail = cudafilters::internal;
namespace CudaPlans = cudafilters::internal::plans;

/** \class CudaFilterBase
 * \brief What every CUDA filter adds to its ITK parent: the choice of device, and a report.
 *
 * A `dynamic_cast` to this class tells a CUDA filter from any other ProcessObject.
 * Its protected members, and all that mention CudaDetail, are internal and may change.
 *
 * \ingroup CudaFilters */
class CudaFilterBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFilterBase);

  /** Until it is set, a filter follows cudafilters::GetDefaultDeviceMode(). */
  void
  SetDeviceMode(cudafilters::DeviceMode mode);
  /** Takes "auto", "gpu" or "cpu". */
  void
  SetDeviceMode(const std::string & name);
  cudafilters::DeviceMode
  GetDeviceMode() const;

  const cudafilters::RunReport &
  GetLastRun() const
  {
    return m_LastRun;
  }

  /** GetLastRun as text, for wrapped languages. */
  std::string
  DescribeLastRun() const;

  /** Internal. For a program that asked ITK for the parent. Wherever the parent's pixels would differ from this
   * class's, even wrongly, the parent's own code then runs, in any device mode. */
  void
  StandInForParent()
  {
    m_StandsInForParent = true;
  }

  /** Internal. What might make the parent give other pixels than this class does, for this whole input; or nothing.
   * The parent's reads beyond an image or a table do not count, since they give no answer to repeat. */
  virtual std::string_view
  FindDifferenceFromParent(const CudaDetail::View & /*input*/) const
  {
    return {};
  }

  /** Internal. Appends this filter's steps, or throws GpuUnavailable with the reason why it cannot.
   * It gets the first input and then GetOtherInputs. The caller casts the result to the output's type. */
  virtual CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const = 0;

protected:
  friend class CudaDetail::Link;

  explicit CudaFilterBase(std::unique_ptr<CudaDetail::Ports> ports);
  virtual ~CudaFilterBase();

  /** The output's grid for this input grid. */
  virtual CudaDetail::Grid
  MakeGrid(const CudaDetail::Grid & input) const
  {
    return input;
  }

  /** Sets the getters and gives the warnings that the parent's own run would have. */
  virtual void
  AfterRunOnGpu()
  {}

  /** Throws GpuUnavailable for an image that the GPU does not take. */
  virtual std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const
  {
    return {};
  }

  /** The filters that this one runs as its steps. */
  virtual const std::vector<CudaDetail::Link> *
  GetLinks() const
  {
    return nullptr;
  }

  virtual void
  RequestInputForCpu(bool hasPlan) = 0;

  virtual void
  GenerateOnCpu() = 0;

  /** The parent's GenerateData, with none of this class's corrections. */
  virtual void
  GenerateAsParent()
  {
    GenerateOnCpu();
  }

  /** Whether the parent gives other pixels for a part of its output than for the whole. */
  virtual bool
  DoesParentDifferWhenStreamed() const
  {
    return false;
  }

  bool
  StandsInForParent() const
  {
    return m_StandsInForParent;
  }

  /** Whether the current update is left to the parent. */
  bool
  IsLeftToParent() const
  {
    return !m_ReasonForParent.empty();
  }

  /** GenerateData: runs on the device that the mode and the work allow, and reports. */
  void
  Generate();

  /** GenerateInputRequestedRegion: what the plan needs and what the CPU path does, since either may run.
   * Returns false if the update is left to the parent, which must then make its own request. */
  bool
  RequestInput(bool isStreamed);

  /** Throws ProcessAborted if an observer asks for that. */
  void
  ReportProgress(double share);

  void
  PrintDevice(std::ostream & os, Indent indent) const;

  const CudaDetail::Ports &
  GetPorts() const
  {
    return *m_Ports;
  }

  /** The graph from the inputs to the output. Throws GpuUnavailable. */
  CudaDetail::Graph
  MakeGraph() const;

private:
  CudaDetail::Plan
  MakeCastPlan(const CudaDetail::Plans & inputs) const;

  std::unique_ptr<CudaDetail::Ports>     m_Ports;
  std::optional<cudafilters::DeviceMode> m_DeviceMode;
  cudafilters::RunReport                 m_LastRun;

  /** Set while a chain runs this filter on the CPU. The chain has then chosen the device, and makes the report. */
  bool m_ServesChain = false;

  bool             m_StandsInForParent = false;
  std::string_view m_ReasonForParent;
};
} // namespace itk

#endif
