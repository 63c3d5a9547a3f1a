#ifndef cudafilters_Jumps_h
#define cudafilters_Jumps_h

#include <csetjmp>
#include <stdexcept>
#include <string>

namespace cudafilters::files
{
/** libpng and libjpeg leave an error only by a jump. This turns that into an exception. */
class Jumps
{
public:
  /** While it is in the library, `call` must hold nothing that has a destructor. */
  template <typename TCall>
  void
  Run(const char * failure, TCall call)
  {
    if (setjmp(m_Target) != 0)
    {
      throw std::runtime_error(failure + (": " + m_Message));
    }
    call();
  }

  [[noreturn]] void
  Leave(const char * message)
  {
    m_Message = message;
    std::longjmp(m_Target, 1);
  }

private:
  std::jmp_buf m_Target{};
  std::string  m_Message;
};
} // namespace cudafilters::files

#endif
