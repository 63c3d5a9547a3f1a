#include "cuda/runtime/Settings.h"

#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace cudafilters
{
namespace
{
constexpr std::array<std::string_view, 3> ModeNames{ "auto", "gpu", "cpu" };

/** A value that code may set from any thread. */
template <typename T>
class Override
{
public:
  void
  Set(T value)
  {
    m_Value = value;
    m_IsSet = true;
  }

  template <typename TDefault>
  T
  ValueOr(TDefault getDefault) const
  {
    return m_IsSet ? m_Value.load() : getDefault();
  }

private:
  std::atomic<T>    m_Value{};
  std::atomic<bool> m_IsSet{ false };
};

Override<DeviceMode>  deviceMode;
Override<int>         chosenCard;
Override<std::size_t> memoryLimit;
Override<std::size_t> pinnedMemoryLimit;

template <typename T>
T
FromEnvironment(const char * name, T (*parse)(std::string_view), T unset)
{
  const char * text = std::getenv(name);
  if (text == nullptr || *text == '\0')
  {
    return unset;
  }
  try
  {
    return parse(text);
  }
  catch (const std::invalid_argument & error)
  {
    throw std::invalid_argument(std::string(name) + ": " + error.what());
  }
}

std::string
ToLowerCase(std::string_view text)
{
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

bool
ParseSwitch(std::string_view text)
{
  if (text != "0" && text != "1")
  {
    throw std::invalid_argument("'" + std::string(text) + "' is not 0 or 1");
  }
  return text == "1";
}

int
ParseCard(std::string_view text)
{
  int card = -1;
  if (std::from_chars(text.data(), text.data() + text.size(), card).ptr != text.data() + text.size() || card < 0)
  {
    throw std::invalid_argument("'" + std::string(text) + "' is not a card's number, such as 0 or 1");
  }
  return card;
}
} // namespace

std::ostream &
operator<<(std::ostream & stream, DeviceMode mode)
{
  return stream << ModeNames.at(static_cast<std::size_t>(mode));
}

DeviceMode
ParseDeviceMode(std::string_view text)
{
  const auto position = std::find(ModeNames.begin(), ModeNames.end(), ToLowerCase(text)) - ModeNames.begin();
  if (static_cast<std::size_t>(position) == ModeNames.size())
  {
    throw std::invalid_argument("'" + std::string(text) + "' is not auto, gpu or cpu");
  }
  return static_cast<DeviceMode>(position);
}

std::size_t
ParseByteCount(std::string_view text)
{
  std::istringstream stream(ToLowerCase(text));
  stream.imbue(std::locale::classic());
  double count = -1;
  if (stream >> count && count >= 0)
  {
    std::string suffix;
    std::getline(stream >> std::ws, suffix);
    for (const std::string unit : { "", "k", "m", "g", "t" })
    {
      const bool matches = suffix == unit || suffix == unit + "b" || (!unit.empty() && suffix == unit + "ib");
      if (matches && count < std::ldexp(1.0, 63) && (count == 0 || count >= 1))
      {
        return static_cast<std::size_t>(count);
      }
      count *= 1024;
    }
  }
  throw std::invalid_argument("'" + std::string(text) + "' is not a size such as 512M or 2G");
}

DeviceMode
GetDefaultDeviceMode()
{
  return deviceMode.ValueOr([] { return FromEnvironment("CUDAFILTERS_DEVICE", ParseDeviceMode, DeviceMode::Auto); });
}

void
SetDefaultDeviceMode(DeviceMode mode)
{
  deviceMode.Set(mode);
}

int
GetCard()
{
  return chosenCard.ValueOr([] { return FromEnvironment("CUDAFILTERS_CARD", ParseCard, 0); });
}

void
SetCard(int card)
{
  if (card < 0)
  {
    throw std::invalid_argument("a card's number cannot be " + std::to_string(card));
  }
  if (internal::IsDeviceStarted() && card != GetDeviceInfo().card)
  {
    throw std::logic_error("choose the card before CUDA starts; it runs on card " +
                           std::to_string(GetDeviceInfo().card));
  }
  chosenCard.Set(card);
}

std::size_t
GetMemoryLimit()
{
  return memoryLimit.ValueOr([] { return FromEnvironment("CUDAFILTERS_MEMORY_LIMIT", ParseByteCount, std::size_t{}); });
}

void
SetMemoryLimit(std::size_t bytes)
{
  memoryLimit.Set(bytes);
}

std::size_t
GetPinnedMemoryLimit()
{
  static const std::size_t quarter = internal::UsableMemoryBytes() / 4;
  return pinnedMemoryLimit.ValueOr([] { return quarter; });
}

void
SetPinnedMemoryLimit(std::size_t bytes)
{
  pinnedMemoryLimit.Set(bytes);
}

void
internal::CheckEnvironment()
{
  GetDefaultDeviceMode();
  GetCard();
  GetMemoryLimit();
  IsLogEnabled();
}

bool
internal::IsLogEnabled()
{
  return FromEnvironment("CUDAFILTERS_LOG", ParseSwitch, false);
}
} // namespace cudafilters
