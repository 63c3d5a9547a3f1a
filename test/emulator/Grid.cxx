#include "Grid.h"

#include <boost/context/detail/fcontext.hpp>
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
namespace context = boost::context;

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

/** Runs one device thread after another, and is never destroyed.
 * Boost's own fiber class must stay on one host thread; its bare contexts may move between them. */
class Fiber
{
public:
  Fiber()
  {
    const context::stack_context stack = context::protected_fixedsize_stack(std::size_t{ 512 } << 10).allocate();
    m_Own = { static_cast<char *>(stack.sp) - stack.size, stack.size };
    m_Self = context::detail::make_fcontext(stack.sp, stack.size, Serve);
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
    m_Self = context::detail::jump_fcontext(m_Self, this).fctx;
    ConfirmSwitch(m_Own);
  }

  void
  Suspend()
  {
    AnnounceSwitch(m_Scheduler);
    m_Other = context::detail::jump_fcontext(m_Other, nullptr).fctx;
    ConfirmSwitch(m_Scheduler);
  }

private:
  static void
  Serve(context::detail::transfer_t first)
  {
    Fiber & fiber = *static_cast<Fiber *>(first.data);
    fiber.m_Other = first.fctx;
    ConfirmSwitch(fiber.m_Scheduler);
    for (;;)
    {
      (*fiber.m_Thread)();
      fiber.m_Thread = nullptr;
      fiber.Suspend();
    }
  }

  context::detail::fcontext_t   m_Self;
  context::detail::fcontext_t   m_Other = nullptr;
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
