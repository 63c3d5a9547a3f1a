#include "wrapping/cli/Commands.h"

#include "itkVersion.h"
#include "wrapping/catalog/Pipeline.h"
#include "wrapping/cli/ImageFile.h"
#include "wrapping/cli/Messages.h"

#include <future>
#include <iostream>

namespace cudafilters::cli
{
namespace
{
std::string
CudaVersion(int number)
{
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

/** Filters the volumes of one file, and keeps the totals. */
class Job
{
public:
  Job(const Request & request, DeviceMode mode, const ImageFile & input)
    : m_Request(request)
    , m_Mode(mode)
    , m_Input(input)
    , m_Steps{ SettingsFor(request, input.VolumeAt(0)) }
  {}

  ImageFile
  Run()
  {
    ProgressBar       bar;
    const std::size_t count = m_Input.VolumeCount();
    ImageFile         output;
    for (std::size_t index = 0; index < count; ++index)
    {
      const AnyImage volume = FilterVolume(m_Input.VolumeAt(index), [&](double share) {
        bar.Show((static_cast<double>(index) + share) / static_cast<double>(count));
      });
      if (index == 0)
      {
        output = m_Input.CroppedTo(volume.region);
        output.pixels = volume.pixels;
        if (count == 1)
        {
          break;
        }
        output.Allocate();
      }
      std::memcpy(output.VolumeAt(index).pixels.get(), volume.pixels.get(), volume.GetView().Bytes());
    }
    return output;
  }

  ExitStatus
  Report() const
  {
    if (!m_Request.quiet || m_Request.verify)
    {
      std::cout << m_Request.name << " ran on " << m_LastRun << " in " << ToText(m_Time) << '\n';
    }
    if (m_Request.verify)
    {
      std::cout << "ITK took " << ToText(m_ItkTime) << "; " << m_Differences << " differing pixels\n";
    }
    return m_Differences == 0 ? Success : PixelsDiffer;
  }

private:
  AnyImage
  FilterVolume(const AnyImage & input, const std::function<void(double)> & progress)
  {
    const int               channels = input.format.channels;
    const Clock::time_point start = Clock::now();
    const Pipeline          pipeline(m_Steps, input, channels == 1 ? Classes::Cuda : Classes::Chain);
    pipeline.SetDeviceMode(m_Mode);
    pipeline.Last().AddObserver(itk::ProgressEvent(),
                                [&](const itk::EventObject &) { progress(pipeline.Last().GetProgress()); });
    AnyImage output = pipeline.Update();
    m_Time += Clock::now() - start;
    m_LastRun = pipeline.LastCuda().GetLastRun();
    if (output.region.IsEmpty())
    {
      throw std::invalid_argument("--valid: the kernel is larger than the image, so no pixel is valid");
    }

    if (m_Request.verify)
    {
      const Clock::time_point itkStart = Clock::now();
      const AnyImage          reference = FilterWithItk(m_Steps, input);
      m_ItkTime += Clock::now() - itkStart;
      m_Differences += CountDifferences(output, reference);
    }
    if (m_Request.keepAlpha && (channels == 2 || channels == 4))
    {
      CopyOnHost(input.GetView().Channel(channels - 1), output.GetView().Channel(channels - 1));
    }
    return output;
  }

  const Request &   m_Request;
  DeviceMode        m_Mode;
  const ImageFile & m_Input;
  Steps             m_Steps;

  RunReport       m_LastRun;
  Clock::duration m_Time{};
  Clock::duration m_ItkTime{};
  std::int64_t    m_Differences = 0;
};
} // namespace

ExitStatus
PrintInfo()
{
  const DeviceMode   mode = GetDefaultDeviceMode();
  const std::size_t  limit = GetMemoryLimit();
  const DeviceInfo & device = GetDeviceInfo();
  std::cout << "cudafilters:  " << CUDAFILTERS_VERSION << ", built with ITK " << itk::Version::GetITKVersion()
            << " and CUDA " << CudaVersion(device.runtimeVersion) << " for architectures " << CUDAFILTERS_ARCHITECTURES
            << '\n'
            << "device mode:  " << mode << '\n'
            << "memory limit: " << (limit == 0 ? "none" : std::to_string(limit) + " bytes") << '\n';
  if (!device.problem.empty())
  {
    std::cout << "device:       none (" << device.problem << "); filters run on the CPU\n";
    return Failure;
  }
  std::cout << "device:       " << device.name << ", compute capability " << device.computeCapability / 10 << '.'
            << device.computeCapability % 10 << ", " << (device.memoryBytes >> 20) << " MiB\n"
            << "driver:       CUDA " << CudaVersion(device.driverVersion) << '\n';
  return Success;
}

ExitStatus
RunFilter(const Request & request)
{
  const DeviceMode mode = request.device ? *request.device : GetDefaultDeviceMode();
  GetMemoryLimit(); // A malformed variable should fail now, not after a long read.
  CheckWritable(request.output);

  const std::future<void> started = std::async(std::launch::async, [mode] {
    if (mode != DeviceMode::Cpu)
    {
      GetDeviceInfo();
    }
  });
  const ImageFile         input = ReadImageFile(request.input);
  Job                     job(request, mode, input);
  started.wait();

  WriteImageFile(job.Run(), request.output);
  return job.Report();
}
} // namespace cudafilters::cli
