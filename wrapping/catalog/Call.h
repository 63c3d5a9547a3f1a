#ifndef cudafilters_Call_h
#define cudafilters_Call_h

#include "wrapping/catalog/Keys.h"

#include <map>

namespace cudafilters::catalog
{
class Filter;

/** A filter of the table, with values for its parameters. Naming a parameter that it lacks throws std::logic_error. */
class Call
{
public:
  /** All parameters get their defaults. */
  explicit Call(const Filter & filter);

  /** By the name of ITK's class without "ImageFilter". */
  Call(std::string_view filter);

  const Filter &
  GetFilter() const
  {
    return *m_Filter;
  }

  bool
  Takes(const Parameter & parameter) const;

  /** Whether the filter takes this parameter, and it has a value. */
  bool
  Has(const Parameter & parameter) const
  {
    return Takes(parameter) && ArgumentOf(parameter).value.has_value();
  }

  /** Null if there is no value. */
  template <typename T>
  const T *
  Find(const Key<T> & key) const
  {
    return std::any_cast<T>(&ArgumentOf(key).value);
  }

  /** Throws std::invalid_argument if there is no value. */
  template <typename T>
  const T &
  operator[](const Key<T> & key) const
  {
    return std::any_cast<const T &>(Demand(key).value);
  }

  template <typename T>
  T
  Or(const Key<T> & key, const typename Key<T>::Value & otherwise) const
  {
    const T * value = Find(key);
    return value != nullptr ? *value : otherwise;
  }

  const Argument &
  ArgumentOf(const Parameter & parameter) const;

  /** An empty argument unsets the parameter. */
  Call &
  SetArgument(const Parameter & parameter, Argument argument);

  /** Keeps the text that the user gave, for messages. */
  template <typename T>
  Call &
  Set(const Key<T> & key, typename Key<T>::Value value)
  {
    return SetArgument(key, { std::move(value), ArgumentOf(key).spelling });
  }

  /** As Set, but does nothing if the filter lacks this parameter. */
  template <typename T>
  Call &
  Offer(const Key<T> & key, typename Key<T>::Value value)
  {
    return Takes(key) ? Set(key, std::move(value)) : *this;
  }

  /** Throws std::invalid_argument, which names the option and its value. */
  [[noreturn]] void
  Refuse(const Parameter & parameter, const std::string & cause) const;

private:
  const Argument &
  Demand(const Parameter & parameter) const;

  const Filter *                       m_Filter;
  std::map<std::string_view, Argument> m_Arguments;
};
} // namespace cudafilters::catalog

#endif
