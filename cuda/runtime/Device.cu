#include "cuda/runtime/Device.h"

#include "cuda/core/Tuning.h"
#include "cuda/runtime/Calls.cuh"
#include "cuda/runtime/Context.h"
#include "cuda/runtime/EarlyStart.h"
#include "cuda/runtime/Settings.h"
#include "cuda/runtime/System.h"

#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <optional>
#include <utility>

namespace cudafilters
{
namespace
{
using internal::CallCuda;
using internal::CardProcess;
using internal::Check;

/** The process that first tried to start CUDA in itself, or zero. */
std::atomic<long> owner{ 0 };

std::atomic<bool> isStartedHere{ false };

/** The program of a CardProcess, or null if CUDA is to start here. Forked children keep it. */
std::atomic<const std::filesystem::path *> helperProgram{ nullptr };

std::atomic<unsigned long long> latestContextId{ 0 };

thread_local const internal::DeviceScope * innermostScope = nullptr;

template <typename TFunction>
TFunction *
FindInDriver(const char * name)
{
  void * function = nullptr;
#if CUDART_VERSION >= 12050
  Check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), "start");
#else
  Check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), "start");
#endif
  if (function == nullptr)
  {
    throw internal::GpuUnavailable(std::string("the NVIDIA driver lacks ") + name);
  }
  return reinterpret_cast<TFunction *>(function);
}

/** Saves and restores the caller's context through the driver API. The runtime API could restore the caller's card only
 * by creating a context on it, which takes device memory. */
struct Contexts
{
  int (*getCurrent)(void **) = FindInDriver<int(void **)>("cuCtxGetCurrent");
  int (*setCurrent)(void *) = FindInDriver<int(void *)>("cuCtxSetCurrent");
  int (*getId)(void *, unsigned long long *) = FindInDriver<int(void *, unsigned long long *)>("cuCtxGetId");
  int (*synchronize)() = FindInDriver<int()>("cuCtxSynchronize");
  int (*countCards)(int *) = FindInDriver<int(int *)>("cuDeviceGetCount");
  int (*getState)(int,
                  unsigned int *,
                  int *) = FindInDriver<int(int, unsigned int *, int *)>("cuDevicePrimaryCtxGetState");
  int (*retain)(void **, int) = FindInDriver<int(void **, int)>("cuDevicePrimaryCtxRetain");
  int (*release)(int) = FindInDriver<int(int)>("cuDevicePrimaryCtxRelease");
};

const Contexts &
TheContexts()
{
  static const Contexts contexts;
  return contexts;
}

/** Makes the card current in this process, and returns the context that was current before. */
void *
Enter(int card)
{
  void * callers = nullptr;
  TheContexts().getCurrent(&callers);
  const cudaError_t status = internal::ClearError(cudaSetDevice(card));
  if (status != cudaSuccess)
  {
    TheContexts().setCurrent(callers);
  }
  Check(status, "select the card");
  return callers;
}

/** An empty kernel, which loads only if the library holds code that this card can run. */
__global__ void
Probe()
{}

std::string
Dotted(int major, int minor)
{
  return std::to_string(major) + "." + std::to_string(minor);
}

/** The variables that decide which card a number stands for. */
using CardNumbering = std::array<std::optional<std::string>, 2>;

CardNumbering
ReadCardNumbering()
{
  const auto read = [](const char * name) {
    const char * value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  };
  return { read("CUDA_VISIBLE_DEVICES"), read("CUDA_DEVICE_ORDER") };
}

/** What CUDA tells of a card before it has a context there. */
struct Properties
{
  char        name[256];
  int         major;
  int         minor;
  int         multiprocessors;
  int         floatsPerDouble;
  int         computeMode;
  std::size_t memoryBytes;
  std::size_t sharedMemoryPerBlock;
};

cudaError_t
ReadProperties(int card, Properties & to)
{
  cudaDeviceProp    from{};
  const cudaError_t status = cudaGetDeviceProperties(&from, card);
  if (status == cudaSuccess)
  {
    to = {
      {}, from.major, from.minor, from.multiProcessorCount, 0, 0, from.totalGlobalMem, from.sharedMemPerBlockOptin
    };
    std::string_view(from.name).copy(to.name, sizeof(to.name) - 1);
    cudaDeviceGetAttribute(&to.floatsPerDouble, cudaDevAttrSingleToDoublePrecisionPerfRatio, card);
    cudaDeviceGetAttribute(&to.computeMode, cudaDevAttrComputeMode, card);
  }
  return status;
}
} // namespace

/** The outcome of one start. Never destroyed: callers keep references, and filters may run while the process exits. */
struct internal::Card
{
  DeviceInfo   info;
  DeviceLimits limits{};

  /** Whether a later start may succeed where this one failed, as when other programs filled the card. */
  bool mayRecover = false;

  /** Used only with a CardProcess. CUDA's own context ids stay below these. */
  unsigned long long contextId = 0;
  CardNumbering      numbering{};
};

namespace
{
using internal::Card;

/** Throws GpuUnavailable. */
void
Inspect(Card & card)
{
  DeviceInfo & info = card.info;
  Check(CallCuda(info.driverVersion, [](int * version) { return cudaDriverGetVersion(version); }),
        "ask for the driver");
  card.mayRecover = false;
  if (info.driverVersion == 0)
  {
    throw internal::GpuUnavailable("no NVIDIA driver is installed");
  }
  if (info.driverVersion / 1000 < info.runtimeVersion / 1000)
  {
    throw internal::GpuUnavailable("the NVIDIA driver supports CUDA " +
                                   Dotted(info.driverVersion / 1000, info.driverVersion % 1000 / 10) +
                                   ", and this build needs " + Dotted(info.runtimeVersion / 1000, 0));
  }
  const auto check = [&card](cudaError_t status, const std::string & action) {
    card.mayRecover = status != cudaSuccess && status != cudaErrorNoDevice && status != cudaErrorInvalidDevice &&
                      status != cudaErrorNoKernelImageForDevice && status != cudaErrorUnsupportedPtxVersion;
    Check(status, action.c_str());
  };

  Properties properties{};
  check(CallCuda(properties, [number = info.card](Properties * to) { return ReadProperties(number, *to); }),
        "find card " + std::to_string(info.card));
  info.name = properties.name;
  info.computeCapability = 10 * properties.major + properties.minor;
  info.memoryBytes = properties.memoryBytes;
  info.sharedMemoryPerBlock = properties.sharedMemoryPerBlock;
  card.limits = { info.sharedMemoryPerBlock, properties.multiprocessors, properties.floatsPerDouble > 4 };

  const bool isHere = CardProcess::OfThisThread() == nullptr;
  if (!isHere && properties.computeMode == cudaComputeModeExclusiveProcess && GetDefaultDeviceMode() != DeviceMode::Gpu)
  {
    throw internal::GpuUnavailable("the card admits one process, and this program may need it itself; "
                                   "CUDAFILTERS_DEVICE=gpu takes it all the same");
  }
  card.mayRecover = true;
  void * callersContext = isHere ? Enter(info.card) : nullptr;
  check(isHere ? cudaSuccess : CallCuda([number = info.card] { return internal::SelectCardOfHelper(number); }),
        "select the card");
  const cudaError_t status = CallCuda([] {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, Probe);
  });
  if (isHere)
  {
    TheContexts().setCurrent(callersContext);
  }
  check(status,
        "load this build's kernels on the " + info.name + " (compute capability " +
          Dotted(properties.major, properties.minor) + ")");
}

/** In the helper: the slow parts of Inspect. */
template <internal::EarlyStart VExtent>
void
PrepareCard(void * message)
{
  const int          number = *static_cast<const int *>(message);
  Properties         properties{};
  cudaFuncAttributes attributes{};
  if (ReadProperties(number, properties) == cudaSuccess && VExtent == internal::EarlyStart::Context &&
      properties.computeMode != cudaComputeModeExclusiveProcess && cudaSetDevice(number) == cudaSuccess)
  {
    cudaFuncGetAttributes(&attributes, Probe);
  }
}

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
    using internal::EarlyStart;
    const int             number = cudafilters::GetCard();
    const std::lock_guard lock(m_Mutex);
    if (m_Card != nullptr || BelongsHere())
    {
      return;
    }
    if (!m_Early.Serves(number))
    {
      m_Early = { std::make_shared<CardProcess>(*helperProgram), number, ReadCardNumbering(), {} };
      m_Early.process->Post(PrepareCard<EarlyStart::Driver>, &number, sizeof(number));
    }
    if (extent == EarlyStart::Context && !m_Early.timeOfContext)
    {
      m_Early.timeOfContext = Clock::now();
      m_Early.process->Post(PrepareCard<EarlyStart::Context>, &number, sizeof(number));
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
      Inspect(card);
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
  const Contexts & driver = TheContexts();
  const auto       finish = [&driver](void * context) {
    if (context != nullptr && driver.setCurrent(context) == 0)
    {
      driver.synchronize();
    }
  };
  void * current = nullptr;
  int    cards = 0;
  driver.getCurrent(&current);
  driver.countCards(&cards);
  for (int card = 0; card < cards; ++card)
  {
    unsigned int flags = 0;
    int          isActive = 0;
    void *       primary = nullptr;
    if (driver.getState(card, &flags, &isActive) == 0 && isActive != 0 && driver.retain(&primary, card) == 0)
    {
      finish(primary);
      driver.release(card);
    }
  }
  void * const callers = innermostScope != nullptr ? innermostScope->GetCallersContext() : nullptr;
  finish(callers == current ? nullptr : callers);
  driver.setCurrent(current);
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
      m_CallersContext = Enter(m_Card->info.card);
      TheContexts().getId(nullptr, &m_ContextId);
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
    TheContexts().setCurrent(m_CallersContext);
  }
}
} // namespace internal
} // namespace cudafilters
