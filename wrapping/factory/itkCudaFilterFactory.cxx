#include "itkCudaFilterFactory.h"

#include "itkVersion.h"
#include "wrapping/catalog/Table.h"
#include "wrapping/factory/MoreOverrides.h"

namespace itk
{
namespace
{
using cudafilters::catalog::Override;

class Creator : public CreateObjectFunctionBase
{
public:
  using Pointer = SmartPointer<Creator>;

  itkFactorylessNewMacro(Creator);

  /** Null makes ITK construct the parent. */
  LightObject::Pointer
  CreateObject() override
  {
    if (CudaDetail::WithoutFactory::IsInForce())
    {
      return nullptr;
    }
    LightObject::Pointer filter = m_Override.make();
    dynamic_cast<CudaFilterBase &>(*filter).StandInForParent();
    return filter;
  }

  void
  SetOverride(const Override & entry)
  {
    m_Override = entry;
  }

private:
  Override m_Override{};
};

std::vector<Override>
AllOverrides()
{
  namespace catalog = cudafilters::catalog;
  std::vector<Override> all = catalog::MoreOverrides();

  for (const CudaDetail::PixelType type : catalog::AllPixelTypes)
  {
    for (int dimension = 2; dimension <= 3; ++dimension)
    {
      for (const auto & [name, itkClass] : catalog::ItkClassesFor(type, dimension))
      {
        if (catalog::FilterNamed(name).paysForTransfers)
        {
          all.push_back(itkClass.forFactory);
        }
      }
    }
  }
  return all;
}

ObjectFactoryBase *
FindRegistered()
{
  for (ObjectFactoryBase * factory : ObjectFactoryBase::GetRegisteredFactories())
  {
    if (dynamic_cast<CudaFilterFactory *>(factory) != nullptr)
    {
      return factory;
    }
  }
  return nullptr;
}
} // namespace

CudaFilterFactory::CudaFilterFactory()
{
  for (const Override & entry : AllOverrides())
  {
    const auto creator = Creator::New();
    creator->SetOverride(entry);
    this->RegisterOverride(entry.parentId, entry.cudaId, "The same pixels from a CUDA device", true, creator);
  }
}

void
CudaFilterFactory::RegisterOneFactory()
{
  if (FindRegistered() == nullptr)
  {
    ObjectFactoryBase::RegisterFactory(New());
  }
}

void
CudaFilterFactory::UnRegisterOneFactory()
{
  while (ObjectFactoryBase * factory = FindRegistered())
  {
    ObjectFactoryBase::UnRegisterFactory(factory);
  }
}

const char *
CudaFilterFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
CudaFilterFactory::GetDescription() const
{
  return "CUDA versions of the median, morphology, smoothing, resampling and label filters";
}
} // namespace itk
