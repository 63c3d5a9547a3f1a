#include "wrapping/python/Job.h"

#include "cuda/runtime/Device.h"

#include <chrono>

namespace cudafilters::python
{
namespace
{
Block
Borrow(const void * pixels)
{
  return { Block(), static_cast<std::byte *>(const_cast<void *>(pixels)) };
}
} // namespace

Block
Job::RunOnHost(const std::vector<const void *> & inputs, void * output, const std::function<bool()> & isInterrupted)
{
  Images images;
  for (const void * pixels : inputs)
  {
    images.push_back((*this)[images.size()]);
    images.back().pixels = Borrow(pixels);
  }

  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience{ 50 };
  Clock::time_point                   asked = Clock::now();
  bool                                goesOn = true;
  const auto                          progress = [&](double /*share*/) {
    if (goesOn && Clock::now() - asked > patience)
    {
      goesOn = !isInterrupted();
      asked = Clock::now();
    }
    return goesOn;
  };

  const auto note = [this](std::string_view name, Number value) {
    m_Measures[std::string(name)] = static_cast<double>(value);
  };
  const Outcome outcome = Run(*this, images, { m_Mode, progress, Borrow(output), note });
  m_LastRun = outcome.report;
  return outcome.image.pixels;
}

const ResidentRun &
Job::Resident()
{
  return m_Resident ? *m_Resident : m_Resident.emplace(MakeGraph(*this));
}

std::size_t
Job::ScratchBytes()
{
  const DeviceScope scope;
  return Resident().ScratchBytes() + Layout::Alignment;
}

void
Job::RunOnDevice(const std::vector<const void *> & inputs, void * output, void * scratch, Stream stream)
{
  const DeviceScope scope;
  std::size_t       room = ScratchBytes();
  auto * aligned = static_cast<std::byte *>(std::align(Layout::Alignment, room - Layout::Alignment, scratch, room));
  Resident().Prepare(aligned, stream);
  Resident().Enqueue(inputs, { output }, aligned, stream);
  Resident().CheckPixels(aligned, stream);
  m_LastRun = { true, Resident().Algorithms(), 1 };
  LogRun(ClassNameOf(*this), m_LastRun);
}
} // namespace cudafilters::python
