#include "wrapping/catalog/Errors.h"

#include "itkMacro.h"

#include <regex>

namespace cudafilters::catalog
{
std::string
OneLine(const std::exception & error)
{
  if (dynamic_cast<const std::bad_alloc *>(&error) != nullptr)
  {
    return "out of memory";
  }
  const auto *      fromItk = dynamic_cast<const itk::ExceptionObject *>(&error);
  const std::string text = fromItk != nullptr ? fromItk->GetDescription() : error.what();
  const std::regex  noise(R"((ITK ERROR|itk::ERROR): |\(0x[0-9a-f]+\)|\s+$)");
  return std::regex_replace(std::regex_replace(text, noise, ""), std::regex(R"(\s*\n\s*)"), " ");
}
} // namespace cudafilters::catalog
