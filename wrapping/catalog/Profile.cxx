#include "wrapping/catalog/Profile.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <map>
#include <sstream>
#include <vector>

namespace cudafilters::catalog
{
namespace
{
using ProfileRow = std::array<std::string, 6>;

std::string
Fixed(double number, int decimals)
{
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << number;
  return text.str();
}

std::string
Aligned(const std::vector<ProfileRow> & rows)
{
  std::array<int, std::tuple_size_v<ProfileRow>> widths{};
  for (const ProfileRow & row : rows)
  {
    std::transform(row.begin(), row.end() - 1, widths.begin(), widths.begin(), [](const std::string & cell, int width) {
      return std::max(width, static_cast<int>(cell.size()));
    });
  }
  std::ostringstream text;
  for (const ProfileRow & row : rows)
  {
    for (std::size_t column = 0; column < row.size(); ++column)
    {
      const bool isNumber = column == 2 || column == 3;
      text << (column > 0 ? "  " : "") << (isNumber ? std::right : std::left) << std::setw(widths[column])
           << row[column];
    }
    text << '\n';
  }
  return text.str();
}
} // namespace

void
AddToProfile(const std::string & caller,
             const std::string & call,
             bool                ranOnGpu,
             const std::string & detail,
             double              seconds)
{
  const char * path = std::getenv(ProfileVariable);
  if (std::error_code ignored; path == nullptr || !std::filesystem::exists(path, ignored))
  {
    return;
  }
  std::string line;
  for (std::string cell : { caller, call, std::string(ranOnGpu ? "gpu" : "cpu"), detail })
  {
    std::replace_if(cell.begin(), cell.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    line += cell + '\t';
  }
  // One write, so that the lines of several processes stay whole. An integer is the same in every locale.
  std::ofstream(path, std::ios::app) << line + std::to_string(static_cast<std::int64_t>(1e9 * seconds)) + '\n';
}

std::string
FormatProfile(const std::filesystem::path & file, const std::string & whole, double seconds)
{
  std::vector<ProfileRow>                      rows;
  std::map<ProfileRow, std::pair<int, double>> totals;
  std::ifstream                                lines(file);
  ProfileRow                                   key;
  for (std::string nanoseconds; std::getline(lines, key[0], '\t') && std::getline(lines, key[1], '\t') &&
                                std::getline(lines, key[4], '\t') && std::getline(lines, key[5], '\t') &&
                                std::getline(lines, nanoseconds);)
  {
    auto & [count, time] = totals[key];
    time += 1e-9 * std::atof(nanoseconds.c_str()); // NOLINT(bugprone-unchecked-string-to-number-conversion)
    if (++count == 1)
    {
      rows.push_back(key);
    }
  }

  if (rows.empty())
  {
    return whole + " took " + Fixed(seconds, 2) +
           " s. The profile is empty: it lists the calls of SimpleITK, itk and SciPy in Python, and the filters of "
           "a shared ITK in C++, and there were none. A copy of ITK that is linked into a program is out of its "
           "sight.\n";
  }

  std::map<std::string, double> byDevice;
  for (ProfileRow & row : rows)
  {
    const auto [count, time] = totals[row];
    byDevice[row[4]] += time;
    row[2] = std::to_string(count);
    row[3] = Fixed(time, 3);
  }
  const bool hasPrograms =
    std::any_of(rows.begin(), rows.end(), [](const ProfileRow & row) { return row[0].find(':') == std::string::npos; });
  rows.insert(rows.begin(), { hasPrograms ? "Program" : "Line", "Call", "Calls", "Seconds", "Ran on", "How or why" });
  return Aligned(rows) + whole + " took " + Fixed(seconds, 2) + " s; calls on the GPU " + Fixed(byDevice["gpu"], 2) +
         ", and on the CPU " + Fixed(byDevice["cpu"], 2) + ".\n";
}
} // namespace cudafilters::catalog
