#ifndef cudafilters_python_Job_h
#define cudafilters_python_Job_h

#include "cuda/executor/ResidentRun.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/UserRecipe.h"

namespace cudafilters::python
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** A recipe that Python writes and then runs. It knows nothing of Python. */
class Job : public UserRecipe
{
public:
  /** The inputs need no pixels. */
  Job(const Images & inputs, const Provenance & provenance, std::optional<DeviceMode> mode)
    : UserRecipe(inputs, provenance)
    , m_Mode(mode)
  {}

  const AnyImage &
  Output() const
  {
    return (*this)[Result()];
  }

  /** Returns `output` if that is given, and otherwise new pixels. `isInterrupted` is asked now and then. */
  Block
  RunOnHost(const std::vector<const void *> & inputs, void * output, const std::function<bool()> & isInterrupted);

  /** As catalog::TryOnGpu. LastRun tells whether it ran. */
  Measures
  TryOnGpu(const std::vector<const void *> & inputs,
           const std::string &               className,
           const std::function<void *()> &   allocate,
           const std::function<bool()> &     isInterrupted);

  /** Starts CUDA. */
  std::size_t
  ScratchBytes();

  /** Only enqueues, unless a step may refuse its pixels. `scratch` holds ScratchBytes, at any alignment. */
  void
  RunOnDevice(const std::vector<const void *> & inputs, void * output, void * scratch, Stream stream);

  const RunReport &
  LastRun() const
  {
    return m_LastRun;
  }

  /** Of the last run on the host. */
  const std::map<std::string, double> &
  GetMeasures() const
  {
    return m_Measures;
  }

private:
  Images
  WithPixels(const std::vector<const void *> & inputs) const;

  /** Needs a DeviceScope. */
  const ResidentRun &
  Resident();

  std::optional<DeviceMode>     m_Mode;
  std::optional<ResidentRun>    m_Resident;
  RunReport                     m_LastRun;
  std::map<std::string, double> m_Measures;
};
} // namespace cudafilters::python

#endif
