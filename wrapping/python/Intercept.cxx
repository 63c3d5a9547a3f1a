// NumPy's functions are written in C, and must stay the same objects: operators call them directly, and Numba, Dask and
// others know them by their identity. So this changes the C function that such an object calls.
#include "wrapping/python/Bindings.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace cudafilters::python
{
namespace
{
/** How these objects begin. The stable ABI leaves out the first two, and the build has no headers of NumPy's. */
struct Builtin
{
  PyObject      head;
  PyMethodDef * definition;
};

struct Type
{
  PyVarObject  head;
  const char * name;
  Py_ssize_t   sizes[2];
  destructor   destroy;
  Py_ssize_t   vectorcallOffset;
};

struct Array
{
  PyObject     head;
  char *       data;
  int          dimension;
  Py_ssize_t * shape;
};

/** A vectorcall, or a built-in method with METH_FASTCALL and METH_KEYWORDS. */
using Function = PyObject * (*)(PyObject * self, PyObject * const * arguments, std::size_t flagged, PyObject * names);

/** Nothing is ever released: NumPy may work while Python shuts down. */
struct Interception
{
  Function * slot;
  Function   original;
  PyObject * attempt;
  PyObject * arrayType;
  Py_ssize_t leastPixels;

  bool
  IsLarge(PyObject * object) const
  {
    const auto & array = *reinterpret_cast<const Array *>(object);
    return reinterpret_cast<PyObject *>(Py_TYPE(object)) == arrayType &&
           std::accumulate(array.shape, array.shape + array.dimension, Py_ssize_t{ 1 }, std::multiplies()) >=
             leastPixels;
  }

  /** NumPy's own function runs without a frame of ours, so that its warnings still name the caller's line. */
  PyObject *
  Call(PyObject * self, PyObject * const * arguments, std::size_t flagged, PyObject * names) const
  {
    const std::size_t count = flagged & ~PY_VECTORCALL_ARGUMENTS_OFFSET;
    if (IsLarge(self) || std::any_of(arguments, arguments + count, [this](PyObject * each) { return IsLarge(each); }))
    {
      std::array<PyObject *, 16> all{ self };
      if (const std::size_t total = count + (names != nullptr ? PyTuple_Size(names) : 0); total < all.size())
      {
        std::copy_n(arguments, total, all.begin() + 1);
        PyObject * const result = PyObject_Vectorcall(attempt, all.data(), count + 1, names);
        if (result != Py_None)
        {
          return result;
        }
        Py_DECREF(result);
      }
    }
    return original(self, arguments, flagged, names);
  }
};

std::array<Interception, 32> interceptions{};

template <std::size_t... VNumbers>
constexpr std::array<Function, sizeof...(VNumbers)>
MakeEntries(std::index_sequence<VNumbers...>)
{
  return { [](PyObject * self, PyObject * const * arguments, std::size_t flagged, PyObject * names) {
    return interceptions[VNumbers].Call(self, arguments, flagged, names);
  }... };
}

/** Null if the object is called in another way. A bound method stands for all of its name. */
Function *
FindSlot(PyObject * callable)
{
  if (PyCFunction_Check(callable))
  {
    PyMethodDef & definition = *reinterpret_cast<Builtin *>(callable)->definition;
    return definition.ml_flags == (METH_FASTCALL | METH_KEYWORDS) ? reinterpret_cast<Function *>(&definition.ml_meth)
                                                                  : nullptr;
  }
  const Py_ssize_t offset = reinterpret_cast<const Type *>(Py_TYPE(callable))->vectorcallOffset;
  return (PyType_GetFlags(Py_TYPE(callable)) & Py_TPFLAGS_HAVE_VECTORCALL) != 0
           ? reinterpret_cast<Function *>(reinterpret_cast<std::byte *>(callable) + offset)
           : nullptr;
}

/** `attempt` first gets each call on an array of at least so many pixels, and returns None to leave it to NumPy. Its
 * first argument is the function, or the object of a method. */
void
Intercept(nb::handle callable, nb::callable attempt, nb::handle arrayType, Py_ssize_t leastPixels)
{
  constexpr auto   entries = MakeEntries(std::make_index_sequence<interceptions.size()>());
  Function * const slot = FindSlot(callable.ptr());
  if (slot == nullptr || *slot == nullptr)
  {
    return;
  }
  std::size_t number = 0;
  while (interceptions.at(number).slot != nullptr && interceptions[number].slot != slot)
  {
    ++number;
  }
  Interception & own = interceptions[number];
  const Function original = own.slot != nullptr ? own.original : std::exchange(*slot, entries[number]);
  own = { slot, original, attempt.release().ptr(), arrayType.ptr(), leastPixels };
}
} // namespace

void
BindIntercept(nb::module_ & module)
{
  module.def("intercept", Intercept);
}
} // namespace cudafilters::python
