// What the plug-in registers: the filters, and ITK's readers and writers with our compression.
#include "cuda/runtime/EarlyStart.h"
#include "itkCudaFilterBase.h"
#include "itkCudaFilterFactory.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"
#include "itkVersion.h"
#include "wrapping/catalog/LibraryFolder.h"
#include "wrapping/factory/MoreOverrides.h"
#include "wrapping/factory/Profiler.h"
#include "wrapping/factory/StandIns.h"
#include "wrapping/files/UncompressedCopy.h"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>

#include <utility>

namespace cudafilters::internal
{
namespace
{
using files::UncompressedCopy;

/** In Python, the accelerator knows better, and starts CUDA itself. */
bool
MayProgramNeedTheCard()
{
  void * const program = dlopen(nullptr, RTLD_LAZY);
  const auto   has = [program](const char * symbol) { return dlsym(program, symbol) != nullptr; };
  return has("cuInit") || has("cudaLaunchKernel") || has("Py_IsInitialized");
}

/** A large image takes about as long to read as CUDA takes to start. */
void
ExpectFiltersOf(const itk::ImageIOBase & file)
{
  if (file.GetIORegion().GetNumberOfPixels() >= 1 << 22 && !MayProgramNeedTheCard())
  {
    StartDeviceEarly(EarlyStart::Context);
  }
}

/** Keeps its parent's name, by which programs choose it. */
template <typename TParent>
class ThroughUncompressedCopy : public TParent
{
public:
  using Self = ThroughUncompressedCopy;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  void
  Read(void * buffer) override
  {
    ExpectFiltersOf(*this);

    // On disk, a pixel may be wider than in memory, and a tensor may have further entries.
    const auto copy =
      IsUsual() ? UncompressedCopy::ForReading(this->m_FileName, 2 * this->GetImageSizeInBytes()) : nullptr;
    if (!copy || !TryOn(*copy, [&] { TParent::Read(buffer); }))
    {
      TParent::Read(buffer);
    }
  }

  void
  Write(const void * buffer) override
  {
    const UncompressedCopy::WriterSettings settings{ this->GetUseCompression(),
                                                     this->GetCompressionLevel(),
                                                     this->GetCompressor() };
    const auto                             copy =
      IsUsual() ? UncompressedCopy::ForWriting(this->m_FileName, settings, this->GetImageSizeInBytes()) : nullptr;
    if (!copy || !TryOn(*copy, [&] { TParent::Write(buffer); }) || !copy->Deflate())
    {
      TParent::Write(buffer);
    }
  }

private:
  /** The whole image, in files of the usual names. */
  bool
  IsUsual()
  {
    if constexpr (std::is_same_v<TParent, itk::MetaImageIO>)
    {
      const std::string data = this->GetMetaImagePointer()->ElementDataFileName();
      if (!data.empty() && this->GetUseCompression())
      {
        return false;
      }
    }
    return this->GetIORegion().GetNumberOfPixels() == static_cast<itk::SizeValueType>(this->GetImageSizeInPixels());
  }

  template <typename TWork>
  bool
  TryOn(const UncompressedCopy & copy, TWork work)
  {
    const std::string name = std::exchange(this->m_FileName, copy.Name().string());
    const bool        compresses = std::exchange(this->m_UseCompression, false);
    const OnExit      restore([&] { std::tie(this->m_FileName, this->m_UseCompression) = std::tie(name, compresses); });
    try
    {
      work();
      return true;
    }
    catch (const itk::ExceptionObject &)
    {
      return false;
    }
  }
};

class PluginFactory : public itk::CudaFilterFactory
{
public:
  using Self = PluginFactory;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  void
  AnswerOnlyIf(bool (*isHostCompatible)())
  {
    m_IsHostCompatible = isHostCompatible;
  }

protected:
  itk::LightObject::Pointer
  CreateObject(const char * name) override
  {
    if (!m_IsHostCompatible() || DrawsOtherLinesThanHost(name))
    {
      return nullptr;
    }
    const itk::LightObject::Pointer made = CudaFilterFactory::CreateObject(name);
    return made || WithoutFactory::IsInForce() ? made : MakeFromTable(name);
  }

private:
  bool (*m_IsHostCompatible)() = nullptr;

  PluginFactory()
    : CudaFilterFactory(catalog::MoreOverrides(), true)
  {
    Replace<itk::MetaImageIO>();
    Replace<itk::NiftiImageIO>();
    if (HasHostThePatchOf(7))
    {
      Replace<itk::NrrdImageIO>(); // That release gave it another member.
    }
  }

  /** Whether the host's ITK and the one that this is built for both have the changes of 5.4.`patch`, or both lack them.
   */
  static bool
  HasHostThePatchOf(int patch)
  {
    return ITK_VERSION_MAJOR > 5 || (itk::Version::GetITKBuildVersion() >= patch) == (ITK_VERSION_PATCH >= patch);
  }

  /** ITK 5.4.6 changed the lines that grey morphology draws for a polygon, and the CPU path is our copy of that code.
   */
  static bool
  DrawsOtherLinesThanHost(std::string_view parent)
  {
    const auto has = [&](const char * part) { return parent.find(part) != std::string_view::npos; };
    return !HasHostThePatchOf(6) && has("FlatStructuringElement") && !has("Binary") && !has("Rank");
  }

  /** The modules of all types would take longer to load than a short command runs. */
  static itk::LightObject::Pointer
  MakeFromTable(const char * parent)
  try
  {
    const std::optional<Override> entry = catalog::FindOverrideOfTable(parent);
    return entry ? catalog::MakeStandIn(*entry) : nullptr;
  }
  catch (const std::runtime_error & error)
  {
    std::fprintf(stderr, "cudafilters: the plug-in leaves a filter to ITK: %s\n", error.what());
    return nullptr;
  }

  template <typename TParent>
  void
  Replace()
  {
    this->RegisterOverride(typeid(TParent).name(),
                           typeid(ThroughUncompressedCopy<TParent>).name(),
                           "The same files, compressed on all cores",
                           true,
                           itk::CreateObjectFunction<ThroughUncompressedCopy<TParent>>::New());
  }
};
} // namespace
} // namespace cudafilters::internal

/** Null if that fails, and then `problem` says why. The caller registers the result, and this reference is never given
 * up: the factory's code stays loaded for as long. */
extern "C" itk::ObjectFactoryBase *
cudafiltersMakeFactory(bool (*isHostCompatible)(), const char ** problem) // NOLINT(readability-identifier-naming)
try
{
  using cudafilters::internal::PluginFactory;
  static const auto & factory = *new PluginFactory::Pointer(PluginFactory::New());
  cudafilters::catalog::KeepCudaOutOfThisProcess();
  factory->AnswerOnlyIf(isHostCompatible);
  if (void * watcher = dlsym(RTLD_DEFAULT, cudafilters::profiler::WatcherSymbol))
  {
    *static_cast<cudafilters::profiler::Watcher *>(watcher) = cudafilters::profiler::Watch;
  }
  return factory;
}
catch (const std::exception & error)
{
  *problem = strdup(error.what());
  return nullptr;
}
