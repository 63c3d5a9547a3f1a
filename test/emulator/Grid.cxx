#include "Grid.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <deque>
#include <numeric>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace emulator
{
namespace
{
struct Stack
{
  const void * bottom = nullptr;
  std::size_t  size = 0;
};

/** Tells the address sanitizer about a change of stack. Boost does so itself only in its far slower
 * ucontext variant. */
void
AnnounceSwitch([[maybe_unused]] const Stack & to)
{
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, to.bottom, to.size);
#endif
}

void
ConfirmSwitch([[maybe_unused]] Stack & from)
{
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &from.bottom, &from.size);
#endif
}

/** Runs one device thread after another, and is never destroyed. */
class Fiber
{
public:
  Fiber()
  {
    boost::context::protected_fixedsize_stack allocator(std::size_t{ 512 } << 10);
    const boost::context::stack_context       stack = allocator.allocate();
    m_Own = { static_cast<char *>(stack.sp) - stack.size, stack.size };
    const auto serve = [this](boost::context::fiber && scheduler) -> boost::context::fiber {
      m_Other = std::move(scheduler);
      ConfirmSwitch(m_Scheduler);
      for (;;)
      {
        (*m_Thread)();
        m_Thread = nullptr;
        Suspend();
      }
    };
    m_Self = { std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack), allocator, serve };
  }

  void
  Assign(const std::function<void()> & thread)
  {
    m_Thread = &thread;
  }

  bool
  IsDone() const
  {
    return m_Thread == nullptr;
  }

  void
  Resume()
  {
    AnnounceSwitch(m_Own);
    m_Self = std::move(m_Self).resume();
    ConfirmSwitch(m_Own);
  }

  /** Not inlined: a fiber may wake on another host thread, so Boost must look up its thread-local state anew. */
  [[gnu::noinline]] void
  Suspend()
  {
    AnnounceSwitch(m_Scheduler);
    m_Other = std::move(m_Other).resume();
    ConfirmSwitch(m_Scheduler);
  }

private:
  boost::context::fiber         m_Self;
  boost::context::fiber         m_Other;
  Stack                         m_Own;
  Stack                         m_Scheduler;
  const std::function<void()> * m_Thread = nullptr;
};

std::deque<Fiber> &
Fibers()
{
  static auto & fibers = *new std::deque<Fiber>;
  return fibers;
}

std::vector<unsigned int>
Shuffled(unsigned int count, std::minstd_rand & random)
{
  std::vector<unsigned int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}
} // namespace

void
RunGrid(const cudaLaunchConfig_t & configuration, const std::function<void()> & thread, std::minstd_rand & random)
{
  blockDim = configuration.blockDim;
  std::deque<Fiber> & fibers = Fibers();
  while (fibers.size() < blockDim.x)
  {
    fibers.emplace_back();
  }

  std::vector<unsigned char> shared(configuration.dynamicSmemBytes);
  sharedMemory = shared.data();
  for (const unsigned int block : Shuffled(configuration.gridDim.x, random))
  {
    blockIdx.x = block;
    std::fill(shared.begin(), shared.end(), Poison);
    std::vector<unsigned int> running = Shuffled(blockDim.x, random);
    for (const unsigned int index : running)
    {
      fibers[index].Assign(thread);
    }
    while (!running.empty())
    {
      for (const unsigned int index : running)
      {
        threadIdx.x = index;
        fibers[index].Resume();
      }
      running.erase(
        std::remove_if(running.begin(), running.end(), [&](unsigned int index) { return fibers[index].IsDone(); }),
        running.end());
      std::reverse(running.begin(), running.end());
    }
  }
}
} // namespace emulator

void
__syncthreads() // NOLINT(readability-identifier-naming, bugprone-reserved-identifier)
{
  emulator::Fibers()[threadIdx.x].Suspend();
}
