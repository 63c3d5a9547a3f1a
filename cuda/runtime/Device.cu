#include "cuda/runtime/Device.h"

#include "cuda/core/Tuning.h"
#include "cuda/runtime/Calls.cuh"
#include "cuda/runtime/Card.h"
#include "cuda/runtime/Context.h"
#include "cuda/runtime/DriverContexts.h"
#include "cuda/runtime/EarlyStart.h"
#include "cuda/runtime/Settings.h"
#include "cuda/runtime/System.h"

#include <atomic>
#include <chrono>
#include <optional>
#include <utility>

namespace cudafilters
{
namespace
{
using internal::Card;
using internal::CardNumbering;
using internal::CardProcess;
using internal::ReadCardNumbering;

/** The process that first tried to start CUDA in itself, or zero. */
std::atomic<long> owner{ 0 };

std::atomic<bool> isStartedHere{ false };

/** The program of a CardProcess, or null if CUDA is to start here. Forked children keep it. */
std::atomic<const std::filesystem::path *> helperProgram{ nullptr };

std::atomic<unsigned long long> latestContextId{ 0 };

thread_local const internal::DeviceScope * innermostScope = nullptr;

/** Starts CUDA when it is first needed, and again whenever the last start no longer holds. */
class Starter
{
public:
  static Starter &
  Get()
  {
    return internal::OfThisProcess<Starter>();
  }

  /** Whether a start has ended in success, or in a failure that will not pass. */
  bool
  IsStarted() const
  {
    return m_IsStarted;
  }

  std::pair<const Card *, std::shared_ptr<CardProcess>>
  GetCard(bool mustBeHere)
  {
    const bool isForked = internal::IsForkedChild();
    if (isForked && (mustBeHere || helperProgram == nullptr))
    {
      static const auto & forked = *new Card{ { "this process was forked after CUDA started", "" } };
      return { &forked, nullptr };
    }
    const int             number = m_IsStarted ? 0 : cudafilters::GetCard(); // Which may throw.
    const std::lock_guard lock(m_Mutex);
    const bool            isStale =
      m_Card != nullptr && m_Card->contextId != 0 &&
      (mustBeHere || m_Card->numbering != ReadCardNumbering() || (m_Process && !m_Process->IsAlive()));
    if (m_Card == nullptr || m_Card->mayRecover || isStale)
    {
      Start(m_IsStarted ? m_Card->info.card : number, !isForked && (mustBeHere || BelongsHere()));
    }
    return { m_Card, m_Process };
  }

  void
  StartEarly(internal::EarlyStart extent)
  {
    const int             number = cudafilters::GetCard();
    const std::lock_guard lock(m_Mutex);
    if (m_Card != nullptr || BelongsHere())
    {
      return;
    }
    if (!m_Early.Serves(number))
    {
      m_Early = { std::make_shared<CardProcess>(*helperProgram), number, ReadCardNumbering(), {} };
      m_Early.process->Post(internal::LoadDriver, &number, sizeof(number));
    }
    if (extent == internal::EarlyStart::Context && !m_Early.timeOfContext)
    {
      m_Early.timeOfContext = Clock::now();
      m_Early.process->Post(internal::MakeContext, &number, sizeof(number));
    }
  }

  double
  SecondsSinceEarlyStart()
  {
    const std::unique_lock lock(m_Mutex, std::try_to_lock); // Small work need not wait for another thread's start.
    return lock && m_Early.timeOfContext ? std::chrono::duration<double>(Clock::now() - *m_Early.timeOfContext).count()
                                         : 0;
  }

private:
  using Clock = std::chrono::steady_clock;

  struct EarlyHelper
  {
    std::shared_ptr<CardProcess>     process;
    int                              card = 0;
    CardNumbering                    numbering;
    std::optional<Clock::time_point> timeOfContext;

    bool
    Serves(int number) const
    {
      return process && card == number && numbering == ReadCardNumbering() && process->IsAlive();
    }
  };

  static bool
  BelongsHere()
  {
    return isStartedHere || helperProgram == nullptr || internal::HasProgramStartedCuda();
  }

  void
  Start(int number, bool isHere)
  {
    Card card{ {}, {}, true, isHere ? 0 : ++m_LastContextId, ReadCardNumbering() };
    card.info.card = number;
    card.info.runtimeVersion = CUDART_VERSION;
    m_Process = !isHere && m_Early.Serves(number) ? m_Early.process : nullptr;
    m_Early = {};
    owner = isHere ? internal::ProcessId() : owner.load();
    try
    {
      m_Process = isHere || m_Process ? m_Process : std::make_shared<CardProcess>(*helperProgram);
      CardProcess::OfThisThread() = m_Process.get();
      InspectCard(card);
    }
    catch (const internal::GpuUnavailable & error)
    {
      card.info.problem = error.what();
      m_Process = nullptr;
    }
    CardProcess::OfThisThread() = nullptr;
    if (m_Card == nullptr || !card.mayRecover || card.info.problem != m_Card->info.problem)
    {
      m_Card = new Card(card);
    }
    m_IsStarted = !card.mayRecover;
    isStartedHere = isHere && card.info.problem.empty();
  }

  std::mutex                   m_Mutex;
  std::atomic<bool>            m_IsStarted{ false };
  const Card *                 m_Card = nullptr;
  std::shared_ptr<CardProcess> m_Process;
  EarlyHelper                  m_Early;
  unsigned long long           m_LastContextId = 1ULL << 63;
};

const Card &
TheCard()
{
  return innermostScope != nullptr ? innermostScope->GetCard() : *Starter::Get().GetCard(false).first;
}
} // namespace

const DeviceInfo &
GetDeviceInfo()
{
  return TheCard().info;
}

namespace internal
{
void
UseCardProcess(const std::filesystem::path & program)
{
  static const auto & kept = *new std::filesystem::path(program);
  helperProgram = &kept;
}

void
StartDeviceEarly(EarlyStart extent)
try
{
  if (GetDefaultDeviceMode() != DeviceMode::Cpu)
  {
    Starter::Get().StartEarly(extent);
  }
}
catch (const std::exception &) // NOLINT(bugprone-empty-catch)
{}

double
SecondsSinceEarlyStart()
{
  return Starter::Get().SecondsSinceEarlyStart();
}

bool
IsDeviceStarted()
{
  return Starter::Get().IsStarted() || (IsForkedChild() && helperProgram == nullptr);
}

bool
IsForkedChild()
{
  return owner != 0 && owner != ProcessId();
}

unsigned long long
ContextId()
{
  return innermostScope != nullptr ? innermostScope->GetContextId() : latestContextId.load();
}

void
WaitForCallersWork()
{
  if (!isStartedHere || IsForkedChild())
  {
    return;
  }
  FinishAllContexts(innermostScope != nullptr ? innermostScope->GetCallersContext() : nullptr);
}

DeviceLimits
GetDeviceLimits()
{
  DeviceLimits limits = TheCard().limits;
  if (const std::size_t pretended = GlobalTuning().sharedMemoryPerBlock; pretended != 0)
  {
    limits.sharedMemoryPerBlock = pretended;
  }
  return limits;
}

DeviceScope::DeviceScope(Memory memory)
  : m_Outer(innermostScope)
{
  CardProcess * const outerProcess = std::exchange(CardProcess::OfThisThread(), nullptr);
  try
  {
    std::tie(m_Card, m_Process) = Starter::Get().GetCard(memory == Memory::Callers);
    if (!m_Card->info.problem.empty())
    {
      throw GpuUnavailable(m_Card->info.problem);
    }
    m_ContextId = m_Card->contextId;
    if (!m_Process)
    {
      m_CallersContext = EnterCard(m_Card->info.card);
      m_ContextId = IdOfCurrentContext();
    }
  }
  catch (...)
  {
    CardProcess::OfThisThread() = outerProcess;
    throw;
  }
  latestContextId = m_ContextId;
  CardProcess::OfThisThread() = m_Process.get();
  innermostScope = this;
}

DeviceScope::~DeviceScope() // NOLINT(bugprone-exception-escape): the constructor has found the functions.
{
  innermostScope = m_Outer;
  CardProcess::OfThisThread() = m_Outer != nullptr ? m_Outer->m_Process.get() : nullptr;
  if (!m_Process)
  {
    RestoreContext(m_CallersContext);
  }
}
} // namespace internal
} // namespace cudafilters
