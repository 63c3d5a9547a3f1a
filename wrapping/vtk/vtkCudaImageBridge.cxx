#include "vtkCudaImageBridge.h"

#include <map>
#include <mutex>
#include <vtkTypeTraits.h>

namespace cudafilters::internal
{
namespace
{
/** VTK tells the function that frees an array only its address. */
struct Owners
{
  std::mutex                                       mutex;
  std::multimap<void *, itk::Object::ConstPointer> byAddress;
};

/** Never destroyed: arrays may outlive every static object. */
Owners &
TheOwners()
{
  static auto & owners = *new Owners;
  return owners;
}

void
Disown(void * pixels)
{
  std::unique_lock lock(TheOwners().mutex);
  const auto       owner = TheOwners().byAddress.extract(pixels);
  lock.unlock();
}
} // namespace

int
ToVtkType(PixelType type)
{
  return VisitPixelType(type, [](auto zero) { return vtkTypeTraits<decltype(zero)>::VTKTypeID(); });
}

vtkSmartPointer<vtkDataArray>
ShareWithVtk(const View & view, const itk::Object * owner)
{
  auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(ToVtkType(view.format.type)));
  array->SetNumberOfComponents(view.format.channels);
  if (view.data != nullptr)
  {
    const std::lock_guard lock(TheOwners().mutex);
    TheOwners().byAddress.emplace(view.data, owner);
    array->SetVoidArray(
      view.data, Volume(view.region.Size()) * view.format.channels, 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(Disown);
  }
  return array;
}

std::array<int, 6>
ToVtkExtent(const Region & region)
{
  const Int3 first = Convert<int>(region.begin);
  const Int3 last = Convert<int>(region.end) - Int3{ 1, 1, 1 };
  return { first.x, last.x, first.y, last.y, first.z, last.z };
}
} // namespace cudafilters::internal
