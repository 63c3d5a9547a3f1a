#ifndef cudafilters_python_Job_h
#define cudafilters_python_Job_h

#include "cuda/runtime/ResidentRun.h"
#include "wrapping/catalog/Options.h"
#include "wrapping/catalog/Pipeline.h"

namespace cudafilters::python
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** Some filters, resolved for images of one description. It knows nothing of Python. */
class Job
{
public:
  /** `image` needs no pixels. */
  Job(const std::vector<Options> & steps, AnyImage image, std::optional<DeviceMode> mode);

  const std::vector<std::string> &
  Warnings() const
  {
    return m_Warnings;
  }

  const AnyImage &
  Input() const
  {
    return m_Input;
  }

  /** Without pixels. */
  AnyImage
  Output() const;

  /** How far from an output pixel the filters read; -1 where they need the whole axis. */
  Extent
  Reach() const;

  /** Returns `output` if that is given, and otherwise new pixels. `isInterrupted` is asked now and then. */
  Block
  RunOnHost(const void * input, void * output, const std::function<bool()> & isInterrupted);

  /** Starts CUDA. */
  std::size_t
  ScratchBytes();

  /** Only enqueues. `scratch` holds ScratchBytes, at any alignment. */
  void
  RunOnDevice(const void * input, void * output, void * scratch, Stream stream);

  const RunReport &
  LastRun() const
  {
    return m_LastRun;
  }

private:
  Pipeline
  MakePipeline(const AnyImage & input) const;

  /** Needs a DeviceScope. */
  const ResidentRun &
  Resident();

  Steps                      m_Steps;
  std::vector<std::string>   m_Warnings;
  AnyImage                   m_Input;
  std::optional<DeviceMode>  m_Mode;
  std::optional<ResidentRun> m_Resident;
  RunReport                  m_LastRun;
};
} // namespace cudafilters::python

#endif
