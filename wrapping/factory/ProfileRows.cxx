// Times a program's filters, and says why each ran where it did.
#include "itkCudaFilterBase.h"
#include "wrapping/catalog/Profile.h"
#include "wrapping/catalog/Table.h"
#include "wrapping/factory/Profiler.h"

#include <cerrno>
#include <chrono>
#include <cxxabi.h>

namespace cudafilters::profiler
{
namespace
{
std::string
Without(std::string text, std::string_view part)
{
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;)
  {
    text.erase(at, part.size());
  }
  return text;
}

/** As in `Image<float, 3u>, Image<float, 3u>`. */
std::string
TemplateArgumentsOf(const itk::ProcessObject & filter)
{
  const std::unique_ptr<char, void (*)(void *)> name(
    abi::__cxa_demangle(typeid(filter).name(), nullptr, nullptr, nullptr), std::free);
  const std::string type = Without(name ? name.get() : "", "itk::");
  const std::size_t begin = type.find('<') + 1;
  return type.substr(begin, type.find_last_not_of(' ', type.size() - 2) + 1 - begin);
}

std::string
ExplainCpu(const itk::ProcessObject & filter, const std::string & name)
{
  const auto & all = catalog::Filters();
  const bool   makesLabelMap =
    name == "LabelImageToShapeLabelMapFilter" || name == "LabelImageToStatisticsLabelMapFilter";
  const std::string own = makesLabelMap                     ? "LabelShapes"
                          : name == "N4BiasFieldCorrection" ? "BiasLattice"
                                                            : Without(name, "RegistrationFilter");
  const auto        entry = std::find_if(all.begin(), all.end(), [&](const auto * each) { return each->name == own; });
  if (entry == all.end() || dynamic_cast<const catalog::Composite *>(*entry) != nullptr)
  {
    return "we have no such filter";
  }
  if (!(*entry)->paysForTransfers)
  {
    return "too little work to pay for the transfers";
  }
  const std::string arguments = TemplateArgumentsOf(filter);
  const std::string image = arguments.substr(0, arguments.find_first_of("<,"));
  return image == "Image" || image == "VectorImage" || image.find("Adaptor") != std::string::npos
           ? "the plug-in does not replace it for <" + arguments + ">"
           : "the program has an image class of its own, " + image + ", for which it can call RegisterCudaFiltersFor";
}
} // namespace

void
Watch(Update update, void * filter, void * output)
{
  using Clock = std::chrono::steady_clock;
  if (internal::WithoutFactory::IsInForce()) // A part of one of our filters on the CPU.
  {
    return update(filter, output);
  }

  // A filter's update includes those of its sources and its parts, which get rows of their own.
  thread_local Clock::duration inRows{};
  const Clock::time_point      began = Clock::now() - inRows;
  update(filter, output);

  const Clock::duration own = Clock::now() - inRows - began;
  const auto &          process = *static_cast<const itk::ProcessObject *>(filter);
  const auto *          cuda = dynamic_cast<const itk::CudaFilterBase *>(&process);
  const std::string     name =
    Without(process.GetNameOfClass() + (cuda != nullptr ? std::strlen("Cuda") : 0), "ImageFilter");
  const RunReport report = cuda != nullptr ? cuda->GetLastRun() : RunReport{ false, ExplainCpu(process, name) };
  catalog::AddToProfile(
    program_invocation_short_name, name, report.ranOnGpu, report.detail, std::chrono::duration<double>(own).count());
  inRows = Clock::now() - began;
}
} // namespace cudafilters::profiler
