#include "wrapping/jobs/TableText.h"

#include <charconv>

namespace cudafilters::jobs
{
using catalog::Column;

namespace
{
/** A real number gets a point, so that readers take its column for real too. */
std::string
NumberText(const Column & column, std::size_t row, const char * missing)
{
  const catalog::Number number = column.numbers[row];
  if (!std::isfinite(number))
  {
    return missing;
  }
  if (column.kind == Column::Kind::Whole)
  {
    return number < 0 ? std::to_string(static_cast<std::int64_t>(number))
                      : std::to_string(static_cast<std::uint64_t>(number));
  }
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<double>(number)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/** A spreadsheet would run text that begins like a formula, even within quotes. An apostrophe keeps it text. */
std::string
CsvText(const std::string & text)
{
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool        looksLikeFormula = first != std::string::npos && text.find_first_of("=+-@") == first;
  if (!looksLikeFormula && text.find_first_of("\",;\t\r\n") == std::string::npos)
  {
    return text;
  }
  std::string quoted = looksLikeFormula ? "\"'" : "\"";
  std::for_each(text.begin(), text.end(), [&](char letter) { quoted.append(letter == '"' ? 2 : 1, letter); });
  return quoted + '"';
}

std::string
JsonText(const std::string & text)
{
  std::string quoted = "\"";
  for (const char letter : text)
  {
    if (const auto code = static_cast<unsigned char>(letter); code < ' ' || letter == '"' || letter == '\\')
    {
      quoted.append("\\u00").append(1, "012345"[code / 16]).append(1, "0123456789abcdef"[code % 16]);
    }
    else
    {
      quoted += letter;
    }
  }
  return quoted + '"';
}
} // namespace

std::string
ToCsv(const catalog::LabelTable & table)
{
  std::string text;
  const auto  addLine = [&](const auto & fieldOf) {
    std::for_each(
      table.columns.begin(), table.columns.end(), [&](const Column & column) { text.append(fieldOf(column)) += ','; });
    text.back() = '\n';
  };
  addLine([](const Column & column) { return column.name; });
  for (std::size_t row = 0; row < table.RowCount(); ++row)
  {
    addLine([row](const Column & column) {
      return column.kind == Column::Kind::Text ? CsvText(column.texts[row]) : NumberText(column, row, "");
    });
  }
  return text;
}

std::string
ToJson(const catalog::LabelTable & table)
{
  std::string text = "[";
  for (std::size_t row = 0; row < table.RowCount(); ++row)
  {
    const char * before = row == 0 ? "\n  {\"" : ",\n  {\"";
    for (const Column & column : table.columns)
    {
      text.append(std::exchange(before, ", \"")).append(column.name).append("\": ");
      text += column.kind == Column::Kind::Text ? JsonText(column.texts[row]) : NumberText(column, row, "null");
    }
    text += '}';
  }
  return text + "\n]\n";
}
} // namespace cudafilters::jobs
