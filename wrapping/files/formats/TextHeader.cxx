#include "wrapping/files/formats/TextHeader.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace cudafilters::files
{
std::string
ToText(double number)
{
  // Sizes must not get an exponent, and adding zero takes the sign off a negative one.
  const bool           isPlain = number == 0 || (std::abs(number) > 1e-5 && std::abs(number) < 1e16);
  std::array<char, 32> text{};
  const auto           style = isPlain ? std::chars_format::fixed : std::chars_format::scientific;
  return { text.data(), std::to_chars(text.data(), text.data() + text.size(), number + 0.0, style).ptr };
}

std::string
ToText(double number, int significantDigits)
{
  std::array<char, 32> text{};
  return {
    text.data(),
    std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, significantDigits).ptr
  };
}

std::optional<double>
ToNumber(std::string_view text)
{
  text = Trimmed(text);
  text.remove_prefix(StartsWith(text, "+") ? 1 : 0);
  double number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc() ? std::optional(number)
                                                                                           : std::nullopt;
}

std::string
Join(const std::vector<double> & numbers, const char * separator)
{
  std::string text;
  for (const double number : numbers)
  {
    text += (text.empty() ? "" : separator) + ToText(number);
  }
  return text;
}

std::string_view
Trimmed(std::string_view text)
{
  constexpr std::string_view blanks(" \t\r\n\0", 5);
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool
StartsWith(std::string_view text, std::string_view prefix)
{
  return text.substr(0, prefix.size()) == prefix;
}

std::optional<std::string>
ReadLine(std::istream & stream)
{
  std::string line;
  if (!std::getline(stream, line))
  {
    return std::nullopt;
  }
  return line.substr(0, line.find_last_not_of('\r') + 1);
}

void
TextHeader::Append(std::string line)
{
  m_Lines.push_back(std::move(line));
}

bool
TextHeader::Has(std::string_view field) const
{
  return std::any_of(
    m_Lines.begin(), m_Lines.end(), [&](const std::string & line) { return m_FieldOf(line) == field; });
}

void
TextHeader::Set(const std::string & field, const std::string & value)
{
  const std::string replacement = field + m_Separator + value;
  if (!Has(field))
  {
    m_Lines.push_back(replacement);
  }
  std::replace_if(
    m_Lines.begin(), m_Lines.end(), [&](const std::string & line) { return m_FieldOf(line) == field; }, replacement);
}

void
TextHeader::Remove(std::string_view field)
{
  const auto isOfField = [&](const std::string & line) { return m_FieldOf(line) == field; };
  m_Lines.erase(std::remove_if(m_Lines.begin(), m_Lines.end(), isOfField), m_Lines.end());
}

std::string
TextHeader::Text() const
{
  std::string text;
  for (const std::string & line : m_Lines)
  {
    text += line + '\n';
  }
  return text;
}
} // namespace cudafilters::files
