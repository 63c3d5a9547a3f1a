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
/** How these objects begin. The stable ABI leaves out Python's, and the build has no headers of NumPy's. */
struct Builtin
{
  PyObject      head;
  PyMethodDef * definition;
};

struct Mapping
{
  lenfunc       length;
  binaryfunc    get;
  objobjargproc set;
};

struct Type
{
  PyVarObject  head;
  const char * name;
  Py_ssize_t   sizes[2];
  destructor   destroy;
  Py_ssize_t   vectorcallOffset;
  void *       otherMethods[6];
  Mapping *    mapping;
};

struct Array
{
  PyObject     head;
  char *       data;
  int          dimension;
  Py_ssize_t * shape;
};

/** Which arrays Python's attempts get. No object here is ever released: NumPy may work while Python shuts down. */
struct LargeArrays
{
  PyObject * type;
  Py_ssize_t leastPixels;
} largeArrays{};

bool
IsLarge(PyObject * object)
{
  const auto & array = *reinterpret_cast<const Array *>(object);
  return reinterpret_cast<PyObject *>(Py_TYPE(object)) == largeArrays.type &&
         std::accumulate(array.shape, array.shape + array.dimension, Py_ssize_t{ 1 }, std::multiplies()) >=
           largeArrays.leastPixels;
}

/** Releases an attempt's result if it is None. A null result is an error, which ends the call too. */
bool
IsDeclined(PyObject * result)
{
  if (result != Py_None)
  {
    return false;
  }
  Py_DECREF(result);
  return true;
}

/** A vectorcall, or a built-in method with METH_FASTCALL and METH_KEYWORDS. */
using Function = PyObject * (*)(PyObject * self, PyObject * const * arguments, std::size_t flagged, PyObject * names);

struct Interception
{
  Function * slot;
  Function   original;
  PyObject * attempt;

  /** NumPy's own function runs without a frame of ours, so that its warnings still name the caller's line. */
  PyObject *
  Call(PyObject * self, PyObject * const * arguments, std::size_t flagged, PyObject * names) const
  {
    const std::size_t count = flagged & ~PY_VECTORCALL_ARGUMENTS_OFFSET;
    if (IsLarge(self) || std::any_of(arguments, arguments + count, IsLarge))
    {
      std::array<PyObject *, 16> all{ self };
      if (const std::size_t total = count + (names != nullptr ? PyTuple_Size(names) : 0); total < all.size())
      {
        std::copy_n(arguments, total, all.begin() + 1);
        if (PyObject * const result = PyObject_Vectorcall(attempt, all.data(), count + 1, names); !IsDeclined(result))
        {
          return result;
        }
      }
    }
    return original(self, arguments, flagged, names);
  }
};

std::array<Interception, 40> interceptions{};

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

/** `attempt` first gets each call on a large array, and returns None to leave it to NumPy. Its first argument is the
 * function, or the object of a method. */
void
Intercept(nb::handle callable, nb::callable attempt)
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
  own = { slot, original, attempt.release().ptr() };
}

struct Indexing
{
  Mapping    original;
  PyObject * attemptToGet;
  PyObject * attemptToSet;
} indexing{};

PyObject *
GetItem(PyObject * self, PyObject * key)
{
  if (IsLarge(key))
  {
    if (PyObject * const result = PyObject_CallFunctionObjArgs(indexing.attemptToGet, self, key, nullptr);
        !IsDeclined(result))
    {
      return result;
    }
  }
  return indexing.original.get(self, key);
}

/** A null value stands for `del`. */
int
SetItem(PyObject * self, PyObject * key, PyObject * value)
{
  if (IsLarge(key) && value != nullptr)
  {
    if (PyObject * const result = PyObject_CallFunctionObjArgs(indexing.attemptToSet, self, key, value, nullptr);
        !IsDeclined(result))
    {
      return nb::steal(result).is_valid() ? 0 : -1;
    }
  }
  return indexing.original.set(self, key, value);
}

/** The same for `array[key]` and `array[key] = value`, where the key is a large array. */
void
InterceptIndexing(nb::callable attemptToGet, nb::callable attemptToSet)
{
  Mapping & mapping = *reinterpret_cast<Type *>(largeArrays.type)->mapping;
  indexing = { indexing.original.get != nullptr ? indexing.original : mapping,
               attemptToGet.release().ptr(),
               attemptToSet.release().ptr() };
  mapping = { mapping.length, GetItem, SetItem };
}
} // namespace

void
BindIntercept(nb::module_ & module)
{
  module.def("set_large_arrays",
             [](nb::handle type, Py_ssize_t leastPixels) { largeArrays = { type.ptr(), leastPixels }; });
  module.def("intercept", Intercept);
  module.def("intercept_indexing", InterceptIndexing);
}
} // namespace cudafilters::python
