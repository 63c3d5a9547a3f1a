#ifndef cudafilters_python_Steps_h
#define cudafilters_python_Steps_h

#include "wrapping/python/Arguments.h"

/** Python sees a plan as an object, a pixel type as NumPy's name, and a Triple as three values, x first. */
namespace cudafilters::python
{
/** With nanobind's own shared pointers, each step would hold a Python object, and need the GIL to let go of it. */
struct PlanHolder
{
  Plan plan;
};

inline Plan
Unwrap(const PlanHolder & holder)
{
  return holder.plan;
}

inline PlanHolder
Wrap(const Plan & plan)
{
  return { plan };
}

inline std::string
ToName(const PixelType & type)
{
  return NameOf(type);
}
} // namespace cudafilters::python

namespace nanobind::detail
{
namespace ours = cudafilters::python;

/** Converts a T by way of a TCarrier, which nanobind knows. */
template <typename T, typename TCarrier, T (*VFrom)(const TCarrier &), TCarrier (*VTo)(const T &)>
struct CasterVia
{
  using Caster = make_caster<TCarrier>;

  NB_TYPE_CASTER(T, Caster::Name)

  bool
  from_python(handle source, std::uint8_t flags, cleanup_list * cleanup) // NOLINT(readability-identifier-naming)
  {
    Caster     caster;
    const bool isConverted = !source.is_none() && caster.from_python(source, flags, cleanup);
    if (isConverted)
    {
      value = VFrom(static_cast<TCarrier &>(caster));
    }
    return isConverted;
  }

  static handle
  from_cpp(const T & given, rv_policy /*policy*/, cleanup_list * cleanup) // NOLINT(readability-identifier-naming)
  {
    return Caster::from_cpp(VTo(given), rv_policy::move, cleanup);
  }
};

template <>
struct type_caster<ours::Plan> : CasterVia<ours::Plan, ours::PlanHolder, ours::Unwrap, ours::Wrap>
{};

template <>
struct type_caster<ours::PixelType> : CasterVia<ours::PixelType, std::string, ours::ParsePixelType, ours::ToName>
{};

template <typename T>
struct type_caster<ours::Triple<T>> : CasterVia<ours::Triple<T>, ours::Axes<T>, ours::FromAxes<T>, ours::ToAxes<T>>
{};
} // namespace nanobind::detail

#endif
