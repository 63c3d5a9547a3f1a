#include "wrapping/files/bytes/Damage.h"

#include <iomanip>
#include <sstream>

namespace cudafilters::files
{
void
RequireBytes(std::uintmax_t present, double promised)
{
  if (static_cast<double>(present) < promised)
  {
    std::ostringstream text;
    text << "the file is cut short: it holds " << present << " of " << std::fixed << std::setprecision(0) << promised
         << " bytes";
    throw std::runtime_error(text.str());
  }
}
} // namespace cudafilters::files
