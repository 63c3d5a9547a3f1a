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

Progress
AskingNowAndThen(const std::function<bool()> & isInterrupted)
{
  using Clock = std::chrono::steady_clock;
  return [&isInterrupted, asked = Clock::now(), goesOn = true](double /*share*/) mutable {
    constexpr std::chrono::milliseconds patience{ 50 };
    if (goesOn && Clock::now() - asked > patience)
    {
      goesOn = !isInterrupted();
      asked = Clock::now();
    }
    return goesOn;
  };
}
} // namespace

Images
Job::WithPixels(const std::vector<const void *> & inputs) const
{
  Images images;
  for (const void * pixels : inputs)
  {
    images.push_back((*this)[images.size()]);
    images.back().pixels = Borrow(pixels);
  }
  return images;
}

Block
Job::RunOnHost(const std::vector<const void *> & inputs, void * output, const std::function<bool()> & isInterrupted)
{
  const auto note = [this](std::string_view name, Number value) {
    m_Measures[std::string(name)] = static_cast<double>(value);
  };
  const Outcome outcome =
    Run(*this, WithPixels(inputs), { m_Mode, AskingNowAndThen(isInterrupted), Borrow(output), note });
  m_LastRun = outcome.report;
  return outcome.image.pixels;
}

Measures
Job::TryOnGpu(const std::vector<const void *> & inputs,
              const std::string &               className,
              const std::function<void *()> &   allocate,
              const std::function<bool()> &     isInterrupted)
{
  Outcome attempt = catalog::TryOnGpu(
    *this, WithPixels(inputs), className, [&] { return Borrow(allocate()); }, AskingNowAndThen(isInterrupted));
  m_LastRun = attempt.report;
  return std::move(attempt.measures);
}

const ResidentRun &
Job::Resident()
{
  return m_Resident ? *m_Resident : m_Resident.emplace(MakeGraph(*this));
}

std::size_t
Job::ScratchBytes()
{
  const DeviceScope scope(DeviceScope::Memory::Callers);
  return Resident().ScratchBytes() + Layout::Alignment;
}

void
Job::RunOnDevice(const std::vector<const void *> & inputs, void * output, void * scratch, Stream stream)
{
  const DeviceScope scope(DeviceScope::Memory::Callers);
  std::size_t       room = Resident().ScratchBytes() + Layout::Alignment;
  auto * aligned = static_cast<std::byte *>(std::align(Layout::Alignment, room - Layout::Alignment, scratch, room));
  Resident().Prepare(aligned, stream);
  Resident().Enqueue(inputs, { output }, aligned, stream);
  Resident().CheckPixels(aligned, stream);
  m_LastRun = { true, Resident().Algorithms(), 1 };
  LogRun(ClassNameOf(*this), m_LastRun);
}
} // namespace cudafilters::python
