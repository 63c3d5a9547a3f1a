#ifndef cudafilters_TextHeader_h
#define cudafilters_TextHeader_h

#include <istream>
#include <optional>
#include <string>
#include <vector>

/** The headers of NRRD and MetaImage are kept as the lines that their author wrote. */
namespace cudafilters::files
{
/** The shortest that reads back as the same number. */
std::string
ToText(double number);

std::string
ToText(double number, int significantDigits);

/** Nothing unless the text starts with a number. Ignores the locale. */
std::optional<double>
ToNumber(std::string_view text);

std::string
Join(const std::vector<double> & numbers, const char * separator = " ");

std::string_view
Trimmed(std::string_view text);

bool
StartsWith(std::string_view text, std::string_view prefix);

/** Without its line break of either kind. Nothing at the end of the stream. */
std::optional<std::string>
ReadLine(std::istream & stream);

class TextHeader
{
public:
  /** Gives the one name of a line's field, whichever of its spellings the line has. */
  using FieldOf = std::string (*)(std::string_view line);

  /** `separator` stands between a new field and its value. */
  TextHeader(FieldOf fieldOf, const char * separator)
    : m_FieldOf(fieldOf)
    , m_Separator(separator)
  {}

  void
  Append(std::string line);

  bool
  Has(std::string_view field) const;

  /** In the place of the field's line, or else at the end. */
  void
  Set(const std::string & field, const std::string & value);

  void
  Remove(std::string_view field);

  std::string
  Text() const;

private:
  FieldOf                  m_FieldOf;
  const char *             m_Separator;
  std::vector<std::string> m_Lines;
};
} // namespace cudafilters::files

#endif
